// Package queries reads SQL, the user's own or built in, and prepares it to be run.
package queries

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
)

// Null is how a parameter's value is given as NULL.
const Null = `\N`

// A Query is one statement to explain.
type Query struct {
	Name        string
	label       string // its name or number within its file
	number      int
	Description string
	Source      string // as it was written
	Main        sqltext.Bound

	// Settings are those that the statements before it in its file have made, whether or not hotleaf may apply them.
	Settings map[string]string
	// Sets names the setting that the statement itself sets or resets, or is "all".
	Sets      string
	ofSession bool // it only changes settings, or marks a transaction

	// Notices are about the log that it was read from, if it was.
	Notices []string
	logged  bool

	setup   []sqltext.Bound
	builtin bool
	aliases []string

	file        string
	linesBefore int
}

// Builtin reports whether the query ships with hotleaf.
func (q Query) Builtin() bool { return q.builtin }

// Setup returns the statements that must run first. Only a built-in query has any.
func (q Query) Setup() []sqltext.Bound { return q.setup }

// WithItsSettings returns SQL that reads as the query with its Settings.
func (q Query) WithItsSettings() string {
	var sql strings.Builder
	for _, name := range slices.Sorted(maps.Keys(q.Settings)) {
		// SET cannot take a list, such as a search_path, as one constant.
		fmt.Fprintf(&sql, "SELECT set_config(%s, %s, false);\n", sqltext.Quote(name), sqltext.Quote(q.Settings[name]))
	}
	return sql.String() + q.Source
}

// Params returns the names of all the parameters, each once.
func (q Query) Params() []string {
	names := slices.Clone(q.Main.Params)
	for _, statement := range q.setup {
		for _, name := range statement.Params {
			names = lists.AppendNew(names, name)
		}
	}
	return names
}

// Uses reports whether the query has any of the parameters.
func (q Query) Uses(names ...string) bool {
	return slices.ContainsFunc(q.Params(), func(name string) bool { return slices.Contains(names, name) })
}

// OneLine returns the statement without its comments, its line breaks and any EXPLAIN.
func (q Query) OneLine() string { return sqltext.OneLine(sqltext.WithoutExplain(q.Source)) }
