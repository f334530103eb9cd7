// Package tune searches for the fix of a query: it measures every candidate against one baseline, and ranks them.
// A candidate that changes tables is measured on a trial database where there is one, and is estimated elsewhere.
//
// The source is the database that the user named, and the baseline is the query's run without a fix. The candidates come from the user,
// from findings, and from the plan itself. One from the plan is a guess: it adds something to a base, which is an earlier candidate or nothing.
// search.explore lists the steps.
package tune

import (
	"context"
	"time"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/trial"
)

// A Search says which fixes to try. The zero value tries all that the findings and the plan suggest.
type Search struct {
	// Finding, counted from 1, or else Only keeps the search to the fixes of one finding.
	Finding int
	Only    *advice.Finding
	// Indexes and Rewrites are the user's own. They are tried alone, unless All is set.
	Indexes  []sqltree.CreateIndex
	Rewrites []string
	All      bool
	// TimeLimit is the time after which the search ends. With 0 it is the default.
	TimeLimit time.Duration
	// Watch, if not nil, is given the result so far whenever it has changed. It may keep it.
	Watch func(*Result)
}

// triesAll reports whether the search may take any fix that it can think of.
func (s Search) triesAll() bool {
	oneFinding := s.Finding != 0 || s.Only != nil
	hasOwn := len(s.Indexes)+len(s.Rewrites) > 0
	return !oneFinding && (s.All || !hasOwn)
}

// Run measures the candidates and ranks them. If it is stopped, it returns what is done with the error.
func (s Search) Run(ctx context.Context, databases trial.Provider, r request.Request, progress engine.Reporter) (*Result, error) {
	r.NoAnalyze = false
	return engine.OnSite(ctx, databases.Engine, r, progress, func(source *engine.Site) (*Result, error) {
		running := &search{databases: databases, asked: s, request: r, source: source, progress: progress}
		result, err := running.run(ctx)
		if result != nil {
			result.diagnosed = running.diagnosed
		}
		return result, err
	})
}
