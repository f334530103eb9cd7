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

// weighPlanning has every side judged with its planning, if that is the greater part of any.
func (c *Comparison) weighPlanning() {
	counts := slices.ContainsFunc(c.Cells, (*Cell).planningOutweighs)
	for _, cell := range c.Cells {
		cell.countsPlanning = counts
	}
}

// judged returns the times that the cell's verdict goes by.
func (c *Cell) judged() measure.Times {
	if !c.countsPlanning {
		return c.times
	}
	sums := slices.Clone(c.times)
	for i := range sums {
		sums[i] += c.planning[i]
	}
	return sums
}
