package tune

import (
	"context"
	"errors"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
)

const (
	// leastError is the factor by which an estimate must be wrong for finer statistics to be worth a try.
	leastError = 3
	// mostSingles is how many tables or columns are tried alone, and mostDrops how many are then left out in turn.
	mostSingles, mostDrops = 3, 6
)

// isMisjudged reports whether better estimates might give another plan. A scan that a LIMIT stopped counts, since it hides its true rows.
func isMisjudged(p *plan.Plan) bool {
	return !p.Analyzed || slices.ContainsFunc(p.Nodes, func(n *plan.Node) bool {
		factor := ratio(n.Actual.Rows, n.Estimate.Rows)
		return n.Actual.Known && !n.NeverExecuted() && max(factor, 1/factor) >= leastError
	})
}

// mayGainFromStatistics reports whether to try statistics on a base. An index seldom changes what the planner gets wrong, so one is not enough.
func (s *search) mayGainFromStatistics(base *candidate) bool {
	isNewQuery := base.after == nil || base.fix.Query != "" || base.kind() == kindStatistics
	return s.database != nil && isNewQuery && isMisjudged(s.runOf(base).Plan) && s.isWorthTrying(len(base.indexes()) > 0)
}

// tryAnalyze analyzes all the tables that the plan reads.
func (s *search) tryAnalyze(ctx context.Context, base *candidate) error {
	if !s.mayGainFromStatistics(base) {
		return nil
	}
	return s.tryStatistics(ctx, base, s.runOf(base).StatisticsCandidates().Tables)
}

// tryFinerStatistics raises the statistics target of all the columns that the plan tests, and creates extended statistics.
func (s *search) tryFinerStatistics(ctx context.Context, base *candidate) error {
	if !s.mayGainFromStatistics(base) {
		return nil
	}
	all := s.runOf(base).StatisticsCandidates()
	err := s.tryStatistics(ctx, base, all.Columns)
	if err != nil || all.Extended == nil {
		return err
	}
	return s.tryGuesses(ctx, s.guess(base, all.Extended))
}

// tryStatistics gathers all the statistics at once. If that helps, it looks for the few that matter.
func (s *search) tryStatistics(ctx context.Context, base *candidate, all []advice.Statistic) error {
	if len(all) == 0 {
		return nil
	}
	with := func(statistics []advice.Statistic) *candidate {
		c := s.guess(base, advice.StatisticsFix(statistics))
		c.statistics = statistics
		return c
	}
	whole := with(all)
	err := s.tryGuesses(ctx, whole)
	if err != nil || !whole.helps() {
		return err
	}
	suffices := func(statistics []advice.Statistic) (bool, error) {
		c := with(statistics)
		if at := slices.IndexFunc(s.all, c.sameAs); at >= 0 {
			c = s.all[at]
		}
		s.add(c)
		err := s.tryWaiting(ctx)
		return c.helps() && c.gain().factor*leastGain >= whole.gain().factor, err
	}
	return narrow(all, suffices)
}

// narrow looks for a small part of a list that suffices, where the whole does and the likeliest items come first.
// One item is usually enough. If none of the first few is, the last ones are left out in turn.
func narrow[T any](all []T, suffices func([]T) (bool, error)) error {
	if len(all) == 1 {
		return nil
	}
	for i := range min(len(all), mostSingles) {
		enough, err := suffices(all[i : i+1])
		if enough || err != nil {
			return err
		}
	}
	kept := all
	for i := len(all) - 1; i >= max(0, len(all)-mostDrops) && len(kept) > 1; i-- {
		fewer := slices.Delete(slices.Clone(kept), i, i+1)
		enough, err := suffices(fewer)
		if err != nil {
			return err
		}
		if enough {
			kept = fewer
		}
	}
	return nil
}

// confirmSample gathers a candidate's statistics once more. ANALYZE takes a random sample, so where two plans cost nearly the same, the better one may be luck.
func (s *search) confirmSample(ctx context.Context, c *candidate) error {
	p, err := s.planWith(ctx, &candidate{fix: c.fix})
	if err != nil {
		return err
	}
	if shapeOf(p) == shapeOf(s.runOf(c.base).Plan) && shapeOf(p) != shapeOf(c.after.Plan) {
		return errors.New("its gain was luck: a second ANALYZE took another sample, and the planner went back to the old plan")
	}
	return nil
}
