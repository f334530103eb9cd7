package lab

import (
	"context"
	"time"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/check"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/indexes"
	"example.com/hotleaf/queries/propose"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/workload"
)

// shortTimeout replaces the usual timeout for built-in queries that the user did not name, some of which take minutes.
const shortTimeout = 2 * time.Second

// Indexes gathers the index catalog with its evidence. With nil for the queries, it runs those of a built-in dataset, and elsewhere none.
func (l *Lab) Indexes(ctx context.Context, r request.Request, all []queries.Query, progress engine.Reporter) (*indexes.Report, error) {
	timeout := r.Timeout
	if all == nil {
		all = study.DatasetWorkload(r.Data).Queries
		if timeout == db.DefaultTimeout {
			timeout = shortTimeout
		}
	}
	return indexes.Gather(ctx, l.Engine, r, all, timeout, progress)
}

// Check checks a workload, which may name built-in queries.
func (l *Lab) Check(ctx context.Context, r request.Request, from workload.Sources, o check.Options, progress engine.Reporter) (*check.Report, error) {
	from.Builtin = study.Builtin
	return check.Workload(ctx, l.Trials, r, from, o, progress)
}

// Propose chooses indexes for a whole workload, and measures them on the request's trial database.
// It hands the proposal to o.Take before it tidies up there. If it is stopped, that is the best set that it knows of, if any.
func (l *Lab) Propose(ctx context.Context, r request.Request, from workload.Sources, o propose.Options, progress engine.Reporter) error {
	from.Builtin = study.Builtin
	return workload.With(ctx, l.Engine, r, from, nil, progress, func(runner workload.Runner, set *workload.Set) error {
		return propose.Search{Runner: runner, Options: o, Databases: l.Trials}.Run(ctx, set)
	})
}
