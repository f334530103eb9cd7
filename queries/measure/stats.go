// Package measure turns repeated runs into figures that can be trusted, and says when they cannot.
package measure

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

// Two sides differ only if both of these hold.
const (
	significance = 0.01
	leastChange  = 0.05
)

// LeastRuns is the fewest runs a side with which any difference can reach significance.
const LeastRuns = 5

// Times is the repeated timings of one side, in milliseconds.
type Times []float64

func (t Times) sample() *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(t), &benchmath.Thresholds{CompareAlpha: significance})
}

// Median returns the median with its 95% confidence interval, which takes at least six runs.
func (t Times) Median() (median, low, high plan.Figure) {
	if len(t) == 0 {
		return median, low, high
	}
	summary := benchmath.AssumeNothing.Summary(t.sample(), 0.95)
	if !math.IsInf(summary.Lo, 0) && !math.IsInf(summary.Hi, 0) {
		low, high = plan.Known(summary.Lo), plan.Known(summary.Hi)
	}
	return plan.Known(summary.Center), low, high
}

// A Difference is how one side's times stand to another's.
type Difference struct {
	Ratio      float64 // of the medians: below 1 is faster
	P          float64 // by the Mann-Whitney U test
	Detectable bool
}

// Against compares t with a baseline.
func (t Times) Against(baseline Times) Difference {
	own, _, _ := t.Median()
	base, _, _ := baseline.Median()
	d := Difference{
		// The server prints no time below a microsecond.
		Ratio: max(own.Value, 0.001) / max(base.Value, 0.001),
		P:     benchmath.AssumeNothing.Compare(baseline.sample(), t.sample()).P,
	}
	d.Detectable = d.P < significance && math.Abs(d.Ratio-1) > leastChange
	return d
}

func (d Difference) String() string {
	switch {
	case !d.Detectable:
		return "no detectable difference"
	case d.Ratio < 1:
		return units.Ratio(1/d.Ratio) + " faster"
	default:
		return units.Ratio(d.Ratio) + " slower"
	}
}

// Turns returns the order of count sides in one round. It rotates, and reverses every other
// time, so that no side always runs first or always inherits the same neighbour's cache.
func Turns(count, round int) []int {
	turns := make([]int, count)
	for i := range turns {
		turns[i] = (i + round/2) % count
	}
	if round%2 == 1 {
		slices.Reverse(turns)
	}
	return turns
}
