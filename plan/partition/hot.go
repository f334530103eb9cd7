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
	var typical *Leaf
	for _, leaf := range table.Leaves {
		amount := measure.Of(&leaf.Work)
		if amount == 0 {
			continue
		}
		leaf.Factor = amount / medianWithout(amounts, amount)
		if leaf.Factor < hotFactor || amount < least || p.Share(measure, &leaf.Work) < hotShare {
			continue
		}
		if typical == nil {
			median := amounts[(len(amounts)-1)/2]
			typical = table.Leaves[slices.IndexFunc(table.Leaves, func(other *Leaf) bool { return measure.Of(&other.Work) == median })]
		}
		leaf.Large = inStep(leaf, typical)
		leaf.Hot = !leaf.Large
	}
}

// inStep reports whether a leaf gives about as many rows for its work as a typical sibling, and wastes no more of what it reads.
func inStep(leaf, typical *Leaf) bool {
	const least = 0.4
	given, read := yield(leaf)
	usuallyGiven, usuallyRead := yield(typical)
	usuallyGiven, usuallyRead = max(1, usuallyGiven), max(1, usuallyRead)
	return given >= least*leaf.Factor*usuallyGiven && given/read >= least*usuallyGiven/usuallyRead
}

// yield returns the rows that the query took from a leaf, and those that were looked at for them.
func yield(leaf *Leaf) (given, read float64) {
	for _, scan := range leaf.Scans {
		read += max(scan.Rows().Value+scan.RowsRemoved(), scan.HeapFetches().Value)
		taken := scan
		// A leaf that has to be sorted is read whole, however few of its rows are wanted.
		isSorted := scan.Parent != nil && scan.Parent.Type == "Sort"
		if isSorted && scan.Parent.Parent != nil && scan.Parent.Parent.IsAppend() {
			taken = scan.Parent
		}
		given += taken.Rows().Value
	}
	return given, read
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
