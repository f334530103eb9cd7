package lab

import (
	"context"
	"errors"
	"time"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/indexes"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/workload"
)

// briskTimeout replaces the usual timeout for the queries that nobody named, some of which take minutes.
const briskTimeout = 2 * time.Second

// An IndexReport is the index catalog, with the runs that are its evidence.
type IndexReport struct {
	*indexes.Catalog
	Runs []*engine.Run // one for each query; nil where it has no plan
}

// Indexes reads the index catalog, and runs each query once to see what it uses. With nil for
// the queries it takes the private dataset's own, and on the user's database none.
func (l *Lab) Indexes(ctx context.Context, r request.Request, all []queries.Query, progress engine.Reporter) (*IndexReport, error) {
	return engine.OnSite(ctx, l.engine, r, progress, func(s *engine.Site) (*IndexReport, error) {
		result := &IndexReport{}
		// The server's counters are read before the queries add to them.
		progress(engine.Progress{Step: "Reading the catalog", Fraction: -1})
		err := s.LookUp(ctx, r, func(tx *db.Tx) (err error) {
			result.Catalog, err = indexes.Read(ctx, tx)
			return err
		})
		if err != nil {
			return nil, err
		}
		result.Where = s.Origin.String()
		timeout := r.Timeout
		if own := study.DatasetWorkload(r.Data).Queries; own != nil && all == nil {
			all = own
			if timeout == db.DefaultTimeout {
				timeout = briskTimeout
			}
		}
		pace := engine.NewPace(len(all), progress)
		for _, q := range all {
			pace.Step("Running " + q.Name)
			r.Query = q
			run, evidence := witness(ctx, s, r, timeout)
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

// witness gets the best plan that can be had of a query: measured, or else estimated, or else generic.
func witness(ctx context.Context, s *engine.Site, r request.Request, timeout time.Duration) (*engine.Run, indexes.Query) {
	evidence := indexes.Query{Name: r.Query.Name}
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
		return nil, indexes.Query{Name: r.Query.Name, Err: err}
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
		return nil, indexes.Query{Name: r.Query.Name, Err: err}
	}
	evidence.Plan, evidence.Generic = run.Plan, r.Generic
	return run, evidence
}
