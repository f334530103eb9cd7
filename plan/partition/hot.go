package partition

import (
	"slices"

	"example.com/hotleaf/plan"
)

// A leaf is hot when it passes all of these.
const (
	hotFactor = 4    // times the median of its siblings
	hotShare  = 0.05 // of the whole plan
	hotBlocks = 100
	hotMS     = 1 // stands in for hotBlocks in a plan without buffers
)

func markHot(p *plan.Plan, measure plan.Measure, table *Table) {
	if measure == plan.ByCost {
		return
	}
	// Empty partitions are no standard to hold the others to.
	var amounts []float64
	for _, leaf := range table.Leaves {
		if amount := measure.Of(&leaf.Work); amount > 0 {
			amounts = append(amounts, amount)
		}
	}
	if len(amounts) < 2 {
		return
	}
	slices.Sort(amounts)
	least := float64(hotBlocks)
	if measure == plan.ByTime {
		least = hotMS
	}
	for _, leaf := range table.Leaves {
		amount := measure.Of(&leaf.Work)
		if amount == 0 {
			continue
		}
		leaf.Factor = amount / medianWithout(amounts, amount)
		leaf.Hot = leaf.Factor >= hotFactor && amount >= least && p.Share(measure, &leaf.Work) >= hotShare
	}
}

// medianWithout returns the median of sorted with one copy of value left out.
func medianWithout(sorted []float64, value float64) float64 {
	skipped, _ := slices.BinarySearch(sorted, value)
	at := func(i int) float64 {
		if i >= skipped {
			i++
		}
		return sorted[i]
	}
	count := len(sorted) - 1
	return (at((count-1)/2) + at(count/2)) / 2
}
