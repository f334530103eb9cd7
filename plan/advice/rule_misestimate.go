package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/units"
)

const misestimateName = "misestimate"

var misestimateRule = &Rule{
	Name: misestimateName, Topic: unusedIndex, checkPlan: misestimate, blamesPlanner: true,
	When: "A row estimate is wrong by 10x or more, so the planner chose a slow nested loop or did not use an index. " +
		"The finding points at the node where the estimate first goes wrong",
	Fix: "`ANALYZE` if the statistics may be stale. `CREATE STATISTICS` for columns that depend on each other, or for an expression",
}

// excess returns how many times more rows a node gave than expected. Stopping early can only lower it.
func excess(n *plan.Node) float64 {
	if !n.Estimate.Known {
		return 1
	}
	return n.Actual.Rows / max(1, n.Estimate.Rows)
}

// shortfall returns how many times fewer rows a node gave than expected, or 1 if it may have stopped early.
func shortfall(n *plan.Node) float64 {
	if !n.Estimate.Known || flow.MayStopEarly(n) {
		return 1
	}
	return n.Estimate.Rows / max(1, n.Actual.Rows)
}

// misestimate starts from a nested loop that did harm, and follows the wrong estimate down to where it began.
func misestimate(r *review) []Finding {
	var findings []Finding
	for _, n := range r.Plan.Nodes {
		stake, harmed := loopHarm(r, n)
		if !harmed {
			continue
		}
		// The estimate for a function or a recursive query is a guess that no statistics correct.
		origin := originOf(r, n.Inputs()[0], excess)
		if !origin.IsScan() && !origin.IsJoin() && origin.Type != "Aggregate" {
			continue
		}
		if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Node == origin }) {
			findings = append(findings, misestimated(r, origin, stake, "a nested loop that runs "+units.Plural(n.Inputs()[0].Rows().Value, "time")))
		}
	}
	return findings
}

// misestimated blames the node at which a wrong estimate began for the choice that it led to.
func misestimated(r *review, origin *plan.Node, stake plan.Work, choice string) Finding {
	f := Finding{Rule: misestimateName, Title: "A wrong estimate for the " + origin.Title() + " misleads the planner", Node: origin, Stake: stake}
	if g := r.groupOf(origin); g != nil {
		f.Table = g.tableName()
		f.Title = "A wrong estimate for " + f.Table + " misleads the planner"
		wraps := func(term *indexing.Term) bool { return term.Key != nil && !term.IsOnColumn() }
		t := r.factsOf(origin)
		f.onExpression = slices.ContainsFunc(r.caseOf(g).filtered, wraps) && (t == nil || !isStale(t, origin))
	}
	f.Message = fmt.Sprintf("The planner expected %s from %s, but got %s. So it chose %s, which takes %s.",
		units.Plural(origin.Estimate.Rows, "row"), origin, units.Count(origin.Actual.Rows), choice, r.cost(&stake))
	if r.find(origin, r.isBound, "Filter", "Index Cond", "Recheck Cond") != nil {
		f.Rule, f.Title, f.Fix = genericPlanRule.Name, "The generic plan is wrong for these values", customPlans()
		f.Message = sentences(f.Message, "A prepared statement's generic plan is made for an average parameter value, not for the actual one.", planEachCall)
		return f
	}
	advice, fix := statisticsFor(r, origin)
	f.Message, f.Fix = sentences(f.Message, advice), fix
	return f
}

// loopHarm returns the work of a nested loop that would not have been chosen for the true number of outer rows.
func loopHarm(r *review, n *plan.Node) (stake plan.Work, harmed bool) {
	if n.Type != "Nested Loop" || len(n.Inputs()) != 2 || excess(n.Inputs()[0]) < wrongFactor {
		return stake, false
	}
	inner, loops := n.Inputs()[1], n.Inputs()[0].Rows().Value/max(1, r.counts.Starts(n)/flow.Processes(n))
	stake = r.below(inner)
	stake.Add(&n.Self)
	// The loops further up were chosen for the same few rows.
	for above := n; above.Parent != nil && above.Parent.Type == "Nested Loop" && above.Relationship == "Outer"; above = above.Parent {
		if inputs := above.Parent.Inputs(); len(inputs) == 2 && excess(above) >= wrongFactor {
			later := r.below(inputs[1])
			stake.Add(&later)
		}
	}
	if !r.dominates(&stake) {
		return stake, false
	}
	below := r.subtree(inner)
	if slices.ContainsFunc(below, func(n *plan.Node) bool { return n.Type == "Limit" || n.Type == "Function Scan" }) {
		return stake, false // a lateral subquery can be joined in no other way
	}
	rereads := inner.Type == "Seq Scan" || inner.Type == "Materialize" || inner.Type == "CTE Scan"
	if rereads || n.RowsRemoved() > 0 && !inner.IsScan() {
		leastRemoved := float64(leastWastedRows)
		if inner.IsJoin() {
			leastRemoved /= 10 // its rows cost far more than a scan's
		}
		return stake, loops >= leastRescans && n.RowsRemoved()+inner.RowsRemoved() > leastRemoved
	}
	if slices.ContainsFunc(below, func(n *plan.Node) bool { return n.Type == "Aggregate" }) {
		return stake, false
	}
	// Searches by index did harm only if to read the whole table once would have cost less.
	var pages int64
	for _, scan := range below {
		if t := r.factsOf(scan); t != nil {
			pages += t.Pages
		}
	}
	if pages == 0 {
		return stake, loops >= leastBlindSearches || loops >= leastSearches && excess(n.Inputs()[0]) >= wrongFactor*wrongFactor
	}
	return stake, loops >= leastSearches && inner.Buffers.Shared() > 2*pages
}

// originOf follows a wrong estimate down, as long as an input explains much of it.
func originOf(r *review, n *plan.Node, wrongness func(*plan.Node) float64) *plan.Node {
	for !n.IsScan() {
		inputs := n.Inputs()
		if at := slices.IndexFunc(r.Plan.Nodes, func(cte *plan.Node) bool { return n.Type == "CTE Scan" && slices.Contains(cte.PaidBy, n) }); at >= 0 {
			inputs = r.Plan.Nodes[at : at+1]
		}
		var worst *plan.Node
		for _, input := range inputs {
			if wrongness(input) >= inheritedFactor && (worst == nil || input.Rows().Value > worst.Rows().Value) {
				worst = input
			}
		}
		if worst == nil {
			break
		}
		n = worst
	}
	return n
}

// misjudgedNode returns the node whose wrong estimate made an access path look too costly, or nil.
func misjudgedNode(c *scanCase, path accessPath) *plan.Node {
	n := c.costliest
	switch {
	case path.kind == fromJoin && path.discard.kind == inJoin:
		n = otherSide(path.discard.at, path.discard.from)
		if n.Type == "Hash" && len(n.Inputs()) == 1 {
			n = n.Inputs()[0]
		}
	case path.kind == inOrder && excess(n) >= wrongFactor:
		return n // the sort looked small
	case path.kind == pastLimit && !isFilled(path.discard.at) && n.Estimate.Rows >= wrongFactor*max(1, n.Actual.Rows):
		return n // the walk looked short
	}
	if shortfall(n) < wrongFactor {
		return nil
	}
	return originOf(c.review, n, shortfall)
}
