package screen

import (
	"strings"

	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui/internal/key"
)

// Needs is what a command cannot do without.
type Needs uint8

// The needs. Each one after Database also needs a database.
const (
	Nothing    Needs = iota
	Partitions       // a plan that reads some
	ManyPlans        // a log, or another file with several plans
	Database
	Private // the private server
	IndexSets
	Lessons
	Study       // the built-in example's tables
	CursorQuery // a query that takes cursors
	Choices     // queries to choose from
)

// Obstacle says why needs are not met, or returns "".
func (s *Session) Obstacle(needs Needs) string {
	cursorless := needs == CursorQuery && !study.TakesCursors(s.Request.Query)
	switch {
	case needs == Nothing:
		return ""
	case needs == Partitions && (s.Run == nil || len(s.Run.Partitions.Leaves) == 0):
		return "The Partitions tab appears when the plan reads a partitioned table."
	case needs == ManyPlans && s.Log.Len() < 2:
		return "No file with several plans is open."
	case needs < Database:
		return ""
	case needs == Lessons && !s.Meets(Private):
		return "Lessons run on the private database. Quit, and start one with hotleaf learn."
	case s.Lab == nil:
		return "This plan is from a file, so there is no database to run on. Start hotleaf without a file, or with --dsn."
	case (needs == Private || needs == IndexSets) && !s.Lab.IsPrivate():
		return "Datasets and index sets exist only on the private database. hotleaf never changes your database."
	case needs == IndexSets && s.Request.Indexes == "":
		return "This dataset has no index sets. Press t to search for a fix, or I to try an index of your own."
	case (needs == Study || cursorless) && !s.Workload().HasVariants:
		return "That key works only with the built-in example, and its tables are not in this database."
	case cursorless:
		return "This query has no cursor parameters. Press v to choose an example query."
	case needs == Choices && len(s.Own)+len(s.Workload().Queries) == 0:
		return "There are no queries to choose from. " + s.WaysToAQuery()
	default:
		return ""
	}
}

// Meets reports whether the needs are met.
func (s *Session) Meets(needs Needs) bool { return s.Obstacle(needs) == "" }

// WaysToAQuery says what to press when there is no query.
func (s *Session) WaysToAQuery() string {
	switch {
	case s.Lab == nil:
		return "Paste a plan, or press H for the history."
	case s.Workload().HasVariants:
		return "Press e to write a query, or v to choose an example."
	default:
		return "Press e to write a query, or T for the costliest statements."
	}
}

// ChangeHints returns the keys that are worth pressing to change the run on screen.
func (s *Session) ChangeHints() key.Hints {
	var hints key.Hints
	add := func(hint key.Hint, useful bool) {
		if useful && s.Lab != nil {
			hints = append(hints, hint)
		}
	}
	add(key.Indexes.For("indexes"), s.Meets(IndexSets))
	add(key.Query.For(strings.ToLower(s.QueryNoun())), len(s.Own)+len(s.Workload().Queries) > 1)
	add(key.Cursors.For("cursors"), s.Meets(CursorQuery))
	add(key.Edit.For("edit"), !s.Request.Query.Builtin()) // a variant is seldom edited, and the room is better spent
	add(key.Params.For("parameters"), len(s.Request.Params) > 0)
	return hints
}

// QueryNoun is what to call the queries that there are to choose from.
func (s *Session) QueryNoun() string {
	if s.Workload().HasVariants && len(s.Own) == 0 {
		return "Variant"
	}
	return "Query"
}
