package engine

import (
	"context"
)

// A Binder gives a workload's queries the values that the user left out. It is offered every job, since the workload's
// tables may be in any database. If the query is of its kind, it fills in the job's Call and its Binding.
type Binder func(context.Context, *Job) error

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
