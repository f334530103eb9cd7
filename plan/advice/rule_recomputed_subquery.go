package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/units"
)

var recomputedSubqueryRule = &Rule{
	Name: "recomputed-subquery", Topic: queryShape, checkPlan: recomputedSubqueries,
	When: "A nested loop groups or ranks the same rows again for each outer row",
	Fix:  "A CTE that is `MATERIALIZED`",
}

// recomputedSubqueries finds a subquery that gives the same rows each time, and that the planner expected to need only once.
func recomputedSubqueries(r *review) (findings []Finding) {
	for _, n := range r.Plan.Nodes {
		isInside := len(findings) > 0 && findings[len(findings)-1].Node.Contains(n)
		summarizes := isGrouping(n) || n.Type == "WindowAgg"
		if !summarizes || len(n.Inputs()) != 1 || isInside {
			continue
		}
		again, isRerun := r.rerunAt(n)
		repeatsItself := isRerun && !mayVary(r, again)
		if !repeatsItself || !again.isWorthOnePass() || !r.dominates(&again.work) {
			continue
		}
		// The loop still goes through the stored rows for each outer row, so they have to be far fewer.
		if n.Rows().Value*leastGain*leastGain > counted(&again.work) {
			continue
		}
		f := Finding{Title: "A subquery on " + again.subject + " is computed again for each row", Node: n, Table: again.table, Stake: again.work}
		f.Message = fmt.Sprintf("The %s node returns the same rows each time, but it is run %s times, which takes %s. "+
			"Put the subquery in a CTE that is marked MATERIALIZED, so that it runs once.", n.Title(), units.Count(again.runs), r.cost(&f.Stake))
		f.rewriteBy(rewrite.Materialize, rewrite.Aim{Tables: again.tables})
		findings = append(findings, f)
	}
	return findings
}

// mayVary reports whether a part of the plan may give other rows in each run: it is not a nested loop's plain inner side, or has inputs other than tables.
func mayVary(r *review, again rerun) bool {
	readsNoTable := func(leaf *plan.Node) bool { return len(leaf.Inputs()) == 0 && !leaf.IsScan() && leaf.Index == "" }
	return again.correlated || !flow.IsLoopedOver(again.restarted()) || slices.ContainsFunc(r.subtree(again.top), readsNoTable)
}
