package advice

import (
	"fmt"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/units"
)

var largeOffsetRule = &Rule{
	Name: "large-offset", Topic: queryShape, checkNode: largeOffset,
	When: "`OFFSET` skips at least 1,000 rows, and 4 times as many as are returned",
	Fix:  "Keyset pagination, or apply `OFFSET` to the keys alone",
}

// largeOffset finds a Limit that is handed many more rows than it returns.
func largeOffset(r *review, n *plan.Node) *Finding {
	if n.Type != "Limit" || len(n.Inputs()) != 1 {
		return nil
	}
	skipped, returned := offsetOf(n)
	if skipped < max(leastRows, offsetFactor*returned) {
		return nil
	}
	stake := r.below(n)
	f := Finding{Title: "OFFSET reads rows only to skip them", Node: n, Stake: stake}
	f.Message = fmt.Sprintf("%s are produced and skipped, to return %s. That takes %s, and each later page takes more. "+
		"Use keyset pagination instead: pass the last row's sort key, and ask for the rows after it.",
		units.Plural(skipped, "row"), units.Count(returned), r.cost(&stake))
	if groups := r.groupsBelow(n); groups != nil {
		f.rewriteBy(rewrite.PageOfKeys, r.aimAt(costliestOf(groups), ""))
	}
	return &f
}

// offsetOf returns the rows that a Limit skips and returns in a loop. The planner charges for the skipped ones before the first row.
func offsetOf(limit *plan.Node) (skipped, returned float64) {
	input := limit.Inputs()[0]
	if limit.Actual.Known {
		return input.Actual.Rows - limit.Actual.Rows, limit.Actual.Rows
	}
	run := input.Estimate.TotalCost - input.Estimate.StartupCost
	if run <= 0 || len(limit.Children) > 1 {
		return 0, 0 // an InitPlan's cost would look like an offset
	}
	return input.Estimate.Rows * (limit.Estimate.StartupCost - input.Estimate.StartupCost) / run, limit.Estimate.Rows
}
