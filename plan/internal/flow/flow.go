// Package flow counts the rows that pass each node of a plan: as measured, or else as the planner expects.
package flow

import (
	"example.com/hotleaf/plan"
)

// Counts answers for one plan.
type Counts struct {
	plan       *plan.Plan
	costBefore []float64 // the running sum of the nodes' own costs, in a plan that was not run
}

// Of prepares the counts of a plan.
func Of(p *plan.Plan) Counts {
	c := Counts{plan: p}
	if !p.Analyzed {
		c.costBefore = make([]float64, len(p.Nodes)+1)
		for i, n := range p.Nodes {
			c.costBefore[i+1] = c.costBefore[i] + n.Self.Cost
		}
	}
	return c
}

// Starts returns how often a node is run from its beginning. Processes that share one run count once.
// An estimate is below 1 where a LIMIT is expected to stop the node early.
func (c Counts) Starts(n *plan.Node) float64 {
	if c.plan.Analyzed {
		if gather := gatherAbove(n); gather != nil && IsShared(n) {
			return min(n.Actual.Loops, gather.Actual.Loops)
		}
		return n.Actual.Loops
	}
	if n.Estimate.TotalCost == 0 {
		return 1
	}
	// The accounting has given the subtree the cost of all its expected loops.
	first, end := n.Subtree()
	return (c.costBefore[end] - c.costBefore[first]) / n.Estimate.TotalCost
}

// Rows returns the rows that a node gives over all its loops.
func (c Counts) Rows(n *plan.Node) float64 {
	if !c.plan.Analyzed {
		return n.Estimate.Rows * c.Starts(n) * Processes(n)
	}
	rows, margin := n.Rows().Value, n.RowsMargin()
	// Rows are rounded for each loop, but a nested loop has counted those of its inner side in full.
	if join := n.Parent; margin > 0 && IsLoopedOver(n) && join.JoinType() == "Inner" {
		return min(rows+margin, max(rows-margin, c.Rows(join)+join.RowsRemoved()))
	}
	return rows
}

// IsLoopedOver reports whether n is the inner side of a nested loop.
func IsLoopedOver(n *plan.Node) bool {
	return n.Parent != nil && n.Parent.Type == "Nested Loop" && n.Relationship == "Inner"
}

// Processes returns what the planner divided a parallel node's rows by.
func Processes(n *plan.Node) float64 {
	gather := gatherAbove(n)
	if gather == nil {
		return 1
	}
	workers := gather.Fields.Number("Workers Planned").Value
	// The leader helps the less, the more workers it has to serve.
	return workers + max(0, 1-0.3*workers)
}

func gatherAbove(n *plan.Node) *plan.Node {
	if !n.Parallel {
		return nil
	}
	for n != nil && !n.IsGather() {
		n = n.Parent
	}
	return n
}

// IsShared reports whether parallel processes divide the node's rows among them.
func IsShared(n *plan.Node) bool { return n.Parallel && n.IsParallelAware() }

// MayStopEarly reports whether something above the node may have had enough before it gave its last row.
func MayStopEarly(n *plan.Node) bool {
	for ; n.Parent != nil; n = n.Parent {
		above := n.Parent
		switch {
		case n.IsSubplan():
			// A CTE gives what its readers ask for, and EXISTS and ANY end at the first match.
			return true
		case above.Type == "Limit" || above.Type == "Merge Join" || above.Fields.Text("Run Condition") != "":
			return true
		case IsLoopedOver(n) && wantsOneMatch(above):
			return true
		case readsAllFirst(above):
			return false
		}
	}
	return false
}

func wantsOneMatch(join *plan.Node) bool {
	kind := join.JoinType()
	return kind == "Semi" || kind == "Anti" || join.Fields.Text("Inner Unique") == "true"
}

func readsAllFirst(n *plan.Node) bool {
	switch n.Type {
	case "Sort", "Hash", "Bitmap Heap Scan", "ModifyTable":
		return true
	case "Aggregate", "SetOp":
		return n.Fields.Text("Strategy") != "Sorted"
	default:
		return false
	}
}

// IsPenalized reports whether a node has the cost that servers before 18 add where an enable_ setting has turned its kind off.
func IsPenalized(n *plan.Node) bool {
	const penalty = 1e10
	added := n.Estimate.TotalCost
	for _, child := range n.Children {
		added -= child.Estimate.TotalCost
	}
	return n.Estimate.StartupCost >= penalty && added > 0.999*penalty && added < 1.01*penalty
}
