package lab

import (
	"context"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/propose"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/workload"
)

// Propose chooses indexes for a whole workload, within a budget of bytes unless that is 0. It measures them wherever Try would,
// and hands the proposal to take before it tidies up there. If it is stopped, that is the best set that it knows of, if any.
func (l *Lab) Propose(ctx context.Context, r request.Request, from Sources, budget int64, progress engine.Reporter, take func(*propose.Proposal)) error {
	_, err := onWorkload(ctx, l, r, from, nil, progress, func(runner workload.Runner, set *workload.Set) (struct{}, error) {
		return struct{}{}, propose.Search{Runner: runner, Budget: budget, Databases: l.trials, Take: take}.Run(ctx, set)
	})
	return err
}
