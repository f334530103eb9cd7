package engine

import (
	"slices"

	"example.com/hotleaf/queries/measure"
)

// planningOutweighs reports whether a cell took longer to plan than to run.
func (c *Cell) planningOutweighs() bool {
	planning, _, _ := c.planning.Median()
	execution, _, _ := c.times.Median()
	return planning.Value > execution.Value
}

// weighPlanning makes the times and the verdicts count planning time for every side, if any side takes longer to plan than to run.
func (c *Comparison) weighPlanning() {
	counts := slices.ContainsFunc(c.Cells, (*Cell).planningOutweighs)
	for _, cell := range c.Cells {
		cell.countsPlanning = counts
	}
}

// verdictTimes returns the times that the cell's row shows, and its verdict is based on.
func (c *Cell) verdictTimes() measure.Times {
	if !c.countsPlanning {
		return c.times
	}
	sums := slices.Clone(c.times)
	for i := range sums {
		sums[i] += c.planning[i]
	}
	return sums
}
