package lab

import (
	"context"
	"errors"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/check"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/workload"
)

// Sources says where the queries of a workload are.
type Sources struct {
	Paths []string // files and folders of SQL, and logs
	Top   int      // how many to take from pg_stat_statements
}

// CheckOptions says what a workload is held to.
type CheckOptions struct {
	Baseline string // a path, or "" for none
	Update   bool   // record the baseline
	Redact   bool
	// FailsOn gives any further reasons for a query to fail. It is asked only of one that has a plan.
	FailsOn func(*check.Row) []string
}

// Check runs every query of a workload. If it is stopped, it returns what is done with the error.
func (l *Lab) Check(ctx context.Context, r request.Request, from Sources, o CheckOptions, progress engine.Reporter) (*check.Report, error) {
	held := check.Options{Update: o.Update && o.Baseline != "", Redact: o.Redact, Seeded: l.IsPrivate(), FailsOn: o.FailsOn}
	var known []string
	if o.Baseline != "" {
		var err error
		held.Baseline, err = check.Load(o.Baseline, o.Update)
		if err != nil {
			return nil, err
		}
		known = held.Baseline.Files()
	}
	return onWorkload(ctx, l, r, from, known, progress, func(runner workload.Runner, set *workload.Set) (*check.Report, error) {
		if r.AllowWrites && l.IsPrivate() {
			return l.checkOnCopy(ctx, runner, set, held)
		}
		return check.Run(ctx, runner, set, held)
	})
}

// checkOnCopy keeps the dead rows of writes out of a dataset, where they would change the figures of every later run.
func (l *Lab) checkOnCopy(ctx context.Context, runner workload.Runner, set *workload.Set, o check.Options) (_ *check.Report, err error) {
	scratch, err := l.trials.Open(ctx, runner.Request, nil, runner.Progress)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	runner.Site, err = scratch.Site(ctx)
	if err != nil {
		return nil, err
	}
	return check.Run(ctx, runner, set, o)
}

// onWorkload reads the files before it connects, so that a wrong path does not come to light after a seed has loaded.
func onWorkload[T any](ctx context.Context, l *Lab, r request.Request, from Sources, known []string, progress engine.Reporter,
	work func(workload.Runner, *workload.Set) (T, error),
) (none T, _ error) {
	if len(from.Paths) == 0 && from.Top <= 0 {
		return none, errors.New("a workload needs files, folders or logs, or the top of pg_stat_statements")
	}
	progress(engine.Progress{Step: "Reading the queries", Fraction: -1})
	set, err := workload.Read(ctx, from.Paths, workload.Options{Params: r.Params, Known: known, Except: r.Dataset, Builtin: study.Builtin})
	if err != nil {
		return none, err
	}
	return engine.OnSite(ctx, l.engine, r, progress, func(s *engine.Site) (T, error) {
		if from.Top > 0 {
			err := set.AddTop(ctx, s, r, from.Top)
			if err != nil {
				return none, err
			}
		}
		return work(workload.Runner{Site: s, Request: r, Progress: progress}, set)
	})
}

// QueriesIn returns the queries of a file or a folder, or the fault of the first file that cannot be read.
func QueriesIn(ctx context.Context, r request.Request, path string) (all []queries.Query, err error) {
	set, err := workload.Read(ctx, []string{path}, workload.Options{Params: r.Params, Except: r.Dataset, Builtin: study.Builtin})
	if err != nil {
		return nil, err
	}
	for _, it := range set.Items {
		if it.Fault != nil {
			return nil, it.Fault
		}
		all = append(all, it.Query)
	}
	return all, nil
}
