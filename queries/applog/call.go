package applog

import (
	"regexp"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
)

const (
	// verbs are the first words by which a statement is found in a line of a log.
	verbs = `select|with|insert|update|delete|merge|values|table|begin|start|commit|rollback|savepoint|release|` +
		`explain|declare|fetch|close|set|reset|show|lock|call|do|copy|create|alter|drop|truncate|` +
		`comment|grant|refresh|analyze|vacuum|listen|notify|prepare|execute|deallocate|discard`
	// sqlStart is a pattern for how a statement begins.
	sqlStart = `(?:/\*|--\s|\(*\s*(?i:` + verbs + `)\b)`
)

var statementStart = lazyregexp.New(`^\s*` + sqlStart)

// The ways in which drivers write a parameter. The first group of a pattern is its name, if it has one.
var (
	dollars       = lazyregexp.New(`\B\$(\d+)`)
	questionMarks = lazyregexp.New(`\?\??()`)
	percents      = lazyregexp.New(`%%|%(?:\(([^()\s]+)\))?s`)
	atSigns       = lazyregexp.New(`@([\pL_][\pL\w]*)`)
)

// A call is what an application sent once.
type call struct {
	message
	sql          string
	placeholders func() *regexp.Regexp
	// The values are either a whole list, which must be as long as the statement needs, or are known by name or number.
	listed []value
	named  map[string]value
	ms     float64

	batched bool // it went to the server together with the call before
	sent    bool // it has been counted
	shown   bool // its second copy has been passed over
	// crossed is set if another statement waited for its values when this one came, so that those which follow may be either's.
	crossed bool
}

// A statement is one statement of a call, with $1, $2 and so on for its parameters.
type statement struct {
	sql    string
	values []value
}

var (
	nullTest    = lazyregexp.New(`(?i)^\s+is\s+(?:not\s+)?null\b`)
	whereClause = lazyregexp.New(`(?i)\bwhere\b`)
)

// findPlaceholders returns the places of the call's parameters, each with its name or else its number.
func (c *call) findPlaceholders(code string) (places [][]int, keys []string) {
	for _, at := range c.placeholders().FindAllStringSubmatchIndex(code, -1) {
		text, key := code[at[0]:at[1]], ""
		if at[2] >= 0 {
			key = code[at[2]:at[3]]
		}
		_, listed := c.named[key]
		isOperator := text == "??" || text == "%%" || text[0] == '@' && !listed
		if isOperator {
			continue
		}
		if key == "" {
			key = strconv.Itoa(len(keys) + 1)
		}
		places, keys = append(places, at), append(keys, key)
	}
	return places, keys
}

// needs returns how many values the call takes.
func (c *call) needs() int {
	_, keys := c.findPlaceholders(sqltext.Blanked(c.sql))
	distinct := map[string]bool{}
	for _, key := range keys {
		distinct[key] = true
	}
	return len(distinct)
}

// statements splits the call at its semicolons, and numbers the parameters of each part.
func (c *call) statements() (all []statement) {
	code := sqltext.Blanked(c.sql)
	places, keys := c.findPlaceholders(code)
	values := c.named
	if c.listed != nil && len(c.listed) == c.needs() {
		values = byNumber(c.listed)
	}
	start := 0
	for part := range strings.SplitSeq(code, ";") {
		end, count := start+len(part), 0
		for count < len(places) && places[count][0] < end {
			count++
		}
		if strings.TrimSpace(part) != "" {
			all = append(all, c.numbered(code, start, end, places[:count], keys[:count], values))
		}
		start, places, keys = end+1, places[count:], keys[count:]
	}
	return all
}

// mostParameters is what the protocol can carry.
const mostParameters = 65535

// numbered makes a statement of a part of the call.
func (c *call) numbered(code string, start, end int, places [][]int, keys []string, values map[string]value) (s statement) {
	var out strings.Builder
	numbers := map[string]int{}
	conditions := end
	if at := whereClause().FindStringIndex(code[start:end]); at != nil {
		conditions = start + at[0]
	}
	for i, at := range places {
		key, v, cast := keys[i], values[keys[i]], ""
		if code[at[0]] == '$' {
			for n := min(int(number(key)), mostParameters); len(s.values) < n; {
				s.values = append(s.values, values[strconv.Itoa(len(s.values)+1)])
			}
			continue
		}
		switch {
		case nullTest().MatchString(code[at[1]:end]):
			// The driver sends a type with each value. Here the server could not infer one, and any will do.
			key, cast = key+" is null", "::text"
		case v.boundAs != "" && at[0] > conditions:
			cast = "::" + v.boundAs
		}
		if numbers[key] == 0 {
			s.values = append(s.values, v)
			numbers[key] = len(s.values)
		}
		out.WriteString(c.unescaped(code, start, at[0]) + "$" + strconv.Itoa(numbers[key]) + cast)
		start = at[1]
	}
	s.sql = strings.TrimSpace(out.String() + c.unescaped(code, start, end))
	return s
}

// unescaped returns a stretch of the SQL as the server gets it. Python's drivers want each % doubled, and JDBC each ? outside quotes.
func (c *call) unescaped(code string, from, to int) string {
	switch c.placeholders() {
	case percents():
		return strings.ReplaceAll(c.sql[from:to], "%%", "%")
	case questionMarks():
		if at := strings.Index(code[from:to], "??"); at >= 0 {
			return c.sql[from:from+at+1] + c.unescaped(code, from+at+2, to)
		}
	}
	return c.sql[from:to]
}

func byNumber(values []value) map[string]value {
	numbered := map[string]value{}
	for i, v := range values {
		numbered[strconv.Itoa(i+1)] = v
	}
	return numbered
}
