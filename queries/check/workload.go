package check

import (
	"context"
	"errors"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/trial"
	"example.com/hotleaf/queries/workload"
)

// Workload reads the baseline and the queries, and checks them. If it is stopped, it returns what is done with the error.
func Workload(ctx context.Context, trials trial.Provider, r request.Request, from workload.Sources, o Options, progress engine.Reporter) (report *Report, err error) {
	o.Update, o.Seeded = o.Update && o.BaselinePath != "", trials.UsesScratch()
	var known []string
	if o.BaselinePath != "" {
		if o.Baseline, err = Load(o.BaselinePath, o.Update); err != nil {
			return nil, err
		}
		known = o.Baseline.Files()
		r.Fill = o.fillFor(r.Fill)
	}
	err = workload.With(ctx, trials.Engine, r, from, known, progress, func(runner workload.Runner, set *workload.Set) (err error) {
		if r.AllowWrites && trials.UsesScratch() {
			report, err = runOnCopy(ctx, trials, runner, set, o)
		} else {
			report, err = Run(ctx, runner, set, o)
		}
		return err
	})
	return report, err
}

// runOnCopy keeps the dead rows of writes out of a dataset, where they would change the figures of every later run.
func runOnCopy(ctx context.Context, trials trial.Provider, runner workload.Runner, set *workload.Set, o Options) (_ *Report, err error) {
	scratch, err := trials.Open(ctx, runner.Request, nil, runner.Progress)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	runner.Site, err = scratch.Site(ctx)
	if err != nil {
		return nil, err
	}
	return Run(ctx, runner, set, o)
}
