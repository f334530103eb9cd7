package engine

import (
	"context"
	"errors"
	"fmt"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/introspect"
)

// Analyse advises on a plan of the job's query.
func (j *Job) Analyse(p *plan.Plan, known catalog.Catalog) *analysis.Analysis {
	if j.Query.Builtin() {
		return analysis.OfQuery(p, known, j.Query.Main.SQL)
	}
	return analysis.OfQuery(p, known, j.Query.Source)
}

// advise completes a run's advice with what only the server can tell.
func (j *Job) advise(ctx context.Context, run *Run) error {
	if err := j.estimateIndexes(ctx, run); err != nil {
		return err
	}
	if run.Rewritable && !j.Query.Builtin() {
		j.addRewrites(ctx, run)
	}
	return ctx.Err()
}

// addRewrites looks up what the rewrites' conditions depend on, and then has the planner price those that are safe. None is run.
func (j *Job) addRewrites(ctx context.Context, run *Run) {
	const mostForecasts = 12
	server := &run.Facts.Server
	var err error
	server.Schema, err = j.schema(ctx)
	if err != nil {
		run.Notices = append(run.Notices, "The catalog could not be read, so no rewrite is offered: "+err.Error())
		return
	}
	rewrites := j.Analyse(run.Plan, run.Facts).Rewrites
	server.Forecasts = map[string]catalog.Forecast{}
	for _, sql := range rewrites {
		if _, asked := server.Forecasts[sql]; asked || len(server.Forecasts) == mostForecasts {
			continue
		}
		if server.Forecasts[sql], err = j.forecast(ctx, sql); err != nil {
			// Nothing has been learned about the rewrite, so nothing is recorded against it.
			server.Schema, server.Forecasts = catalog.Schema{}, nil
			run.Notices = append(run.Notices, "A rewrite could not be checked, so none is offered: "+err.Error())
			return
		}
	}
	run.Analysis = j.Analyse(run.Plan, run.Facts)
}

// schema looks up what the conditions of the query's rewrites depend on.
func (j *Job) schema(ctx context.Context) (catalog.Schema, error) {
	return db.Get(ctx, j.Site.Conn, j.Site.LookUpPolicy(j.Request), func(tx *db.Tx) (catalog.Schema, error) {
		return introspect.ForStatement(ctx, tx, j.Query.Source)
	})
}

// RewriteCandidates returns the safe rewrites of the job's query that the server describes as it does the query, the likeliest first.
// None is planned or run. A run reads the statement's schema only if a finding asks for a rewrite, so it may be read here.
func (j *Job) RewriteCandidates(ctx context.Context, run *Run) (all []advice.RewriteCandidate, err error) {
	if j.Query.Builtin() {
		return nil, nil
	}
	schema := run.Facts.Server.Schema
	if schema.TimeZone == "" {
		schema, err = j.schema(ctx)
		if err != nil {
			return nil, fmt.Errorf("the catalog could not be read: %w", err)
		}
	}
	for _, candidate := range run.RewriteCandidates(schema) {
		_, err := j.rewritten(ctx, candidate.Fix.Query)
		if db.IsTransient(err) {
			return nil, err
		}
		if err == nil {
			all = append(all, candidate)
		}
	}
	return all, nil
}

// forecast plans a rewrite of the job's query, with the same values, and through the guard.
// It is rejected only if the parser, the guard or the server finds a fault in the statement, or if it describes otherwise. Any other failure is an error.
func (j *Job) forecast(ctx context.Context, sql string) (catalog.Forecast, error) {
	var plans Explained
	planned, err := j.rewritten(ctx, sql)
	if err == nil {
		plans, err = planned.Explain(ctx)
	}
	if db.IsTransient(err) {
		return catalog.Forecast{}, err
	}
	if err != nil {
		return catalog.Forecast{Rejected: true}, nil
	}
	known, err := j.Site.Catalog(ctx, j.Request, plans[0])
	if err != nil {
		return catalog.Forecast{}, fmt.Errorf("the catalog could not be read: %w", err)
	}
	return planned.Analyse(plans[0], known).Forecast(plans[0]), nil
}

// rewritten returns a job that plans a rewrite of this one's query. It fails unless a program would see the same columns and parameters in both.
func (j *Job) rewritten(ctx context.Context, sql string) (*Job, error) {
	query, err := j.Query.Rewritten(sql)
	if err != nil {
		return nil, err
	}
	planned := j.PlanOnly()
	planned.Query, planned.Call.Query = query, query
	return planned, j.Site.Conn.Do(ctx, j.Site.Policy(j.Request), func(tx *db.Tx) error {
		before, err := tx.Describe(ctx, j.Query)
		if err != nil {
			return err
		}
		after, err := tx.Describe(ctx, query)
		if err == nil && !before.Equal(after) {
			return errors.New("the rewrite has different columns or parameters from the query")
		}
		return err
	})
}
