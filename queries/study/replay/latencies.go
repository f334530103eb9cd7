package replay

import (
	"maps"
	"math"
	"slices"
	"time"

	"example.com/hotleaf/plan"
)

// latencies counts pages in steps of 1% of their time, so that it does not grow with their number.
type latencies map[int]int64

const latencyStep = 1.01

func (l latencies) add(took time.Duration) {
	l[int(math.Round(math.Log(float64(max(1, took.Microseconds())))/math.Log(latencyStep)))]++
}

func (l latencies) quantile(q float64) plan.Figure {
	var all, seen int64
	for _, count := range l {
		all += count
	}
	for _, step := range slices.Sorted(maps.Keys(l)) {
		seen += l[step]
		if float64(seen) >= q*float64(all) {
			return plan.Known(math.Pow(latencyStep, float64(step)) / 1000)
		}
	}
	return plan.Figure{}
}
