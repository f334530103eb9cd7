package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/measure"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/samerows"
	"example.com/hotleaf/queries/trial"
)

// try finds out what it can of a candidate. An error is the candidate's own, unless it ends the search.
func (s *search) try(ctx context.Context, c *candidate) error {
	r, err := c.applyTo(s.request)
	if err != nil {
		return err
	}
	if !s.canRun(c) {
		return s.estimate(ctx, c)
	}
	var times measure.Times
	err = s.withApplied(ctx, c, func(site *engine.Site) (err error) {
		times, err = s.measureOn(ctx, site, c, r)
		return err
	})
	if c.state == unchanged {
		return err
	}
	if err == nil && times != nil {
		err = s.compareTimes(ctx, c, times)
	}
	c.state = measured
	if s.isUnfaithful() || s.recountHurt {
		c.state = estimated
	}
	switch {
	case err != nil:
	case c.isPlannerSetting:
		c.explanation = s.explainSetting(c)
		err = s.findPlanAdvice(ctx, c)
	case c.statistics != nil && c.helps():
		err = s.confirmSample(ctx, c)
	}
	return err
}

// withApplied calls work with a site on which the candidate's statements hold.
func (s *search) withApplied(ctx context.Context, c *candidate, work func(*engine.Site) error) error {
	if len(c.fix.Statements) == 0 {
		return s.onSite(ctx, work)
	}
	err := s.byDeadline(ctx, func(ctx context.Context) (err error) {
		c.build, err = s.database.Alter(ctx, c.fix.Statements, func(site *engine.Site) error {
			return s.unansweredAsTimeout(ctx, work(site))
		})
		return err
	})
	if c.build.Recounted && !db.IsFatal(ctx, err) && !errors.Is(err, errOutOfTime) {
		return cmp.Or(s.followRecount(ctx, c), err)
	}
	return err
}

// planWith applies a candidate, and returns the plan that it leads to. The query is not run.
func (s *search) planWith(ctx context.Context, c *candidate) (p *plan.Plan, _ error) {
	r, err := c.applyTo(s.request)
	if err != nil {
		return nil, err
	}
	err = s.withApplied(ctx, c, func(site *engine.Site) error {
		plans, err := planUnder(ctx, site, r, nil)
		if err == nil {
			p = plans[0]
		}
		return err
	})
	return p, err
}

func (s *search) onSite(ctx context.Context, work func(*engine.Site) error) error {
	site, err := s.site(ctx)
	if err != nil {
		return err
	}
	return s.unansweredAsTimeout(ctx, work(site))
}

// measureOn runs a candidate where its statements hold. It returns repeated times if the blocks do not settle its worth.
func (s *search) measureOn(ctx context.Context, site *engine.Site, c *candidate, r request.Request) (measure.Times, error) {
	if c.isGuess {
		same, err := s.leavesPlan(ctx, site, c, r)
		if same {
			c.state = unchanged
		}
		if same || err != nil {
			return nil, err
		}
	}
	limited := r
	limited.Timeout = runTimeLimit(r.Timeout, s.timeToBeat(c))
	if c.isPlannerSetting {
		limited.Warmups = min(1, r.Warmups)
	}
	j, err := s.bind(ctx, site, limited)
	if err != nil {
		return nil, err
	}
	plans, err := s.screenAndMeasure(ctx, j, c)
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
	mayWin := c.helps() || s.timeMayDecide(c) || len(s.request.Rounds) > 0
	if c.isGuess && !mayWin {
		return nil, nil // to compare its rows would take two more runs, for nothing
	}
	if c.rows, err = s.checkRows(ctx, site, c, j); err != nil || !c.rowsAllow() {
		return nil, err
	}
	var times measure.Times
	if s.timeMayDecide(c) {
		if times, err = s.timeRuns(ctx, site, limited, c.isPlannerSetting); db.IsFatal(ctx, err) {
			return nil, err
		}
	}
	if times != nil {
		c.quickestMS = slices.Min(times)
	} else if c.helps() {
		if err := s.findQuickest(ctx, site, c, limited); db.IsFatal(ctx, err) {
			return nil, err
		}
	}
	if c.helps() || times != nil || len(s.request.Rounds) > 0 {
		return times, s.tryValues(ctx, site, c, r)
	}
	return nil, nil
}

// leavesPlan reports whether a candidate would do just what its base does, so that there is no need to run it.
func (s *search) leavesPlan(ctx context.Context, site *engine.Site, c *candidate, r request.Request) (bool, error) {
	base := s.runOf(c.base)
	if runsOtherStatements(base) && len(c.fix.Statements) > len(c.base.fix.Statements) {
		return false, nil
	}
	plans, err := planUnder(ctx, site, r, nil)
	if err != nil {
		return false, err
	}
	steps := plannedSteps(plans[0])
	// Two rewrites often come to one plan.
	repeats := func(other *candidate) bool {
		return other.after != nil && other.rowsAllow() && other.fix.SQL() == c.fix.SQL() && plannedSteps(other.after.Plan) == steps
	}
	ignored := c.fix.Query == c.base.fix.Query && c.ignoresNewIndexes(plans[0])
	return ignored || steps == plannedSteps(base.Plan) || slices.ContainsFunc(s.all, repeats), nil
}

// timeToBeat is the time by which a candidate's runs are limited. One that is only a guess is not waited for long once there is a fix.
func (s *search) timeToBeat(c *candidate) float64 {
	best := s.bestMeasured()
	if best != nil && c.isUnasked() {
		return measure.TotalMS(best.after.Plan)
	}
	return measure.TotalMS(s.baseline.Plan)
}

// screenAndMeasure measures a job. Most guesses gain nothing, so the warm-up of one is also its only run unless it shows a gain.
func (s *search) screenAndMeasure(ctx context.Context, j *engine.Job, c *candidate) (engine.Explained, error) {
	if !c.isUnasked() || j.Warmups == 0 {
		return j.Measure(ctx, engine.Silent)
	}
	plans, err := j.Explain(ctx)
	if err != nil {
		return nil, err
	}
	was, is := s.baseline.Plan, plans[0]
	mayGain := !was.Analyzed || measure.AllBlocks(is).Value*leastGain <= measure.AllBlocks(was).Value || measure.TotalMS(is)*leastGain <= measure.TotalMS(was)
	if !mayGain {
		return plans, nil
	}
	warm := *j
	warm.Warmups--
	return warm.Measure(ctx, engine.Silent)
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
		return samerows.Verdict{Reason: "the original query does not finish"}, nil
	}
	original, err := s.bind(ctx, site, s.request)
	if err != nil {
		return verdict, err
	}
	verdict, err = s.compareRows(ctx, original, rewritten)
	if err == nil {
		s.rows[c.fix.Query] = verdict
	}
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
	step := fmt.Sprintf("The search runs the query several times: up to %d for each fix, and more to compare rows or times. The search stops after %s.", each, s.asked.TimeLimit)
	s.progress(engine.Progress{Step: step, Fraction: -1, Announce: true})
}
