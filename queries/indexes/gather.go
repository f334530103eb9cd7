package indexes

import (
	"context"
	"errors"
	"time"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/workload"
)

// A Report is the index catalog, with the runs that are its evidence.
type Report struct {
	*Catalog
	Runs []*engine.Run // one for each query; nil where it has no plan
}

// Gather reads the index catalog, and runs each query once, for at most the timeout, to see which indexes it uses.
func Gather(ctx context.Context, e *engine.Engine, r request.Request, all []queries.Query, timeout time.Duration, progress engine.Reporter) (*Report, error) {
	return engine.OnSite(ctx, e, r, progress, func(s *engine.Site) (*Report, error) {
		// The server's counters are read before the queries add to them.
		progress(engine.Progress{Step: "Reading the catalog", Fraction: -1})
		known, err := db.Get(ctx, s.Conn, s.LookUpPolicy(r), func(tx *db.Tx) (*Catalog, error) { return Read(ctx, tx) })
		if err != nil {
			return nil, err
		}
		known.Where = s.Origin.String()
		result := &Report{Catalog: known}
		pace := engine.NewPace(len(all), progress)
		for _, q := range all {
			pace.Step("Running " + q.Name)
			r.Query = q
			run, evidence := bestPlan(ctx, s, r, timeout)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if errors.Is(evidence.Err, db.ErrLost) {
				return nil, evidence.Err
			}
			result.Add(evidence)
			result.Runs = append(result.Runs, run)
		}
		return result, nil
	})
}

// bestPlan gets the most informative plan that a query allows: measured, or else estimated, or else generic.
func bestPlan(ctx context.Context, s *engine.Site, r request.Request, timeout time.Duration) (*engine.Run, Query) {
	evidence := Query{Name: r.Query.Name}
	j, err := s.Bind(ctx, r)
	if _, missing := errors.AsType[*engine.MissingParamsError](err); missing {
		r.Params = workload.ValuesFor(ctx, s, r)
		j, err = s.Bind(ctx, r)
	}
	if _, missing := errors.AsType[*engine.MissingParamsError](err); missing {
		evidence.Err, r.Generic = err, true
		j, err = s.Bind(ctx, r)
	}
	if err != nil {
		return nil, Query{Name: r.Query.Name, Err: err}
	}
	j.Timeout = timeout
	p, err := j.Explain(ctx)
	j.Timeout = r.Timeout
	if err != nil && !j.NoAnalyze && !errors.Is(err, db.ErrLost) {
		evidence.Err = err
		j.Notices = append(j.Notices, "This plan is an estimate: "+err.Error())
		planned := *j
		planned.NoAnalyze = true
		p, err = planned.Explain(ctx)
	}
	var run *engine.Run
	if err == nil {
		run, err = j.Finish(ctx, p)
	}
	if err != nil {
		return nil, Query{Name: r.Query.Name, Err: err}
	}
	evidence.Plan, evidence.Generic = run.Plan, r.Generic
	return run, evidence
}
