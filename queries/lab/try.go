package lab

import (
	"context"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/trial"
	"example.com/hotleaf/queries/tune"
)

// Search measures fixes and ranks them. If it is stopped, it returns what is done with the error.
func (l *Lab) Search(ctx context.Context, r request.Request, search tune.Search, progress engine.Reporter) (*tune.Trial, error) {
	return search.Run(ctx, l.trials, r, progress)
}

// Try runs the query and tries the fixes of one finding, counted from 1. With 0 it searches among all.
func (l *Lab) Try(ctx context.Context, r request.Request, number int, progress engine.Reporter) (*tune.Trial, error) {
	return l.Search(ctx, r, tune.Search{Finding: number}, progress)
}

// TryFinding tries the fix of a finding on the request's query.
func (l *Lab) TryFinding(ctx context.Context, r request.Request, finding advice.Finding, progress engine.Reporter) (*tune.Trial, error) {
	return l.Search(ctx, r, tune.Search{Only: &finding}, progress)
}

// TryIndex tries the user's own index.
func (l *Lab) TryIndex(ctx context.Context, r request.Request, index sqltree.CreateIndex, progress engine.Reporter) (*tune.Trial, error) {
	return l.Search(ctx, r, tune.Search{Indexes: []sqltree.CreateIndex{index}}, progress)
}

// WhyNot asks the planner about the indexes that a run's scan did not use. The query is not run.
func (l *Lab) WhyNot(ctx context.Context, run *engine.Run, scan *plan.Node, progress engine.Reporter) (*tune.WhyNot, error) {
	return tune.AskWhyNot(ctx, l.engine, run, scan, progress)
}

// Scratch copies the request's data. Statements find tables by the request's search_path. The caller must Close it.
func (l *Lab) Scratch(ctx context.Context, r request.Request, progress engine.Reporter) (*trial.Scratch, error) {
	return l.trials.Scratch(ctx, r, progress)
}
