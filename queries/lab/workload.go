package lab

import (
	"slices"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
)

// A Workload is what is usually asked of some data. It is empty for data that hotleaf knows nothing about.
type Workload struct {
	Study   bool            // the study's tables are there
	Queries []queries.Query // the built-in ones that can run there
	Sides   []string        // what is compared when nothing is named, for ParseSides
}

// Workload returns what is known of the data, and never waits. A built-in dataset's is known from the start.
// Elsewhere it is the study's, once a Survey or a variant has found its tables.
func (l *Lab) Workload(data request.Data) Workload {
	w, known := l.datasetWorkload(data)
	if !known && l.study.Found(data) {
		w, known = l.study.Workload(), true
	}
	if !known {
		return Workload{}
	}
	all := w.Queries()
	return Workload{Study: slices.ContainsFunc(all, queries.Query.TakesCursors), Queries: all, Sides: w.UsualSides(data)}
}

// datasetWorkload finds the workload that has the query that a dataset opens with.
func (l *Lab) datasetWorkload(data request.Data) (engine.Workload, bool) {
	if l.sandbox == nil {
		return engine.Workload{}, false
	}
	first := l.sandbox.FirstQuery(data.Dataset)
	for _, w := range l.workloads {
		if slices.ContainsFunc(w.Queries(), func(q queries.Query) bool { return q.Name == first }) {
			return w, true
		}
	}
	return engine.Workload{}, false
}

// UsualSides returns the workload's sides. Where none is known they are the study's, which fail with ErrNoGateway if it is not there.
func (l *Lab) UsualSides(data request.Data) []string {
	if sides := l.Workload(data).Sides; sides != nil {
		return sides
	}
	return study.HeadlineSides(false)
}
