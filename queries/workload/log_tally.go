package workload

import (
	"strings"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/applog"
	"example.com/hotleaf/queries/internal/command"
	"example.com/hotleaf/queries/statements"
)

// A call is one logged execution.
type call struct {
	sql    string
	values string // as the log lists them
	ms     float64
	// explained marks an entry of auto_explain's, which gives a whole text for each of the queries in it.
	explained  bool
	conditions []string // of the entry's plan

	application *applog.Query // has the values, if an application has logged it and not the server
	repeats     repeats
}

// A group is the calls of one query, whatever their constants. It keeps the one that is best to run again.
type group struct {
	call
	shape   string
	query   queries.Query
	command string // "" for a query
	calls   float64
}

// A tally gathers calls into groups, in the order in which they first came.
type tally struct {
	groups   []*group
	byShape  map[string]*group
	byText   map[string][]group // so that a prepared statement is parsed once, and not at each call
	nested   map[string]bool    // the texts that ran inside a function
	sessions map[string]openCall

	unread, tooLarge float64
	// damaged counts the entries that could not be read at all, and translated the statements that were logged in another language.
	damaged, translated int
}

// The texts that are remembered are bounded in number and in length.
const mostTexts, longestText = 10_000, 32 << 10

func newTally() *tally {
	return &tally{byShape: map[string]*group{}, byText: map[string][]group{}, nested: map[string]bool{}, sessions: map[string]openCall{}}
}

func sum(a, b float64) float64 { return a + b }

// add counts a call. With calls 0, it only adds details to a call that it has counted before.
func (t *tally) add(c call, calls float64) {
	if len(c.sql) > sqltext.MaxStatementBytes {
		t.tooLarge += calls
		return
	}
	if strings.TrimSpace(c.sql) == "" || statements.IsOwn(c.sql) {
		return
	}
	c.values = strings.TrimSpace(c.values)
	parts, known := t.byText[c.sql]
	if !known {
		parts = t.split(c.sql, calls)
	}
	planned := 0.0
	for _, statement := range parts {
		if statement.command == "" {
			planned++
		}
	}
	for _, statement := range parts {
		statement.call, statement.calls = c, calls
		if c.explained {
			statement.calls /= max(1, planned)
		}
		t.count(statement, sum)
	}
}

func (t *tally) noteNested(sql string) {
	if len(t.nested) < mostTexts {
		t.nested[strings.TrimSpace(sql)] = true
	}
}

func (t *tally) split(sql string, calls float64) (parts []group) {
	all, err := queries.Parse("log", sql, nil)
	if err != nil {
		if !holdsNothing(sql) {
			t.unread += calls
		}
		return nil
	}
	for _, q := range all {
		if command.Of(q.Main.SQL) == "DECLARE" {
			q = cursorQuery(q)
		}
		parts = append(parts, group{shape: sqltext.Shape(q.Main.SQL), query: q, command: command.Of(q.Main.SQL)})
	}
	if len(t.byText) < mostTexts && len(sql) < longestText {
		t.byText[sql] = parts
	}
	return parts
}

// cursorQuery returns the query that a DECLARE opens, since that does the work.
func cursorQuery(declare queries.Query) queries.Query {
	q, err := queries.ParseFirst(declare.Name, sqltext.WithoutDeclare(declare.Source))
	if err != nil {
		return declare
	}
	return q
}

// count adds a group to the one of its shape. combine makes one number of their two numbers of calls.
func (t *tally) count(more group, combine func(a, b float64) float64) {
	g := t.byShape[more.shape]
	if g == nil {
		t.byShape[more.shape], t.groups = &more, append(t.groups, &more)
		return
	}
	more.calls = combine(g.calls, more.calls)
	more.repeats = g.repeats.longer(more.repeats)
	g.calls, g.repeats = more.calls, more.repeats
	other := more
	// The call to keep is one that can be repeated, and among those alike, the slowest.
	isBetter := more.ms > g.ms
	if more.isRepeatable() != g.isRepeatable() {
		isBetter = more.isRepeatable()
	}
	if isBetter {
		*g, other = more, *g
	}
	// Only auto_explain's entry of a call has the plan, and only the other may have the values.
	if g.conditions == nil && g.query.Main.SQL == other.query.Main.SQL {
		g.conditions = other.conditions
	}
}

// isRepeatable reports whether the call can be made again just as it was.
func (g *group) isRepeatable() bool {
	if g.application != nil {
		return len(g.application.Open) == 0
	}
	return len(g.query.Main.Params) == 0 || g.values != "" && !g.mayBeTruncated()
}

func (t *tally) merge(other *tally, combine func(a, b float64) float64) {
	for _, g := range other.groups {
		t.count(*g, combine)
	}
	for sql := range other.nested {
		t.noteNested(sql)
	}
	t.unread += other.unread
	t.tooLarge += other.tooLarge
}
