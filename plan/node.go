package plan

import (
	"slices"
	"strings"
)

// A Node is one step of a plan. A parser fills it with Set and Children; New adds the rest.
type Node struct {
	ID       int // its place in Plan.Nodes
	Parent   *Node
	Children []*Node

	Type         string // as in JSON: "Aggregate", where the text form says "HashAggregate"
	Relationship string // to the parent: Outer, Inner, Member, InitPlan, SubPlan or Subquery
	SubplanName  string
	Schema       string
	Relation     string
	Alias        string
	Index        string

	Estimate Estimate
	Actual   Actual
	Buffers  Buffers // children included
	Fields   Fields  // everything else, known to hotleaf or not

	Self   Work    // what the node did itself
	WallMS float64 // its share of the wall clock, with what it pulled from other nodes
	// PaidBy lists the nodes whose counters include this CTE, InitPlan or SubPlan.
	PaidBy []*Node

	Parallel    bool // it runs below a Gather, so times are summed over processes
	Remote      bool // another server ran it, so its blocks are not in the root's
	Apportioned bool // Self was scaled or split to fit the figures above it

	hasBuffers, hasHeapFetches bool
	last                       int // the highest ID in its subtree

	// These are read from Fields once, since most passes over a plan ask every node for them.
	removedPerLoop, heapFetches float64
}

// Estimate is what the planner expected of one loop.
type Estimate struct {
	Known                               bool
	StartupCost, TotalCost, Rows, Width float64
}

// Actual is what ANALYZE measured. Times and rows are averages over the loops.
type Actual struct {
	Known, Timed                    bool
	fractionalRows                  bool
	StartupMS, TotalMS, Rows, Loops float64
}

// Work is a share of a plan's cost. Over all nodes it adds up to the root's.
type Work struct {
	MS       float64 // wall clock
	SummedMS float64 // over all processes; above MS in a parallel plan
	Cost     float64 // in the planner's units
	Rows     float64 // that were handled, over all loops; 0 if the plan was not run
	Buffers  Buffers
}

// Add adds other to w.
func (w *Work) Add(other *Work) {
	w.MS += other.MS
	w.SummedMS += other.SummedMS
	w.Cost += other.Cost
	w.Rows += other.Rows
	for i := range w.Buffers {
		w.Buffers[i] += other.Buffers[i]
	}
}

// Subtree returns the range of IDs that n and its descendants have in Plan.Nodes.
func (n *Node) Subtree() (first, end int) { return n.ID, n.last + 1 }

// Contains reports whether other is n or lies below it.
func (n *Node) Contains(other *Node) bool { return n.ID <= other.ID && other.ID <= n.last }

// IsSubplan reports whether n is the top of a CTE, an InitPlan or a SubPlan.
func (n *Node) IsSubplan() bool { return n.Relationship == "InitPlan" || n.Relationship == "SubPlan" }

// IsAppend reports whether n strings its children's rows together.
func (n *Node) IsAppend() bool {
	return n.Type == "Append" || n.Type == "Merge Append" ||
		n.Type == "Custom Scan" && strings.HasSuffix(n.Fields.Text("Custom Plan Provider"), "Append")
}

// IsGather reports whether n collects rows from parallel workers.
func (n *Node) IsGather() bool { return n.Type == "Gather" || n.Type == "Gather Merge" }

// IsJoin reports whether n joins an outer and an inner input.
func (n *Node) IsJoin() bool {
	return n.Type == "Nested Loop" || n.Type == "Hash Join" || n.Type == "Merge Join"
}

// JoinType returns the kind of a join as JSON has it, such as "Inner", "Left" or "Semi".
func (n *Node) JoinType() string { return n.Fields.Text("Join Type") }

// IsParallelAware reports whether the processes that run n divide its work among them.
func (n *Node) IsParallelAware() bool { return n.Fields.Text("Parallel Aware") == "true" }

// IsCTE reports whether n is the top of a WITH query that runs as a subplan.
func (n *Node) IsCTE() bool { return n.IsSubplan() && strings.HasPrefix(n.SubplanName, "CTE ") }

// AliasStem drops the number that EXPLAIN adds to an alias that it has used before, or that a table's partitions share: "m_12" gives "m".
func AliasStem(alias string) string {
	withoutDigits := strings.TrimRightFunc(alias, func(r rune) bool { return '0' <= r && r <= '9' })
	if stem, numbered := strings.CutSuffix(withoutDigits, "_"); numbered && stem != "" && withoutDigits != alias {
		return stem
	}
	return alias
}

// Inputs returns the children that feed n rows, leaving out subplans.
func (n *Node) Inputs() []*Node {
	if !slices.ContainsFunc(n.Children, (*Node).IsSubplan) {
		return n.Children
	}
	return slices.DeleteFunc(slices.Clone(n.Children), (*Node).IsSubplan)
}

// NeverExecuted reports whether the query ran without reaching n.
func (n *Node) NeverExecuted() bool { return n.Actual.Known && n.Actual.Loops == 0 }

// Loops returns how many times the node was started.
func (n *Node) Loops() Figure { return Figure{n.Actual.Loops, n.Actual.Known} }

// TotalMS returns the time per loop times the loops, children included.
func (n *Node) TotalMS() Figure { return Figure{n.Actual.TotalMS * n.Actual.Loops, n.Actual.Timed} }

// Rows returns the rows over all loops. See RowsMargin.
func (n *Node) Rows() Figure { return Figure{n.Actual.Rows * n.Actual.Loops, n.Actual.Known} }

// RowsMargin returns how far Rows can be off. The server rounds the rows per loop:
// to a whole number before PostgreSQL 18, and to two decimals since.
func (n *Node) RowsMargin() float64 {
	step := 1.0
	if n.Actual.fractionalRows {
		step = 0.01
	}
	if n.Actual.Loops*step <= 1 {
		return 0
	}
	return n.Actual.Loops * step / 2
}

// TimeMargin returns how far TotalMS can be off, since times step by 0.001 ms per loop.
func (n *Node) TimeMargin() float64 { return n.Actual.Loops * 0.0005 }

// RowsRemoved returns the rows that filters and rechecks discarded, over all loops.
func (n *Node) RowsRemoved() float64 { return n.removedPerLoop * n.Actual.Loops }

// HeapFetches returns an index-only scan's visits to the table. Other scans do not count them.
func (n *Node) HeapFetches() Figure { return Figure{n.heapFetches, n.hasHeapFetches} }

// HeapBlocks returns the table blocks that a bitmap scan visited.
func (n *Node) HeapBlocks() Figure {
	if n.Type != "Bitmap Heap Scan" || !n.Actual.Known {
		return Figure{}
	}
	visited := func(fs Fields) float64 {
		return fs.Number("Exact Heap Blocks").Value + fs.Number("Lossy Heap Blocks").Value
	}
	// The node's own count is the leader's alone. PostgreSQL 18 prints the workers' beside it.
	blocks := visited(n.Fields)
	for _, worker := range n.Fields.Items("Workers") {
		blocks += visited(worker.Items)
	}
	return Known(blocks)
}
