package outline

import (
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
)

// Sums is the work of some nodes, each counted by itself.
type Sums struct {
	MS, Blocks, Cost, heapFetches float64
	IOMS, Temp                    float64 // the wait for reads and writes; temporary blocks read and written

	// Counts of nodes.
	indexOnly, hot, apportioned int32
}

// Of returns the sum in one measure.
func (s Sums) Of(m plan.Measure) float64 {
	return [...]float64{plan.ByTime: s.MS, plan.ByBuffers: s.Blocks, plan.ByCost: s.Cost}[m]
}

// Apportioned reports whether any of the time was scaled or split rather than measured.
func (s Sums) Apportioned() bool { return s.apportioned > 0 }

// Fetches returns the heap fetches, which only index-only scans count.
func (s Sums) Fetches() plan.Figure { return plan.Figure{Value: s.heapFetches, Known: s.indexOnly > 0} }

func (s Sums) plus(other Sums, sign int32) Sums {
	by := float64(sign)
	return Sums{
		MS: max(0, s.MS+by*other.MS), Blocks: s.Blocks + by*other.Blocks, Cost: max(0, s.Cost+by*other.Cost),
		IOMS: max(0, s.IOMS+by*other.IOMS), Temp: s.Temp + by*other.Temp,
		heapFetches: s.heapFetches + by*other.heapFetches,
		indexOnly:   s.indexOnly + sign*other.indexOnly, hot: s.hot + sign*other.hot,
		apportioned: s.apportioned + sign*other.apportioned,
	}
}

func runningSums(a *analysis.Analysis) []Sums {
	before, io := make([]Sums, len(a.Plan.Nodes)+1), ownIO(a.Plan)
	for i, n := range a.Plan.Nodes {
		own := Sums{MS: n.Self.MS, Blocks: float64(n.Self.Buffers.Shared()), Cost: n.Self.Cost, IOMS: io[i], Temp: float64(n.Self.Buffers.Temp())}
		if fetches := n.HeapFetches(); fetches.Known {
			own.heapFetches, own.indexOnly = fetches.Value, 1
		}
		scanned := n.IsScan() && !n.NeverExecuted()
		if leaf := a.Partitions.LeafOf(n); scanned && leaf != nil && leaf.Hot {
			own.hot = 1
		}
		if n.Apportioned {
			own.apportioned = 1
		}
		before[i+1] = before[i].plus(own, 1)
	}
	return before
}

// Sum returns the work of the whole plan.
func (o *Outline) Sum() Sums { return o.before[len(o.before)-1] }

func (o *Outline) subtree(n *plan.Node) Sums {
	first, end := n.Subtree()
	return o.before[end].plus(o.before[first], -1)
}

// Figures is what one row shows. A folded row carries the work of all that it hides,
// so the visible rows always add up to the whole.
type Figures struct {
	Sums
	Loops, Rows, EstimatedRows plan.Figure
	RowsMargin, Removed        float64
	Miss                       Miss // only of a single node
}

func (f *Figures) add(other Figures) {
	f.Sums = f.plus(other.Sums, 1)
	f.Loops = f.Loops.Plus(other.Loops)
	f.Rows = f.Rows.Plus(other.Rows)
	f.EstimatedRows = f.EstimatedRows.Plus(other.EstimatedRows)
	f.RowsMargin += other.RowsMargin
	f.Removed += other.Removed
}

func (o *Outline) nodeFigures(n *plan.Node, folded bool) Figures {
	f := Figures{Loops: n.Loops(), Rows: n.Rows(), RowsMargin: n.RowsMargin()}
	f.EstimatedRows = plan.Figure{Value: n.Estimate.Rows, Known: n.Estimate.Known}
	if n.Actual.Known {
		f.EstimatedRows.Value *= n.Actual.Loops
	}
	f.Sums = o.subtree(n)
	if !folded {
		f.Sums = o.before[n.ID+1].plus(o.before[n.ID], -1)
	}
	return f
}

// Figures returns the figures of row i. It reports false for an unfolded group, whose members show their own.
func (o *Outline) Figures(i int) (Figures, bool) {
	open := o.IsOpen(i)
	return o.FiguresIf(i, !open), !open || !o.Rows[i].IsGroup()
}

// FiguresIf returns the figures that row i would have if it were folded, or if it were not. A group's are always those of all its members.
func (o *Outline) FiguresIf(i int, folded bool) Figures {
	row := o.Rows[i]
	if row.group != nil {
		return row.group.figures
	}
	f := o.nodeFigures(row.Node, folded)
	f.Miss, f.Removed = MissOf(row.Node), row.Node.RowsRemoved()
	return f
}

// Inclusive is Figures with the work of all that the row's nodes ran or pulled rows from, as EXPLAIN counts it.
func (o *Outline) Inclusive(i int) (Figures, bool) {
	f, shown := o.Figures(i)
	row := o.Rows[i]
	if row.group != nil {
		f.Sums = row.group.inclusive
	} else {
		f.Sums = o.inclusive(row.Node)
	}
	return f, shown
}

func (o *Outline) inclusive(n *plan.Node) Sums {
	s := o.subtree(n)
	s.MS, s.Blocks, s.Temp, s.apportioned = n.WallMS, float64(n.Buffers.Shared()), float64(n.Buffers.Temp()), 0
	s.Cost = n.Estimate.TotalCost
	if o.Sum().IOMS > 0 {
		s.IOMS = ioMS(n)
	}
	if n.Apportioned {
		s.apportioned = 1
	}
	return s
}

// Own returns the figures of some nodes together, without their children.
func (o *Outline) Own(nodes ...*plan.Node) Figures {
	var sum Figures
	for _, n := range nodes {
		f := o.nodeFigures(n, false)
		f.Removed = n.RowsRemoved()
		sum.add(f)
	}
	if len(nodes) == 1 {
		sum.Miss = MissOf(nodes[0])
	}
	return sum
}
