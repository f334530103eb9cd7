package advice

import (
	"fmt"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/units"
)

var redundantDistinctRule = &Rule{
	Name: "redundant-distinct", Topic: queryShape, checkPlan: redundantDistinct,
	When: "The rows are already unique, but `DISTINCT` takes much of the work or keeps a `LIMIT` from stopping early",
	Fix:  "The query without it",
}

// redundantDistinct finds a DISTINCT that removed no row. Only the rewrite can show that it never would.
func redundantDistinct(r *review) (findings []Finding) {
	if !r.Plan.Analyzed || !strings.Contains(strings.ToUpper(r.SQL), "DISTINCT") {
		return nil
	}
	for _, n := range r.Plan.Nodes {
		mayBeDistinct := n.Type == "Unique" || n.Type == "Aggregate" && n.Fields.Text("Strategy") == "Hashed"
		if !mayBeDistinct || n.Parallel || len(n.Inputs()) != 1 {
			continue
		}
		input, stake := n.Inputs()[0], n.Self
		isPage := limitAbove(n) != nil || n.Parent != nil && isSort(n.Parent) && limitAbove(n.Parent) != nil
		// A LIMIT takes only the first groups of a hash, so their number is not known.
		if r.counts.Rows(n) < r.counts.Rows(input) && (n.Type == "Unique" || limitAbove(n) == nil) {
			continue
		}
		for (isSort(input) || input.IsGather() || input.Type == "Unique") && len(input.Inputs()) == 1 {
			stake.Add(&input.Self)
			input = input.Inputs()[0]
		}
		why := "It has to compare them all."
		if isPage {
			stake, why = r.below(n), "LIMIT cannot stop before they are all made and compared."
		}
		groups, rows := r.groupsBelow(n), r.counts.Rows(input)
		if groups == nil || rows < leastRows && !r.isCostlyForItsRows(input) || !r.dominates(&stake) {
			continue
		}
		f := Finding{Title: "DISTINCT has no row to remove", Node: n, Stake: stake, needsRewrite: true}
		f.Message = fmt.Sprintf("DISTINCT is given %s, which a key tells apart already. %s That takes %s.", units.Plural(rows, "row"), why, r.cost(&stake))
		f.rewriteBy(rewrite.DropDistinct, r.aimAt(costliestOf(groups), ""))
		findings = append(findings, f)
	}
	return findings
}

// isCostlyForItsRows reports whether a node runs a subquery for each of a fair number of rows.
func (r *review) isCostlyForItsRows(n *plan.Node) bool {
	return len(n.Children) > len(n.Inputs()) && r.counts.Rows(n) >= leastRescans
}
