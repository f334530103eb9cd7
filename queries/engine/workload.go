package engine

import (
	"context"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/request"
)

// A Workload is what is usually asked of some tables. Only Queries is required.
type Workload struct {
	Queries func() []queries.Query
	// Sides are what is compared when nothing is named, each written QUERY or QUERY@INDEXSET.
	Sides func(request.Data) []string
	// Bind is offered every job, since the workload's tables may be in any database.
	// If the query is of its kind, it fills in the job's values and its Binding.
	Bind func(context.Context, *Job) error
}

// UsualSides returns the workload's Sides, or else all its queries.
func (w Workload) UsualSides(data request.Data) (names []string) {
	if w.Sides != nil {
		return w.Sides(data)
	}
	for _, q := range w.Queries() {
		names = append(names, q.Name)
	}
	return names
}

// A Binding is what a workload has to say about a job.
type Binding struct {
	Conditions []string // what, beside the query, decides the plan
	Round      string   // tells the rounds of a comparison apart
	Tip        string   // what to try next in the explorer
	// CheckRows, if not nil, judges the rows that the query returns.
	CheckRows func(context.Context) (RowCheck, error)
}

// A RowCheck is a workload's verdict on a query's rows.
type RowCheck interface {
	// Fault says what is wrong with them, or returns "".
	Fault() string
}
