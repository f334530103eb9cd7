package tune

import (
	"cmp"
	"context"
	"slices"

	"example.com/hotleaf/queries/measure"
)

// recountersLast orders the candidates for a clone. Those that build nothing come first, while the planner's counts are still the source's.
// Statistics come next, since a fresh count is a true part of what ANALYZE does.
func recountersLast(a, b *candidate) int {
	builds := func(c *candidate) bool { return len(c.fix.Statements) > 0 }
	return cmp.Or(falseFirst(builds(a), builds(b)), falseFirst(a.kind() != kindStatistics, b.kind() != kindStatistics))
}

// followRecount measures the baseline again after building c has recounted a clone's rows and pages,
// so that neither c nor a later candidate gets the credit for what the fresh counts do.
func (s *search) followRecount(ctx context.Context, c *candidate) error {
	earlier := s.baseline
	if err := s.measureBaseline(ctx); err != nil {
		s.baseline, s.recountHurt = earlier, true // nothing is known of the fresh counts, so no gain counts as measured
		return err
	}
	s.baseline.Title = earlier.Title
	clear(s.times)
	if plannedWork(earlier.Plan) != plannedWork(s.baseline.Plan) {
		s.result.notices = append(s.result.notices, "Building an index updated the clone's row and page counts, as ANALYZE would. The new counts changed the query's plan, even without the index. "+
			"Indexes and later fixes are compared with the new plan.")
	}
	was, is := measure.AllBlocks(earlier.Plan), measure.AllBlocks(s.baseline.Plan)
	if was.Known && (!is.Known || is.Value > leastGain*was.Value+slack) {
		s.recountHurt = true
	}
	if err := s.measureValues(ctx); err != nil {
		return err
	}
	if c.after == nil || c.kind() == kindStatistics {
		return nil
	}
	c.before = s.baseline
	for i, other := range c.others {
		at := slices.IndexFunc(s.values, func(v *value) bool { return v.name == other.name && v.text == other.text })
		if at >= 0 {
			c.others[i].value = *s.values[at]
		}
	}
	return nil
}
