package lab

import (
	"context"
	"errors"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/indexes"
)

// briskTimeout replaces the usual timeout for the queries that nobody named, some of which take minutes.
const briskTimeout = 2 * time.Second

// An IndexReport is the index catalog, with the runs that are its evidence.
type IndexReport struct {
	*indexes.Catalog
	Runs []*Run // one for each query; nil where it has no plan
}

// Indexes reads the index catalog, and runs each query once to see what it uses. With nil for
// the queries it takes the private dataset's own, and on the user's database none.
func (l *Lab) Indexes(ctx context.Context, r Request, all []queries.Query, progress Reporter) (*IndexReport, error) {
	return onSite(ctx, l, r, progress, func(s *site) (*IndexReport, error) {
		result := &IndexReport{}
		// The server's counters are read before the queries add to them.
		progress(Progress{Step: "Reading the catalog", Fraction: -1})
		err := s.lookUp(ctx, r, func(tx *db.Tx) (err error) {
			result.Catalog, err = indexes.Read(ctx, tx)
			return err
		})
		if err != nil {
			return nil, err
		}
		result.Where = s.where
		timeout := r.Timeout
		if all == nil && l.sandbox != nil {
			if all = datasetQueries(r.Dataset); timeout == db.DefaultTimeout {
				timeout = briskTimeout
			}
		}
		pace := newPace(len(all), progress)
		for _, q := range all {
			pace.step("Running " + q.Name)
			r.Query = q
			run, evidence := l.witness(ctx, s, r, timeout)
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

func datasetQueries(dataset string) []queries.Query {
	if dataset == "issues" {
		return queries.Builtins("issues")
	}
	return append(queries.Variants(), queries.Builtins("gateway")...)
}

// witness gets the best plan that can be had of a query: measured, or else estimated, or else generic.
func (l *Lab) witness(ctx context.Context, s *site, r Request, timeout time.Duration) (*Run, indexes.Query) {
	evidence := indexes.Query{Name: r.Query.Name}
	j, err := l.bind(ctx, s, r)
	if _, missing := errors.AsType[*MissingParamsError](err); missing {
		evidence.Err, r.Generic = err, true
		j, err = l.bind(ctx, s, r)
	}
	var p *plan.Plan
	var run *Run
	if err == nil {
		j.Timeout = timeout
		p, err = j.explain(ctx)
		if j.Timeout = r.Timeout; err != nil && !j.NoAnalyze && !errors.Is(err, db.ErrLost) {
			evidence.Err, j.NoAnalyze = err, true
			p, err = j.explain(ctx)
			j.NoAnalyze, j.notices = false, append(j.notices, "This plan is an estimate: "+evidence.Err.Error())
		}
	}
	if err == nil {
		run, err = j.finish(ctx, p)
	}
	if err != nil {
		evidence.Err = err
		return nil, evidence
	}
	evidence.Plan, evidence.Generic = p, r.Generic
	return run, evidence
}
