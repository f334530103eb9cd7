package tune

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/measure"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/samerows"
	"example.com/hotleaf/queries/trial"
)

const (
	// A candidate is stopped after so many times the baseline's time, but is always given leastRunTimeLimit.
	slowdownLimit     = 5
	leastRunTimeLimit = 2 * time.Second
)

// try finds out what it can of a candidate. An error is the candidate's own, unless it ends the search.
func (s *search) try(ctx context.Context, c *candidate) error {
	r, err := c.applyTo(s.request)
	if err != nil {
		return err
	}
	if !s.canRun(c) {
		return s.estimate(ctx, c, r)
	}
	var times measure.Times
	work := func(site *engine.Site) (err error) {
		times, err = s.measureOn(ctx, site, c, r)
		return err
	}
	if len(c.fix.Statements) > 0 {
		c.build, err = s.database.Alter(ctx, c.fix.Statements, work)
	} else {
		err = s.onSite(ctx, work)
	}
	if c.build.Recounted && !db.IsFatal(ctx, err) {
		err = cmp.Or(s.followRecount(ctx, c), err)
	}
	if err == nil && times != nil {
		err = s.compareTimes(ctx, c, times)
	}
	c.state = measured
	if s.isUnfaithful() || s.recountHurt {
		c.state = estimated
	}
	if err == nil && c.steering {
		c.insight = s.explainSteering(c)
	}
	return err
}

func (s *search) onSite(ctx context.Context, work func(*engine.Site) error) error {
	site, err := s.site(ctx)
	if err != nil {
		return err
	}
	return work(site)
}

// runTimeLimit is how long a candidate may run, where the query as it stands took so many milliseconds.
func runTimeLimit(timeout time.Duration, baselineMS float64) time.Duration {
	if baselineMS == 0 {
		return timeout
	}
	return min(timeout, max(leastRunTimeLimit, time.Duration(slowdownLimit*baselineMS)*time.Millisecond))
}

// measureOn runs a candidate where its statements hold. It returns repeated times if the blocks do not settle its worth.
func (s *search) measureOn(ctx context.Context, site *engine.Site, c *candidate, r request.Request) (measure.Times, error) {
	limited := r
	limited.Timeout = runTimeLimit(r.Timeout, wholeMS(s.baseline.Plan))
	if c.steering {
		limited.Warmups = min(1, r.Warmups)
	}
	j, err := s.bind(ctx, site, limited)
	if err != nil {
		return nil, err
	}
	plans, err := j.Measure(ctx, engine.Silent)
	if err != nil {
		return nil, err
	}
	known := s.baseline.Facts
	if c.fix.Query != "" || len(c.fix.Statements) > 0 {
		if known, err = site.Catalog(ctx, r, plans...); err != nil {
			return nil, err
		}
		if s.database != nil {
			trial.InheritCounters(known, s.diagnosed.Facts)
		}
	}
	c.before, c.after = s.baseline, j.FinishWith(plans, known)
	c.after.Title += " · after"
	c.after.Request = &r
	if c.usedInside, err = indexesUsedInside(ctx, site, c); err != nil {
		return nil, err
	}
	if c.rows, err = s.checkRows(ctx, site, c, j); err != nil || !c.rowsAllow() {
		return nil, err
	}
	var times measure.Times
	if s.timeMayDecide(c) {
		if times, err = s.timeRuns(ctx, site, limited, c.steering); db.IsFatal(ctx, err) {
			return nil, err
		}
	}
	if c.helps() || times != nil || len(s.request.Rounds) > 0 {
		return times, s.tryValues(ctx, site, c, r)
	}
	return nil, nil
}

// wholeMS returns a plan's execution and planning time together, or 0 if it did not run.
func wholeMS(p *plan.Plan) float64 {
	if !p.Analyzed {
		return 0
	}
	return p.ExecutionMS().Value + p.PlanningMS().Value
}

// checkRows compares a rewrite's rows with the query's. No index or setting changes what a statement means.
func (s *search) checkRows(ctx context.Context, site *engine.Site, c *candidate, rewritten *engine.Job) (samerows.Verdict, error) {
	verdict, known := s.rows[c.fix.Query]
	switch {
	case c.fix.Query == "":
		return samerows.Verdict{Outcome: samerows.Same}, nil
	case known:
		return verdict, nil
	case !s.baseline.Plan.Analyzed:
		return samerows.Verdict{Reason: "the query as it stands does not finish"}, nil
	}
	original, err := s.bind(ctx, site, s.request)
	if err != nil {
		return verdict, err
	}
	verdict, err = s.compareRows(ctx, original, rewritten)
	s.rows[c.fix.Query] = verdict
	return verdict, err
}

// compareRows asks the source itself where the copy has other rows.
func (s *search) compareRows(ctx context.Context, original, rewritten *engine.Job) (samerows.Verdict, error) {
	site := original.Site
	if s.result.likeness != nil && s.result.likeness.OtherRows {
		site = s.source
	}
	policy := site.Policy(original.Request, original.Call)
	verdicts, err := samerows.Check(ctx, site.Conn, policy, original.Call, rewritten.Call)
	return verdicts[0], err
}

// announce says what the search will ask of the user's own database, before it begins.
func (s *search) announce() {
	if s.databases.CanOpen(s.request) {
		return
	}
	each := s.request.Warmups + max(1, s.request.Runs) + len(s.values)
	runs := each // the baseline
	for _, c := range matching(s.all, s.canRun) {
		runs += each
		if c.fix.Query != "" {
			runs += 2 * (1 + len(s.values)) // both sides' rows
		}
	}
	step := fmt.Sprintf("Trying %s in up to %s of the query, and %d more of a side whose time or rows are in doubt. It stops after %s.",
		units.Plural(len(s.all), "cure"), units.Plural(runs, "run"), measure.LeastRuns, s.asked.TimeLimit)
	s.progress(engine.Progress{Step: step, Fraction: -1, Announce: true})
}

func isTimeout(err error) bool { return err != nil && db.Status(err) == "timeout" }
