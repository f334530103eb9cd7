package archive

import (
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/engine"
)

// Runs is plans that are all in memory. Its reports are those of its Log.
type Runs []*engine.Run

// Log returns the runs as a log.
func (runs Runs) Log() *Log {
	return &Log{count: len(runs), source: func(i int) *engine.Run { return runs[i] }, where: func(i int) string { return runs[i].Where }}
}

// Document reports on one run in full. Several are listed by query, above the one that matters most.
func (runs Runs) Document() doc.Document { return runs.Log().Document() }

// JSON writes the plans in their own order, and if there are several, their groups.
func (runs Runs) JSON(o doc.Object) { runs.Log().JSON(o) }

// Groups gathers runs of the same query, whatever its constants, with the most total time first.
func (runs Runs) Groups() []Group { return runs.Log().Groups() }

// GroupTable lists groups, each with the number of its slowest plan.
func (runs Runs) GroupTable(groups []Group) *doc.Table { return runs.Log().GroupTable(groups) }

// List returns a table of some of the runs.
func (runs Runs) List(indexes []int) *doc.Table { return runs.Log().List(indexes) }
