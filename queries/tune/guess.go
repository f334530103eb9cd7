package tune

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/measure"
)

const (
	// mostBases is how many fixes the search goes on from. Of those, mostIdleRewrites may be rewrites that do not help yet.
	mostBases, mostIdleRewrites = 3, 2
	// Little is left to gain at fewBlocks, which a few index searches take, or at under leastSavedBlocks after a gain of greatGain.
	fewBlocks, greatGain = 12, 50
)

// searchesPlan reports whether to look for fixes that no finding asks for.
func (s *search) searchesPlan() bool {
	if !s.asked.triesAll() || engine.MustRun(s.diagnosed.Request) != nil {
		return false
	}
	if s.writesOnSource() && !s.databases.CanOpen(s.request) {
		return false
	}
	return MayGain(s.diagnosed)
}

// MayGain reports whether a run has a finding, or does enough work for a search to find a fix without one.
func MayGain(run *engine.Run) bool {
	p := run.Plan
	doesMuchWork := measure.AllBlocks(p).Value > leastSavedBlocks || measure.TotalMS(p) > largeSavingMS
	return len(run.Findings) > 0 || !p.Analyzed || doesMuchWork
}

// asItStands is the base that changes nothing.
func (s *search) asItStands() *candidate { return &candidate{fix: &advice.Fix{}} }

// runOf returns the run from which the search goes on with a base.
func (s *search) runOf(base *candidate) *engine.Run {
	switch {
	case base.after != nil:
		return base.after
	case s.baseline != nil:
		return s.baseline
	default:
		return s.diagnosed
	}
}

// guess returns the candidate that adds to a base something which no finding asks for.
func (s *search) guess(base *candidate, fix *advice.Fix) *candidate {
	c := base.withFix(base.fix.And(fix))
	c.isGuess, c.base, c.neededGain = true, base, clearGain
	if len(s.diagnosed.Findings) == 0 && len(c.fix.Indexes) > 0 {
		c.neededGain = leastUnaskedIndexGain
	}
	return c
}

// searchPlan looks for fixes in the plan itself: first in that of the query as it stands, and then in those of the best candidates so far.
func (s *search) searchPlan(ctx context.Context) error {
	if !s.searchesPlan() || len(s.deadRows()) > 0 {
		return nil
	}
	var bases []*candidate
	for base := s.asItStands(); base != nil; base = s.nextBase(bases) {
		for _, try := range []func(context.Context, *candidate) error{s.tryRemaining, s.tryRewrites, s.tryStatistics, s.tryIndexes} {
			if err := try(ctx, base); err != nil {
				return err
			}
		}
		bases = append(bases, base)
	}
	return nil
}

// nextBase returns the candidate to go on from, or nil. That is the best fix, or else the best rewrite, which may only lack an index or statistics.
func (s *search) nextBase(done []*candidate) *candidate {
	if len(done) > mostBases || s.littleIsLeft() || s.isShortOfTime() {
		return nil
	}
	best := s.bestMeasured()
	if best != nil && !slices.Contains(done, best) {
		return best
	}
	idle := lists.Filter(done, func(c *candidate) bool { return c.fix.Query != "" && !c.helps() })
	rewrites := lists.Filter(s.all, func(c *candidate) bool {
		if c.state != measured || c.fix.Query == "" || !c.rowsAllow() {
			return false
		}
		isLike := func(other *candidate) bool {
			return other.fix.Query == c.fix.Query || shapeOf(s.runOf(other).Plan) == shapeOf(c.after.Plan) && other.fix.Query != ""
		}
		return !slices.ContainsFunc(done, isLike) && (c.helps() || len(idle) < mostIdleRewrites)
	})
	// A lesser rewrite with an index added must save much to beat the best fix.
	if best != nil && best.isQuick() && measure.AllBlocks(best.after.Plan).Value < leastSavedBlocks {
		return nil
	}
	if len(rewrites) == 0 {
		return nil
	}
	return slices.MinFunc(rewrites, byGain)
}

// bestMeasured returns the best fix that has run, apart from planner settings, or nil.
func (s *search) bestMeasured() *candidate {
	return cheapest(lists.Filter(s.all, func(c *candidate) bool { return c.state == measured && !c.isPlannerSetting && c.helps() }))
}

// littleIsLeft reports whether the best fix leaves so little work that no other could gain much more.
func (s *search) littleIsLeft() bool {
	best := s.bestMeasured()
	return best != nil && best.leavesLittle() && !best.hurts()
}

func (c *candidate) leavesLittle() bool {
	_, after := c.blocks()
	fewBuffers := after.Value <= fewBlocks || after.Value < leastSavedBlocks && c.gain().factor >= greatGain
	return fewBuffers && c.isQuick()
}

// isQuick reports whether a candidate that ran leaves no room for a large gain in time.
func (c *candidate) isQuick() bool {
	return c.leastMS() < largeSavingMS
}

// isWorthTrying reports whether a guess could still win. Where little is left to gain, only one that spares the best fix's index can.
func (s *search) isWorthTrying(buildsIndex bool) bool {
	couldWin := !s.littleIsLeft() || !buildsIndex && len(s.bestMeasured().indexes()) > 0
	return couldWin && !s.isShortOfTime()
}

// tryGuesses tries candidates one by one, for as long as they could win.
func (s *search) tryGuesses(ctx context.Context, guesses ...*candidate) error {
	for _, c := range guesses {
		canJudge := s.canRun(c) || len(c.indexes()) > 0 && s.diagnosed.HasHypoPG()
		if !canJudge || !s.isWorthTrying(len(c.indexes()) > 0) || !s.add(c) {
			continue
		}
		if err := s.tryWaiting(ctx); err != nil {
			return err
		}
	}
	return nil
}

// tryRemaining adds to a base the fixes of the first finding that remains after it.
func (s *search) tryRemaining(ctx context.Context, base *candidate) error {
	if base.after == nil {
		return nil
	}
	return s.tryGuesses(ctx, lists.Filter(extended(base), s.canRun)...)
}

// rewritesOf lists the safe rewrites of a base's query. If the catalog cannot be read, the search goes on without them.
func (s *search) rewritesOf(ctx context.Context, base *candidate) ([]advice.RewriteCandidate, error) {
	r, err := base.applyTo(s.request)
	if err != nil {
		return nil, err
	}
	rewrites, err := s.source.Unbound(r).RewriteCandidates(ctx, s.runOf(base))
	return rewrites, s.warnAndGoOn(ctx, "No further rewrite was tried", err)
}

// warnAndGoOn turns the failure of a step that the search can do without into a warning.
func (s *search) warnAndGoOn(ctx context.Context, consequence string, err error) error {
	if err == nil || db.IsFatal(ctx, err) {
		return err
	}
	s.warn(consequence + ": " + firstLine(err))
	return nil
}

// tryRewrites tries each safe rewrite, the cheapest plan first. A rewrite that helps is rewritten again, since a query may have two faults.
func (s *search) tryRewrites(ctx context.Context, base *candidate) (err error) {
	goesOn := base.after == nil || base.fix.Query != "" && base.helps()
	if !goesOn || !s.isWorthTrying(len(base.indexes()) > 0) {
		return nil
	}
	rewrites := s.rewrites
	if base.after != nil {
		rewrites, err = s.rewritesOf(ctx, base)
	}
	if err != nil {
		return err
	}
	var alone, indexed []*candidate
	for _, rewrite := range rewrites {
		bare, whole := s.guess(base, rewrite.Fix.WithoutStatements()), s.guess(base, rewrite.Fix)
		bare.rewrite, whole.rewrite = rewrite.Name, rewrite.Name
		alone, indexed = append(alone, bare), append(indexed, whole)
	}
	if err := s.sortByCost(ctx, alone); err != nil {
		return err
	}
	return s.tryGuesses(ctx, slices.Concat(alone, indexed)...)
}

// sortByCost orders rewrites by the cost of their plans on the source. One that cannot be planned comes last, and will show its error.
func (s *search) sortByCost(ctx context.Context, rewrites []*candidate) error {
	if len(rewrites) < 2 {
		return nil
	}
	costs := map[*candidate]float64{}
	for _, c := range rewrites {
		costs[c] = math.Inf(1)
		r, err := c.applyTo(s.request)
		if err != nil {
			continue
		}
		plans, err := planUnder(ctx, s.source, r, nil)
		if db.IsFatal(ctx, err) {
			return err
		}
		if err == nil {
			costs[c] = plans[0].Root.Estimate.TotalCost
		}
	}
	slices.SortStableFunc(rewrites, func(a, b *candidate) int { return cmp.Compare(costs[a], costs[b]) })
	return nil
}
