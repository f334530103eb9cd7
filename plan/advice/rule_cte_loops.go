package advice

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

var cteLoopsRule = &Rule{
	Name: "cte-loops", Topic: queryShape, checkNode: cteLoops,
	When: "A nested loop scans a CTE again for each outer row, to find a few matching rows",
	Fix:  "`NOT MATERIALIZED`. If computing the CTE again for its other uses would add 50% to the query's buffers, only `try` offers this fix",
}

// cteLoops finds joins that compare every pair of rows, since the planner has no statistics for a CTE and expects next to none from it.
func cteLoops(r *review, cte *plan.Node) *Finding {
	name, isCTE := strings.CutPrefix(cte.SubplanName, "CTE ")
	if !isCTE {
		return nil
	}
	f := Finding{Title: "A nested loop scans the CTE " + name + " again for each row"}
	var readers, pairs float64
	for _, reader := range r.Plan.Nodes {
		if reader.Type != "CTE Scan" || reader.Fields.Text("CTE Name") != name {
			continue
		}
		readers++
		join := r.loopOver(reader)
		if join == nil {
			continue
		}
		work := r.below(join.Inputs()[1])
		work.Add(&join.Self)
		f.Stake.Add(&work)
		pairs += join.Self.Rows
		if f.Node == nil || join.Self.Rows > f.Node.Self.Rows {
			f.Node = join
		}
	}
	if f.Stake.Rows < leastWastedRows || !r.dominates(&f.Stake) {
		return nil
	}
	f.Message = fmt.Sprintf("%s of rows are compared, which takes %s. The planner knows little about a CTE's rows. It expected only a few, so it did not choose a hash join.",
		units.Plural(pairs, "pair"), r.cost(&f.Stake))
	if cte.Type != "Recursive Union" && cte.Type != "ModifyTable" {
		making := r.below(cte)
		aim := rewrite.Aim{Name: name, Doubtful: (readers-1)*blocksOf(&making) >= blocksOf(&r.Plan.Total)/2}
		f.Message += " Write it AS NOT MATERIALIZED, so that the planner sees its tables. The CTE is then computed once for each use, so measure this with hotleaf try."
		f.rewriteBy(rewrite.Inline, aim)
	}
	return &f
}

// loopOver returns the nested loop that has a node's rows as its inner side, and compares them all with each of many outer rows for equality. It may be nil.
func (r *review) loopOver(n *plan.Node) *plan.Node {
	passesRowsOn := func(above *plan.Node) bool { return len(above.Inputs()) == 1 && !isPlainAggregate(above) }
	for n.Parent != nil && !n.IsSubplan() && passesRowsOn(n.Parent) {
		n = n.Parent
	}
	join := n.Parent
	if !flow.IsLoopedOver(n) || len(join.Inputs()) != 2 || n.Actual.Loops < leastReruns {
		return nil
	}
	conditions, _ := r.keys(join, "Join Filter")
	isEquality := func(e *sqltree.Expr) bool { return e.Is(sqltree.Operator, "=") }
	if conditions == nil || !slices.ContainsFunc(conditions[0].Terms(), isEquality) || join.RowsRemoved() < mostDiscarded*join.Self.Rows {
		return nil
	}
	return join
}
