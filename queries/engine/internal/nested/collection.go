package nested

import (
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/parse"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

const longestQuery = 4000

// A collection adds up auto_explain's messages by statement.
type collection struct {
	entries      []*entry // in the order of their first calls
	plans, bytes int
}

type entry struct {
	plan.Statement
	key string
	// recursive is set if one call has run inside another, whose figures include it.
	recursive bool
	// The sums leave such calls out.
	summedBlocks int64
	summedMS     float64
}

// frame matches a function's line in a CONTEXT, with its name and, for an SQL function, the number of its statement.
var frame = lazyregexp.New(`(?m)^(?:PL/pgSQL function (?:[^(\n]*\.)?([^(\n]+)\(.* line \d+ .*|SQL function "(.*)" statement (\d+))$`)

// add takes one message. If not every call sends one, it keeps only the plan.
func (c *collection) add(message, context string, everyCall bool) {
	// The query itself has no context, and a worker sends its part of a plan that its leader sends whole.
	if context == "" || strings.HasPrefix(context, "parallel worker") {
		return
	}
	c.plans, c.bytes = c.plans+1, c.bytes+len(message)+len(context)
	heading, body, _ := strings.Cut(message, "\n")
	plans, err := parse.JSON([]byte(body))
	if err != nil {
		return
	}
	p, frames := plans[0], frame().FindAllStringSubmatch(context, -1)
	e := c.entryFor(p.Fields.Text("Query Text"), frames)
	// The text is kept once, and the values of parameters may be any of the data.
	p.Fields = slices.DeleteFunc(p.Fields, func(f plan.Field) bool { return strings.HasPrefix(f.Key, "Query ") })
	milliseconds, _, _ := strings.Cut(strings.TrimPrefix(heading, "duration: "), " ")
	ms, _ := strconv.ParseFloat(milliseconds, 64) // a time that cannot be read counts as none
	blocks := p.Root.Buffers.Shared()
	if e.Plan == nil || blocks > e.Plan.Root.Buffers.Shared() {
		e.Plan = p
	}
	insideItself := len(frames) > 0 && strings.Count(context+"\n", frames[0][0]+"\n") > 1
	e.recursive = e.recursive || insideItself
	if everyCall {
		e.Calls++
	} else if e.Calls == 0 {
		e.Calls, e.AtLeast = 1, true
	}
	if everyCall && !insideItself {
		e.summedBlocks, e.summedMS = e.summedBlocks+blocks, e.summedMS+ms
	}
	// A run that is stopped within a recursion never sends the outermost call.
	e.Blocks, e.MS = max(e.Blocks, e.summedBlocks, blocks), max(e.MS, e.summedMS, ms)
}

func (c *collection) entryFor(text string, frames [][]string) *entry {
	if len(frames) > 0 && frames[0][3] != "" {
		text = statementOf(text, frames[0][3])
	}
	key := keyOf(text)
	if text == "" && len(frames) > 0 { // the server keeps no text of a BEGIN ATOMIC body
		key, text = frames[0][0], frames[0][0]
	}
	if at := slices.IndexFunc(c.entries, func(e *entry) bool { return e.key == key }); at >= 0 {
		return c.entries[at]
	}
	e := &entry{key: key, Statement: plan.Statement{Query: units.Clip(strings.TrimSpace(text), longestQuery)}}
	for _, f := range slices.Backward(frames) {
		if name := strings.Trim(f[1]+f[2], `"`); !slices.Contains(e.Functions, name) {
			e.Functions = append(e.Functions, name)
		}
	}
	c.entries = append(c.entries, e)
	return e
}

// statementOf picks one statement from the body of an SQL function, which auto_explain sends whole.
func statementOf(body, number string) string {
	pieces, _ := sqltext.Split(body) // a body that cannot be split has no pieces
	if n, _ := strconv.Atoi(number); n >= 1 && n <= len(pieces) {
		return pieces[n-1].Text
	}
	return body
}

// keyOf is the same for a statement with any constants, and for the text that pg_stat_statements makes of it.
func keyOf(sql string) string {
	isConstant := func(word string) bool { return slices.Contains([]string{"?", "-", ",", "true", "false", "null"}, word) }
	return strings.Join(slices.DeleteFunc(strings.Fields(sqltext.Shape(sql)), isConstant), " ")
}
