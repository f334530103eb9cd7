package parse

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/units"
)

// gaps gathers the signs that a tree is not the one which the server printed.
type gaps struct {
	lacking  []string // nodes with too few inputs
	overfull []string // nodes with too many
}

// inputCounts has the nodes that take a fixed number of inputs.
var inputCounts = map[string]int{
	"Aggregate": 1, "Bitmap Heap Scan": 1, "Gather": 1, "Gather Merge": 1, "Group": 1, "Hash": 1, "Incremental Sort": 1,
	"Limit": 1, "LockRows": 1, "Materialize": 1, "Memoize": 1, "ProjectSet": 1, "Sort": 1, "Subquery Scan": 1,
	"Unique": 1, "WindowAgg": 1, "Hash Join": 2, "Merge Join": 2, "Nested Loop": 2, "Recursive Union": 2,
}

// leastInputs has the nodes whose number of inputs varies.
var leastInputs = map[string]int{"BitmapAnd": 2, "BitmapOr": 1, "ModifyTable": 1, "SetOp": 1}

// survey looks at every node. Weaker signs count only if no summary shows that the text reached its end.
func survey(p *plan.Plan) gaps {
	var g gaps
	mayBeCut := !p.ExecutionMS().Known && !p.PlanningMS().Known
	hasSubplans := slices.ContainsFunc(p.Nodes, (*plan.Node).IsSubplan)
	for _, n := range p.Nodes {
		inputs := n.Inputs()
		count, fixed := inputCounts[n.Type]
		lacks := len(inputs) < max(count, leastInputs[n.Type])
		if n.Type == "Append" || n.Type == "Merge Append" {
			lacks = returnsUnseenRows(n, inputs) ||
				mayBeCut && (expectsUnseenRows(n, inputs) || !hasSubplans && readsUnseenBlocks(n, inputs))
		}
		switch {
		case lacks, mayBeCut && !hasSubplans && filtersBySubplan(n):
			g.lacking = append(g.lacking, n.Title())
		case fixed && len(inputs) > count:
			g.overfull = append(g.overfull, n.Title())
		}
	}
	return g
}

// returnsUnseenRows reports whether an Append returned more rows than its inputs gave it.
func returnsUnseenRows(n *plan.Node, inputs []*plan.Node) bool {
	const rounding = 0.5 // of the rows in each loop
	unseen := (n.Actual.Rows - rounding) * n.Actual.Loops
	for _, input := range inputs {
		if !input.Actual.Known {
			return false
		}
		unseen -= (input.Actual.Rows + rounding) * input.Actual.Loops
	}
	return unseen > 0
}

// expectsUnseenRows reports whether an Append's estimates are above the sums of its inputs'.
// They are no plain sums in a parallel one, or where inputs were pruned after planning.
func expectsUnseenRows(n *plan.Node, inputs []*plan.Node) bool {
	if n.Fields.Number("Subplans Removed").Value > 0 {
		return false
	}
	if len(inputs) == 0 {
		return true
	}
	rows, cost := n.Estimate.Rows, n.Estimate.TotalCost
	for _, input := range inputs {
		rows -= input.Estimate.Rows
		cost -= input.Estimate.TotalCost
	}
	const precision = 1e-9
	return rows > n.Estimate.Rows*precision && cost > 0 && !n.IsParallelAware()
}

// readsUnseenBlocks reports whether an Append has more blocks of its own than pruning could explain.
func readsUnseenBlocks(n *plan.Node, inputs []*plan.Node) bool {
	unseen := n.Buffers.Shared()
	for _, input := range inputs {
		unseen -= input.Buffers.Shared()
	}
	return unseen > max(100, n.Buffers.Shared()/10)
}

var subplanCall = lazyregexp.New(`\((hashed )?SubPlan \w+\)`)

// filtersBySubplan reports whether n calls a subplan, which is printed after n's inputs.
func filtersBySubplan(n *plan.Node) bool {
	filters := n.Fields.Text("Filter") + n.Fields.Text("Join Filter")
	return strings.Contains(filters, "SubPlan") && subplanCall().MatchString(filters)
}

// warning names the likeliest cause, or is empty if there is no gap.
func (g gaps) warning() string {
	switch {
	case len(g.overfull) > 0:
		return fmt.Sprintf("There are more child nodes below %s than it can have, so the tree's shape is wrong. "+
			"The indentation was probably lost; copy the plan again with its spaces.", units.List(g.overfull, 3))
	case len(g.lacking) > 0:
		return fmt.Sprintf("Child nodes are missing below %s, so their work is counted as the parent node's own work. "+
			"The plan was probably cut off.", units.List(g.lacking, 3))
	}
	return ""
}
