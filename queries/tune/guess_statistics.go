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

// hasMisestimate reports whether better estimates might give another plan. A scan that a LIMIT stopped counts, since it hides its true rows.
func hasMisestimate(p *plan.Plan) bool {
	return !p.Analyzed || slices.ContainsFunc(p.Nodes, func(n *plan.Node) bool {
		factor := ratio(n.Actual.Rows, n.Estimate.Rows)
		return n.Actual.Known && !n.NeverExecuted() && max(factor, 1/factor) >= leastError
	})
}

// tryStatistics tries fresh and finer statistics on a base, where its plan has a wrong estimate.
// An index seldom changes what the planner gets wrong, so beside the query as it stands only one rewrite has them tried.
func (s *search) tryStatistics(ctx context.Context, base *candidate) error {
	triedOnRewrite := slices.ContainsFunc(s.all, func(c *candidate) bool { return c.statistics != nil && c.fix.Query != "" })
	isNewQuery := base.after == nil || base.fix.Query != "" && !triedOnRewrite
	if !isNewQuery || !hasMisestimate(s.runOf(base).Plan) {
		return nil
	}
	return s.gatherStatistics(ctx, base)
}

// gatherStatistics begins with the finest statistics on all that the plan tests. If even those leave the plan as it is, a plain ANALYZE would too.
func (s *search) gatherStatistics(ctx context.Context, base *candidate) error {
	all := s.runOf(base).StatisticsCandidates()
	if s.database == nil || len(all.Tables) == 0 {
		return nil
	}
	finest, err := s.tryGathering(ctx, base, slices.Concat(all.Columns, all.Tables))
	if err == nil && finest.state != unchanged && finest.state != waiting {
		err = s.coarsen(ctx, base, finest, all)
	}
	if err != nil || all.Extended == nil {
		return err
	}
	return s.tryGuesses(ctx, s.guess(base, all.Extended))
}

// coarsen looks for the least that does what the finest statistics do: a plain ANALYZE of a few tables, or else a higher target for a few columns.
func (s *search) coarsen(ctx context.Context, base, finest *candidate, all advice.StatisticsCandidates) error {
	suffices := func(statistics []advice.Statistic) (bool, error) {
		c, err := s.tryGathering(ctx, base, statistics)
		return c.helps() && (!finest.helps() || c.gain().factor*leastGain >= finest.gain().factor), err
	}
	plainSuffices, err := suffices(all.Tables)
	switch {
	case plainSuffices && err == nil:
		return narrow(all.Tables, suffices)
	case finest.helps() && err == nil:
		return narrow(all.Columns, suffices)
	default:
		return err
	}
}

// tryGathering tries some statistics on a base, unless they have been tried, and returns their candidate.
func (s *search) tryGathering(ctx context.Context, base *candidate, statistics []advice.Statistic) (*candidate, error) {
	c := s.guess(base, advice.StatisticsFix(statistics))
	c.statistics = statistics
	at := slices.IndexFunc(s.all, c.sameAs)
	if at >= 0 {
		return s.all[at], nil
	}
	// Once the finest statistics are the best fix, coarser ones are tried although little is left to gain.
	if best := s.bestMeasured(); best != nil && best.statistics != nil && best.base == base {
		s.add(c)
		return c, s.tryWaiting(ctx)
	}
	return c, s.tryGuesses(ctx, c)
}

// narrow looks for a small part of a list that suffices, where the whole does and the likeliest items come first.
// One item is usually enough. If none of the first few is, the last ones are left out in turn.
func narrow[T any](all []T, suffices func([]T) (bool, error)) error {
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
		return errors.New("its gain was only chance: a second ANALYZE took a different sample, and the planner went back to the old plan")
	}
	return nil
}
