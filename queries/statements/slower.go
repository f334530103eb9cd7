package statements

import (
	"math"
	"slices"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

// A statement has become slower if a call takes twice the buffers or twice the time, and enough more to be noticed.
const (
	slowerFactor = 2
	leastBlocks  = 20
	leastMS      = 5
	// leastCalls keeps one call with an unusual value from marking a statement.
	leastCalls = 3
)

// A Slowdown compares a statement's latest calls with those up to an earlier snapshot.
type Slowdown struct {
	since       time.Time
	before, now counts
}

func (c counts) meanMS() float64     { return c.MS / float64(max(1, c.Calls)) }
func (c counts) meanBlocks() float64 { return float64(c.Blocks) / float64(max(1, c.Calls)) }

// after returns what was counted after an earlier reading. If a count has fallen, the statistics were reset, and all of it is new.
func (c counts) after(earlier counts) counts {
	fell := c.Calls < earlier.Calls || c.Blocks < earlier.Blocks
	changedWithoutCalls := c.Calls == earlier.Calls && c.Blocks != earlier.Blocks
	if fell || changedWithoutCalls {
		return c
	}
	return counts{c.Calls - earlier.Calls, max(0, c.MS-earlier.MS), c.Blocks - earlier.Blocks}
}

// slowdown returns nil unless the latest calls are slower than the statement was at one of the snapshots.
// So the mark stays when the list is read again, and goes once the statement is fast again.
func slowdown(key string, now counts, earlier []snapshot) (worst *Slowdown) {
	var latest counts
	for _, s := range slices.Backward(earlier) {
		before, counted := s.Counts[key]
		if counted && latest.Calls < leastCalls {
			latest = now.after(before)
		}
		if min(latest.Calls, before.Calls) < leastCalls {
			continue
		}
		// Of two snapshots that are about as good, the later one says better when it began.
		found := &Slowdown{s.At, before, latest}
		if found.factor() > 0 && (worst == nil || found.factor() > 1.2*worst.factor()) {
			worst = found
		}
	}
	return worst
}

// byBlocks reports whether the buffers have risen, which unlike the time do not depend on the load.
func (s *Slowdown) byBlocks() bool {
	was, is := s.before.meanBlocks(), s.now.meanBlocks()
	return is >= slowerFactor*was && is-was >= leastBlocks && s.now.meanMS() >= s.before.meanMS()/slowerFactor
}

// factor returns how much more a call takes, or 0 if it is too little to count.
func (s *Slowdown) factor() float64 {
	was, is := s.before.meanMS(), s.now.meanMS()
	switch {
	case s.byBlocks():
		return s.now.meanBlocks() / max(1, s.before.meanBlocks())
	case is >= slowerFactor*was && is-was >= leastMS:
		return is / max(0.001, was)
	default:
		return 0
	}
}

// String gives the figures of one call.
func (s *Slowdown) String() string {
	return "a call took " + s.before.perCall() + " before " + s.since.Local().Format("2006-01-02 15:04") + ", and now takes " + s.now.perCall()
}

func (c counts) perCall() string {
	return units.MS(c.meanMS()) + " and " + units.Plural(math.Round(c.meanBlocks()), "buffer")
}

// cell is empty for a statement that has not become slower.
func (s *Slowdown) cell() doc.Cell {
	if s == nil {
		return doc.Cell{}
	}
	return doc.Cell{Text: units.Ratio(s.factor()), Number: plan.Known(s.factor()), Mood: doc.Bad}
}

func (s *Slowdown) json(o doc.Object) {
	if s == nil {
		o.Object("slower", nil)
		return
	}
	o.Object("slower", func(o doc.Object) {
		o.Time("since", s.since)
		o.Figure("factor", plan.Known(s.factor()))
		o.Int("calls", s.now.Calls)
		o.Figure("before_mean_ms", plan.Known(s.before.meanMS()))
		o.Figure("mean_ms", plan.Known(s.now.meanMS()))
		o.Figure("before_mean_blocks", plan.Known(s.before.meanBlocks()))
		o.Figure("mean_blocks", plan.Known(s.now.meanBlocks()))
	})
}

// compareWithSnapshots finds the statements that have become slower, and keeps a snapshot for the next time.
func (s Statistics) compareWithSnapshots(home, address string) (slower map[string]*Slowdown, err error) {
	now := snapshotOf(s.Rank(Orders()[0]), time.Now())
	earlier, err := keepSnapshot(home, address, now)
	slower = map[string]*Slowdown{}
	for key, counted := range now.Counts {
		slower[key] = slowdown(key, counted, earlier)
	}
	return slower, err
}
