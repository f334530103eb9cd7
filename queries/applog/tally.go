package applog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/internal/command"
)

// A tally gathers the calls of all streams into a Log.
type tally struct {
	log     *Log
	byShape map[string]*Query // nil for a shape that does not parse
	// These remember the work on a text, as an application sends the same ones again and again.
	texts   map[string]text
	trimmed map[string]string
}

// A text is what a statement turns out to be: a query, a command, or neither if it is damaged.
type text struct {
	sql     string
	query   *Query
	command string
}

// The texts that are remembered are bounded in number and in length.
const mostTexts, longestText = 10_000, 32 << 10

func newTally() *tally {
	return &tally{log: &Log{}, byShape: map[string]*Query{}, texts: map[string]text{}, trimmed: map[string]string{}}
}

// skip counts a message that cannot be read.
func (t *tally) skip(at place) {
	const mostNamed = 5
	t.log.unread++
	if len(t.log.unreadAt) < mostNamed && !slices.Contains(t.log.unreadAt, at.line) {
		t.log.unreadAt = append(t.log.unreadAt, at.line)
	}
}

// count adds a statement to its query, and returns that. It returns nil for a command and for a damaged statement.
func (t *tally) count(s statement, c *call) *Query {
	known := t.identify(s.sql)
	q := known.query
	if known.command != "" && !slices.Contains(t.log.Commands, known.command) {
		t.log.Commands = append(t.log.Commands, known.command)
	}
	if q == nil {
		if known.command == "" {
			t.skip(c.place)
		}
		return nil
	}
	this := Query{SQL: known.sql, Shape: q.Shape, Values: map[string]string{}, MS: c.ms, Calls: q.Calls + 1, Repeat: q.Repeat, line: cmp.Or(q.line, c.line)}
	for i, v := range s.values {
		if v.whole {
			this.Values[strconv.Itoa(i+1)] = v.text
		} else {
			this.Open = append(this.Open, "$"+strconv.Itoa(i+1))
		}
	}
	if q.Calls == 0 || this.isBetterToRunThan(q) {
		*q = this
	}
	q.Calls = this.Calls
	return q
}

// isBetterToRunThan prefers a call that can be repeated just as it was, and among those alike, the slowest.
func (q *Query) isBetterToRunThan(other *Query) bool {
	if len(q.Open) != len(other.Open) {
		return len(q.Open) < len(other.Open)
	}
	return q.MS > other.MS
}

func (t *tally) identify(sql string) text {
	known, seen := t.texts[sql]
	if seen || len(sql) > sqltext.MaxStatementBytes {
		return known
	}
	known.sql = sqltext.WithTypedParameters(sqltext.WithoutDeclare(strings.TrimSpace(sqltext.WithoutExplain(sql))))
	known.command = command.Of(known.sql)
	if known.command == "" {
		known.query = t.queryOf(known.sql)
	}
	if len(t.texts) < mostTexts && len(sql) < longestText {
		t.texts[sql] = known
	}
	return known
}

func (t *tally) queryOf(sql string) *Query {
	shape := sqltext.Shape(sql)
	q, known := t.byShape[shape]
	if known {
		return q
	}
	_, err := sqltext.Parse(sql)
	if err == nil {
		q = &Query{Shape: shape}
		t.log.Queries = append(t.log.Queries, q)
	}
	t.byShape[shape] = q
	return q
}
