package tune

import (
	"cmp"
	"context"
	"slices"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/measure"
	"example.com/hotleaf/queries/request"
)

const (
	// leastSavingMS is the difference in time below which runs are not repeated to confirm it.
	leastSavingMS = 5
	// A gain in time is large if it reaches both this factor and this saving. A busy machine can fake less than that.
	largeSpeedup, largeSavingMS = 4, 50
	// largeGain is the gain in buffers from which even a large gain in time adds nothing.
	largeGain = 10
	// readMS is what an SSD takes for a page. A fix that needs more buffers is charged this for each, since they may not be cached elsewhere.
	readMS = 0.1
	// enoughBaselineMS is how long the query as it stands is repeated, where a candidate is quicker beyond doubt.
	enoughBaselineMS = 2000
)

// A timing is what repeated runs say of a candidate's time.
type timing struct {
	measure.Difference
	runs, baselineRuns int
	// large is set if the gain is large even against the baseline's quickest run.
	large bool
}

// isLargeSpeedup reports whether going from one time to another outweighs what the candidate does to the buffers.
func (c *candidate) isLargeSpeedup(wasMS, isMS float64) bool {
	before, after := c.blocks()
	gained := ratio(before.Value, after.Value)
	isMS += readMS * max(0, after.Value-before.Value)
	return gained < largeGain && wasMS >= largeSpeedup*max(1, gained)*isMS && wasMS-isMS >= largeSavingMS
}

// timeMayDecide reports whether one run hints that the time says something else than the buffers do.
func (s *search) timeMayDecide(c *candidate) bool {
	before, after := c.blocks()
	if !before.Known || !c.changesWork() || s.writesOnSource() {
		return false
	}
	was, is := measure.TotalMS(c.before.Plan), measure.TotalMS(c.after.Plan)
	switch gained := ratio(before.Value, after.Value); {
	case c.isLargeSpeedup(was, is):
		return true
	case isWorse(before.Value, after.Value):
		return false
	case gained >= clearGain:
		return is >= mostDelay*was+leastSavingMS
	case c.isGuess:
		return false
	case gained >= leastGain:
		return is >= was+leastSavingMS || was >= leastGain*gained*is+leastSavingMS
	default:
		return was >= leastGain*is+leastSavingMS
	}
}

// timeOnce runs a request without the cost of timing each node.
func (s *search) timeOnce(ctx context.Context, site *engine.Site, r request.Request, withoutJIT bool) (float64, error) {
	r.NoTiming = true
	if withoutJIT {
		r = r.Under(map[string]string{"jit": "off"}) // a plan type that is turned off inflates costs, and JIT starts by them
	}
	_, p, err := s.runOnce(ctx, site, r)
	if err != nil {
		return 0, err
	}
	return measure.TotalMS(p), nil
}

// timeRuns runs a request often enough to tell a difference from chance.
func (s *search) timeRuns(ctx context.Context, site *engine.Site, r request.Request, withoutJIT bool) (times measure.Times, err error) {
	for range measure.LeastRuns {
		ms, err := s.timeOnce(ctx, site, r, withoutJIT)
		if err != nil {
			return nil, err
		}
		times = append(times, ms)
	}
	return times, nil
}

// findQuickest repeats a fix that helps but is slow, so that one stalled run cannot lose it its place to another.
func (s *search) findQuickest(ctx context.Context, site *engine.Site, c *candidate, r request.Request) error {
	const mostRepeats = 2
	if !s.asked.triesAll() || !c.before.Plan.Analyzed || s.writesOnSource() {
		return nil
	}
	quickest, spent := measure.TotalMS(c.after.Plan), 0.0
	for i := 0; i < mostRepeats && quickest >= largeSavingMS && spent < enoughBaselineMS; i++ {
		ms, err := s.timeOnce(ctx, site, r, false)
		if err != nil {
			return err
		}
		quickest, spent = min(quickest, ms), spent+ms
	}
	c.quickestMS = quickest
	return nil
}

// leastMS is the time of the quickest run that is known of a candidate.
func (c *candidate) leastMS() float64 { return cmp.Or(c.quickestMS, measure.TotalMS(c.after.Plan)) }

// isFarSlowerThan reports whether even a fix's quickest run took far longer than another's, which is charged for any buffers that it takes beyond.
func (c *candidate) isFarSlowerThan(other *candidate) bool {
	_, blocks := c.blocks()
	_, othersBlocks := other.blocks()
	othersMS := other.leastMS() + readMS*max(0, othersBlocks.Value-blocks.Value)
	return c.quickestMS >= largeSpeedup*othersMS+largeSavingMS
}

// compareTimes judges a candidate's repeated times against the baseline's, which it measures when they are first needed.
func (s *search) compareTimes(ctx context.Context, c *candidate, times measure.Times) error {
	median, _, _ := times.Median()
	baseline := s.times[c.isPlannerSetting]
	for len(baseline) < measure.LeastRuns && !isBeyondDoubt(times, baseline) {
		err := s.onSite(ctx, func(site *engine.Site) error {
			ms, err := s.timeOnce(ctx, site, s.request, c.isPlannerSetting)
			baseline = append(baseline, ms)
			return err
		})
		if db.IsFatal(ctx, err) {
			return err
		}
		if err != nil {
			return nil //nolint:nilerr // Without the baseline's times, the buffers decide.
		}
		s.times[c.isPlannerSetting] = baseline
	}
	t := &timing{Difference: times.Against(baseline), runs: len(times), baselineRuns: len(baseline)}
	// Load only ever adds time. The baseline ran both before and after the candidate, so a burst of load cannot slow its quickest run alone.
	quickest := min(slices.Min(baseline), measure.TotalMS(c.before.Plan))
	t.Detectable = t.Detectable || isBeyondDoubt(times, baseline)
	if t.Ratio < 1 && quickest < leastGain*median.Value {
		t.Detectable = false
	}
	t.large = t.Detectable && c.isLargeSpeedup(quickest, median.Value)
	c.timing = t
	return nil
}

// isBeyondDoubt reports whether a slow baseline has been repeated enough, because even the candidate's slowest run is far quicker.
func isBeyondDoubt(times, baseline measure.Times) bool {
	var spent float64
	for _, ms := range baseline {
		spent += ms
	}
	return spent >= enoughBaselineMS && slices.Min(baseline) >= largeGain*slices.Max(times)
}
