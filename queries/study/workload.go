package study

import (
	"slices"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/private"
	"example.com/hotleaf/queries/request"
)

// HeadlineCursors are the cursors of the study's headline table.
const HeadlineCursors = "80,20,mixed"

// A Workload is the built-in queries that can run on some data. It is empty for data that hotleaf knows nothing about.
type Workload struct {
	HasVariants bool // the gateway's tables are there
	Queries     []queries.Query
	Sides       []string // what is compared when nothing is named, each written QUERY or QUERY@INDEXSET
}

func gatewayWorkload(hasIndexSets bool) Workload {
	w := Workload{HasVariants: true, Queries: slices.Concat(variants(), gatewayQueries()), Sides: []string{"V0", "V3b"}}
	if hasIndexSets {
		w.Sides = []string{"V0@legacy", "V3b@legacy", "V3b@final"}
	}
	return w
}

// DatasetWorkload returns the workload of a built-in dataset, which is the one that has the dataset's first query.
func DatasetWorkload(data request.Data) Workload {
	first := private.FirstQuery(data.Dataset)
	if first == "" {
		return Workload{}
	}
	if issues := Names(issueQueries()); slices.Contains(issues, first) {
		return Workload{Queries: slices.Clone(issueQueries()), Sides: issues}
	}
	return gatewayWorkload(data.Indexes != "")
}

// Workload returns what is known of the data, and never waits. A built-in dataset's is known from the start.
// Any other database has the gateway's workload once a Survey or a variant has found its tables.
func (s *Study) Workload(data request.Data) Workload {
	w := DatasetWorkload(data)
	if w.Queries == nil && s.hasFound(data) {
		return gatewayWorkload(data.Indexes != "")
	}
	return w
}

// UsualSides returns the workload's sides. Where none is known they are the gateway's, which fail with ErrNoGateway if it is not there.
func (s *Study) UsualSides(data request.Data) []string {
	if sides := s.Workload(data).Sides; sides != nil {
		return sides
	}
	return gatewayWorkload(false).Sides
}
