package advice

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

var wastedWorkRule = &Rule{
	Name: "wasted-work", Topic: queryShape, checkScan: unexplainedWaste, checkNode: discardsElsewhere,
	When: "Nearly all the rows that are read are discarded, and hotleaf knows no fix",
}

// outOfLineValues finds a full scan that reads far more than its table holds, with no function to blame.
func outOfLineValues(c *scanCase) *Finding {
	filtersWholeTable := c.costliest.Type == "Seq Scan" && c.filtered != nil
	if !filtersWholeTable || !c.isInCatalog() || !c.Plan.HasBuffers {
		return nil
	}
	if c.blocks < 2*leastGain*c.needs.Pages*c.needs.Searches || c.callsUsersFunction() {
		return nil
	}
	f := c.finding("The filter on " + c.tableName() + " reads large values")
	f.Message = fmt.Sprintf("%s has only %s, but its scan takes %s. The likely cause is that %s has to fetch values that are stored out of line (TOAST). "+
		"Store the tested value in its own small column.", c.name(), units.Plural(c.needs.Pages, "page"), c.cost(&c.work), c.quoteTerms(c.filtered))
	f.symptomIn = c.top
	return f
}

// unexplainedWaste reports a scan that reads far more than the query needs. Any cause that another rule finds takes its place.
func unexplainedWaste(c *scanCase) *Finding {
	if f := outOfLineValues(c); f != nil {
		return f
	}
	needed := max(1, c.rows*c.discardsLater.kept())
	// Where rows of use lie on nearly every page, to read them all is right.
	rightToRead := c.table.Root != nil && 1-c.discarded() > veryFewKept
	filtersMost := c.filterDiscardsMuch() && c.discarded() >= mostDiscarded && c.removed >= leastRowsALoop*c.starts
	large := c.blocks >= leastWastedBlocks && c.dominates(&c.work)
	switch {
	case !c.matters(&c.work):
		return nil
	case filtersMost && !rightToRead:
		f := c.finding("A filter discards most rows of " + c.tableName())
		f.Rule = filterDiscardsRule.Name
		f.Message = sentences(c.filterSymptom(), "No index was found that would skip these rows.", whyUnindexable(c, c.filtered), c.unchecked())
		f.symptomIn = c.top
		return f
	case len(c.discardsLater) == 0 || needed*wasteFactor > min(c.blocks, c.read()) || !large:
		return nil
	}
	worst := slices.MinFunc(c.discardsLater, func(a, b discard) int { return cmp.Compare(a.kept(), b.kept()) })
	if worst.kind != inJoin && worst.kind != inFilter || comparesPairs(worst.at) {
		return nil
	}
	f := c.finding("Most rows of " + c.tableName() + " are read but not used")
	f.Message = fmt.Sprintf("%s are read from %s, which takes %s, and %s keeps %s of %s. %s", units.Plural(c.read(), "row"), c.name(), c.cost(&c.work),
		worst.at.Title(), units.Count(worst.out), units.Count(worst.in),
		cmp.Or(misledJoin(c.review, c.costliest, worst.at), "hotleaf did not find the cause. Look for a way to apply that node's condition earlier."))
	f.symptomIn = worst.at
	return f
}

// misledJoin names a wrong estimate as the likely cause of waste, or returns "". It looks at the nested loops on the way from the node
// that made the rows up to the one that discarded them, and takes the highest that had far more rows to join than expected.
// The misestimate rule leaves such a loop alone where no statistics could correct the estimate.
func misledJoin(r *review, made, discarded *plan.Node) string {
	var input *plan.Node
	for n := made; n != nil && discarded.Contains(n); n = n.Parent {
		if n.Type != "Nested Loop" {
			continue
		}
		if at := slices.IndexFunc(n.Inputs(), func(input *plan.Node) bool { return excess(input) >= wrongFactor }); at >= 0 {
			input = n.Inputs()[at]
		}
	}
	if input == nil {
		return ""
	}
	origin := originOf(r, input, excess)
	cause := fmt.Sprintf("The likely cause is a wrong estimate: the planner expected %s from %s, but got %s. So it chose a nested loop.",
		units.Plural(origin.Estimate.Rows, "row"), origin, units.Count(origin.Actual.Rows))
	return sentences(cause, "To see whether another join is faster, run the query with enable_nestloop = off.")
}

// comparesPairs reports whether a join pairs its rows off by a key and then compares each pair, which cannot be done any earlier.
func comparesPairs(n *plan.Node) bool {
	var most float64
	for _, input := range n.Inputs() {
		most = max(most, input.Rows().Value)
	}
	byKey := n.IsJoin() && n.Type != "Nested Loop"
	return byKey && n.RowsRemoved() > 0 && n.RowsRemoved() <= 2*most
}

// discardsElsewhere reports a node that spends its time on discarding rows that come from no one table.
func discardsElsewhere(r *review, n *plan.Node) *Finding {
	if n.IsScan() || n.Type == "Aggregate" || comparesPairs(n) {
		return nil
	}
	removed := n.RowsRemoved()
	if removed < max(leastWastedRows, (1-almostNoneKept)*(removed+n.Rows().Value)) || !r.dominates(&n.Self) {
		return nil
	}
	return &Finding{
		Title: n.String() + " discards nearly all of its rows", Node: n, Stake: n.Self, symptomIn: n,
		Message: fmt.Sprintf("It checks %s to keep %s, which takes %s. %s",
			units.Plural(removed+n.Rows().Value, "row"), units.Count(n.Rows().Value), r.cost(&n.Self),
			cmp.Or(misledJoin(r, n, n), "hotleaf did not find the cause. Look for a way to apply its condition earlier.")),
	}
}
