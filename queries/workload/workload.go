// Package workload reads many queries, from files of SQL, logs or pg_stat_statements, and runs them all.
package workload

import (
	"strings"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/samples"
)

// A Set is a workload: some queries, with how often each is called.
type Set struct {
	Items   []Item
	Notices []string
	// Writes has the writes that the server has counted, whether or not they are among the Items.
	Writes []Write

	root  string   // the folder that files are named from
	paths []string // as they were given, made absolute
}

// An Item is one query of a Set.
type Item struct {
	Name string // unique within the Set
	// File is the part of the Name that is a path, and Path is how to reach it. Only a file of SQL has them.
	File, Path string
	Query      queries.Query
	Fault      error // why it could not be read

	Values     map[string]string
	ValuesFrom string // the last source that gave any
	// Plain has those of the Values that are no data: they came from --param, or stand for a LIMIT or the like.
	Plain map[string]string

	Calls    float64
	Notices  []string
	Counted  bool // it came from pg_stat_statements, so it is among the Writes if it writes
	PlanOnly bool
	// Repeats is the finding that one request of an application sent it many times, or nil.
	Repeats *advice.Finding

	boundAs map[string]string      // by parameter, the type that a logged plan shows
	pins    map[string]samples.Pin // by parameter, from a baseline
	chosen  map[string]samples.Pin // the values that were taken from the data
	guessed bool                   // hotleaf chose some of the values, from the data or otherwise
	nested  bool                   // it ran inside a function, and may name that one's variables
	written string                 // its Digest before its parameters were given types
}

// A Write is a statement that changes rows, with how many it has changed in all.
type Write struct {
	SQL  string
	Rows float64
}

// Observed reports whether the query was seen on a server, and so has no name that a reader would know.
func (it Item) Observed() bool { return it.File == "" && !it.Query.Builtin() }

// Digest is the same for two queries that differ only in their layout and comments.
func (it Item) Digest() string {
	if it.written != "" {
		return it.written
	}
	if it.Observed() {
		return queries.Digest(sqltext.Shape(it.Query.Main.SQL))
	}
	// The description is the query on one line already, unless it was cut.
	line := it.Query.Description
	if it.Query.Builtin() || strings.HasSuffix(line, "…") {
		line = sqltext.OneLine(sqltext.WithoutExplain(it.Query.Source))
	}
	return queries.Digest(strings.Join(strings.Fields(line), ""))
}
