// Package workload reads many queries, from files of SQL, logs or pg_stat_statements, and runs them all.
package workload

import (
	"slices"
	"strconv"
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

	root  string         // the folder that files are named from
	paths []string       // as they were given, made absolute
	names map[string]int // how many items have asked for each name
}

// add gives the item a name that no other has.
func (s *Set) add(it Item) {
	s.names[it.Name]++
	if count := s.names[it.Name]; count > 1 {
		it.Name += " (" + strconv.Itoa(count) + ")"
	}
	it.Query.Name = it.Name
	s.Items = append(s.Items, it)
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
	// Plain has those of the Values that a baseline may store, because they are not from the data: they came from --param, or are a LIMIT or the like.
	Plain map[string]string

	Calls    float64
	Notices  []string
	Counted  bool // it came from pg_stat_statements, so it is among the Writes if it writes
	PlanOnly bool
	// Repeats is the finding that one request of an application sent it many times, or nil.
	Repeats *advice.Finding

	boundAs     map[string]string      // by parameter, the type that a logged plan shows
	pins        map[string]samples.Pin // by parameter, from a baseline
	chosen      map[string]samples.Pin // the values that were taken from the data
	guessed     bool                   // hotleaf chose some of the values, from the data or otherwise
	nested      bool                   // it ran inside a function, and may use the function's variables
	firstDigest string                 // its Digest before its parameters were given types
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
	if it.firstDigest != "" {
		return it.firstDigest
	}
	if it.Observed() {
		return queries.Digest(sqltext.Shape(it.Query.Main.SQL))
	}
	return queries.Digest(strings.Join(strings.Fields(it.Query.OneLine()), ""))
}

// notice never writes to the old list, which a copy of the item may share.
func (it *Item) notice(text string) { it.Notices = append(slices.Clip(it.Notices), text) }
