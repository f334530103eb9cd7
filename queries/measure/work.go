package measure

import (
	"example.com/hotleaf/plan"
)

// Work is the counts of one run.
type Work struct {
	Blocks, ReadBlocks, HeapFetches plan.Figure
	// RowsRead counts what the scans of tables returned or filtered out. It can be off by RowsMargin.
	RowsRead   plan.Figure
	RowsMargin float64
}

// Counts counts the work in any plan.
func Counts(p *plan.Plan) Work {
	w := Work{
		Blocks:     p.Blocks(&p.Total.Buffers),
		ReadBlocks: plan.Figure{Value: float64(p.Total.Buffers[plan.SharedRead]), Known: p.HasBuffers},
	}
	for _, n := range p.Nodes {
		w.HeapFetches = w.HeapFetches.Plus(n.HeapFetches())
		if n.IsScan() {
			w.RowsRead = w.RowsRead.Plus(n.Rows()).Plus(plan.Figure{Value: n.RowsRemoved()})
			w.RowsMargin += n.RowsMargin()
		}
	}
	return w
}

// AllBlocks counts a plan's shared and temporary blocks, so that a spill counts as work too. It is unknown if the plan did not run.
func AllBlocks(p *plan.Plan) plan.Figure {
	return plan.Figure{Value: float64(p.Total.Buffers.Shared() + p.Total.Buffers.Temp()), Known: p.Analyzed && p.HasBuffers}
}

// TotalMS returns a plan's planning and execution time together, or 0 if it did not run.
func TotalMS(p *plan.Plan) float64 {
	if !p.Analyzed {
		return 0
	}
	return p.PlanningMS().Value + p.ExecutionMS().Value
}

// ReadShare returns the part of the blocks that was not in PostgreSQL's cache.
func (w Work) ReadShare() float64 { return w.ReadBlocks.Value / max(1, w.Blocks.Value) }

// CachesDiffer reports whether two runs found the cache in states so unlike that their times may mislead.
func CachesDiffer(a, b Work) bool {
	const leastGap, leastReads = 0.1, 100
	gap := a.ReadShare() - b.ReadShare()
	return max(gap, -gap) > leastGap && max(a.ReadBlocks.Value, b.ReadBlocks.Value) >= leastReads
}
