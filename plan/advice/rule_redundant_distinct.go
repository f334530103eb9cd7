package advice

import (
	"fmt"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/units"
)

var redundantDistinctRule = &Rule{
	Name: "redundant-distinct", Topic: queryShape, checkNode: redundantDistinct,
	When: "The rows are already unique, but `DISTINCT` takes much of the work or keeps a `LIMIT` from stopping early",
	Fix:  "The query without it",
}

// redundantDistinct finds a DISTINCT that removed no row. Only the rewrite can show that it never would.
func redundantDistinct(r *review, n *plan.Node) *Finding {
	mayBeDistinct := n.Type == "Unique" || n.Type == "Aggregate" && n.Fields.Text("Strategy") == "Hashed"
	if !mayBeDistinct || n.Parallel || len(n.Inputs()) != 1 {
		return nil
	}
	if !r.Plan.Analyzed || !strings.Contains(strings.ToUpper(r.SQL), "DISTINCT") {
		return nil
	}
	input, stake := n.Inputs()[0], n.Self
	isPage := limitAbove(n) != nil || n.Parent != nil && isSort(n.Parent) && limitAbove(n.Parent) != nil
	// A LIMIT takes only the first groups of a hash, so their number is not known.
	if r.counts.Rows(n) < r.counts.Rows(input) && (n.Type == "Unique" || limitAbove(n) == nil) {
		return nil
	}
	servesDistinct := func(below *plan.Node) bool { return isSort(below) || below.IsGather() || below.Type == "Unique" }
	for servesDistinct(input) && len(input.Inputs()) == 1 {
		stake.Add(&input.Self)
		input = input.Inputs()[0]
	}
	why := "DISTINCT still has to compare all the rows."
	if isPage {
		stake, why = r.below(n), "LIMIT cannot stop before all the rows are produced and compared."
	}
	groups, rows := r.groupsBelow(n), r.counts.Rows(input)
	// Fewer rows will do if a subquery is run for each.
	runsSubquery := len(input.Children) > len(input.Inputs())
	isLarge := rows >= leastRows || runsSubquery && rows >= leastRescans
	if groups == nil || !isLarge || !r.dominates(&stake) {
		return nil
	}
	f := Finding{Title: "DISTINCT has no row to remove", Node: n, Stake: stake, needsRewrite: true}
	f.Message = fmt.Sprintf("DISTINCT gets %s, which are already unique because they include a unique key. %s That takes %s.", units.Plural(rows, "row"), why, r.cost(&stake))
	f.rewriteBy(rewrite.DropDistinct, r.aimAt(costliestOf(groups), ""))
	return &f
}
