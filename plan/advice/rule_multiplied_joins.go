package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/units"
)

var multipliedJoinsRule = &Rule{
	Name: "multiplied-joins", Topic: queryShape, checkNode: multipliedJoins,
	When: "Several left joins multiply each other's rows under aggregates such as `count(DISTINCT ...)`",
	Fix:  "A subquery for each aggregate",
}

// multipliedJoins finds a grouping whose rows come from one left join that repeats the many rows of another.
func multipliedJoins(r *review, n *plan.Node) *Finding {
	isFinalGrouping := n.Type == "Aggregate" && hasGroupKey(n) && !n.Parallel
	if !isFinalGrouping || !r.Plan.Analyzed {
		return nil
	}
	joins := lists.Filter(r.subtree(n), func(join *plan.Node) bool { return addsRowsToAKeptSide(r, join) })
	groups, stake := r.groupsBelow(n), r.below(n)
	if len(joins) < 2 || groups == nil || !r.dominates(&stake) {
		return nil
	}
	rows := r.counts.Rows(joins[0])
	if rows < max(leastRows, leastCopies*r.counts.Rows(n)) {
		return nil
	}
	f := Finding{Title: "Left joins multiply each other's rows", Node: n, Stake: stake, needsRewrite: true}
	f.Message = fmt.Sprintf("The joins pair each row of one table with each row of another, and make %s for %s. That takes %s. "+
		"Compute each aggregate in a subquery on its own table.", units.Plural(rows, "row"), units.Plural(r.counts.Rows(n), "group"), r.cost(&stake))
	aim := r.aimAt(costliestOf(groups), "")
	aim.Doubtful = lookupBlocks(r, joins, r.counts.Rows(n)) > allBlocks(r)
	f.rewriteBy(rewrite.AggregatesApart, aim)
	return &f
}

// addsRowsToAKeptSide reports whether n is a left join that gives clearly more rows than the side that it keeps.
func addsRowsToAKeptSide(r *review, n *plan.Node) bool {
	kept := keptSide(n)
	return kept >= 0 && len(n.Inputs()) == 2 && r.counts.Rows(n) >= leastMultiplication*r.counts.Rows(n.Inputs()[kept])
}

// lookupBlocks returns the most buffers that it would add to search the joined tables for each group. A nested loop searches them already.
func lookupBlocks(r *review, joins []*plan.Node, groups float64) (blocks float64) {
	for _, join := range joins {
		if join.Type != "Nested Loop" {
			added := join.Inputs()[1-keptSide(join)]
			blocks += groups*descentBlocks + min(r.distinctRows(added), r.counts.Rows(join))
		}
	}
	return blocks
}

// keptSide returns the input whose every row an outer join keeps, or -1.
func keptSide(n *plan.Node) int {
	return slices.Index([]string{"Left", "Right"}, n.JoinType())
}
