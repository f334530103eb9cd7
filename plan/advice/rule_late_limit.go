package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/units"
)

var lateLimitRule = &Rule{
	Name: "late-limit", Topic: queryShape, checkNode: lateLimit,
	When: "Every row is joined to tables that only add columns, and then a sort and a `LIMIT` keep a few rows. No index has the rows in the sort order",
	Fix:  "Apply the `LIMIT` first, and then join",
}

// lateLimit finds joins whose rows are nearly all dropped by a LIMIT. The rewrite shows whether the page can be found without them.
func lateLimit(r *review, n *plan.Node) *Finding {
	isSortForLimit := n.Type == "Sort" && len(n.Inputs()) == 1 && isCutShort(r, n)
	if !isSortForLimit || !r.Plan.Analyzed {
		return nil
	}
	rows, wanted, stake := r.counts.Rows(n.Inputs()[0]), rowsWanted(r, n), r.below(n)
	groups := r.groupsBelow(n)
	isJoined := groups != nil && slices.ContainsFunc(r.subtree(n), (*plan.Node).IsJoin)
	keepsFew := rows >= leastRows && wanted <= veryFewKept*rows
	if !isJoined || !keepsFew || !r.dominates(&stake) {
		return nil
	}
	f := Finding{Title: "Every row is joined before LIMIT keeps a few", Node: n, Stake: stake, needsRewrite: true, symptomIn: n}
	f.Message = fmt.Sprintf("%s are joined and sorted, so that LIMIT can keep %s. That takes %s. First find the keys of the rows that LIMIT keeps. Then fetch the other columns only for those.",
		units.Plural(rows, "row"), units.Count(wanted), r.cost(&stake))
	f.rewriteBy(rewrite.PageOfKeys, r.aimAt(costliestOf(groups), ""))
	return &f
}
