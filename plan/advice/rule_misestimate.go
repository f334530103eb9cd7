package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

// An estimate is wrong when it is off by this factor.
const wrongFactor = 10

// excess returns how many times more rows a node gave than expected. Stopping early can only lower it.
func excess(n *plan.Node) float64 {
	if !n.Estimate.Known {
		return 1
	}
	return n.Actual.Rows / max(1, n.Estimate.Rows)
}

// misestimate starts from a choice that did harm, and follows the wrong estimate down to where it began.
func misestimate(r *review) []Finding {
	var findings []Finding
	add := func(origin *plan.Node, stake plan.Work, harm string) {
		if slices.ContainsFunc(findings, func(f Finding) bool { return f.Node == origin }) {
			return
		}
		remedy, fix := r.statisticsFor(origin)
		findings = append(findings, Finding{
			Rule: "misestimate", Title: "A wrong estimate misleads the planner", Node: origin, Stake: stake, Fix: fix,
			Message: fmt.Sprintf("The planner expected %s from %s, which gave %s. So it chose %s, which takes %s. %s",
				units.Plural(origin.Estimate.Rows, "row"), origin, units.Count(origin.Actual.Rows), harm, r.cost(&stake), remedy),
		})
	}
	for _, n := range r.Plan.Nodes {
		if stake, harmed := r.loopHarm(n); harmed {
			// The estimate for a function or a recursive query is a guess that no statistics mend.
			if origin := originOf(n.Inputs()[0]); origin.IsScan() || origin.IsJoin() || origin.Type == "Aggregate" {
				add(origin, stake, "a nested loop that runs "+units.Plural(n.Inputs()[0].Rows().Value, "time"))
			}
		}
	}
	for _, g := range r.scans {
		if r.passedOverIndex(g) {
			add(g.costliest, g.work, "a full scan over the index that it has")
		}
	}
	return findings
}

// loopHarm returns the work of a nested loop that would not have been chosen for the true number of outer rows.
func (r *review) loopHarm(n *plan.Node) (stake plan.Work, harmed bool) {
	const leastRescans, leastSearches, leastBlindSearches, leastOwnShare = 100, 1000, 10_000, 0.3
	if n.Type != "Nested Loop" || len(n.Inputs()) != 2 || excess(n.Inputs()[0]) < wrongFactor {
		return stake, false
	}
	inner, loops := n.Inputs()[1], n.Inputs()[0].Actual.Rows
	stake = r.below(inner)
	if stake.Add(&n.Self); !r.matters(&stake) || r.share(&stake) < leastOwnShare {
		return stake, false
	}
	if inner.Type == "Seq Scan" || inner.Type == "Materialize" || inner.Type == "CTE Scan" {
		return stake, loops >= leastRescans && n.RowsRemoved()+inner.RowsRemoved() > leastSearches*leastRescans
	}
	if !inner.IsScan() && !inner.IsAppend() {
		return stake, false // a lateral subquery can be joined in no other way
	}
	// Searches by index did harm only if to read the whole table once would have cost less.
	var pages int64
	first, end := inner.Subtree()
	for _, scan := range r.Plan.Nodes[first:end] {
		if t := r.factsOf(scan); t != nil {
			pages += t.Pages
		}
	}
	if pages == 0 {
		return stake, loops >= leastBlindSearches
	}
	return stake, loops >= leastSearches && stake.Buffers.Shared() > 2*pages
}

// originOf follows too low an estimate down, as long as an input explains much of it.
func originOf(n *plan.Node) *plan.Node {
	const leastFactor = 3
	for !n.IsScan() {
		var worst *plan.Node
		for _, input := range n.Inputs() {
			if excess(input) >= leastFactor && (worst == nil || input.Rows().Value > worst.Rows().Value) {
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

// passedOverIndex reports whether a full scan was chosen because far too many rows were expected.
func (r *review) passedOverIndex(g *scanGroup) bool {
	const leastRows, mostKept = 1000, 0.01
	n, t := g.costliest, r.factsOf(g.costliest)
	if n.Type != "Seq Scan" || t == nil || n.Estimate.Rows < max(leastRows, wrongFactor*n.Actual.Rows) ||
		g.rows > mostKept*g.removed || !r.matters(&g.work) {
		return false
	}
	// A scan that was stopped early, as by a LIMIT, is not short of its estimate by any fault.
	if limited(n) || float64(n.Self.Buffers.Shared()) < 0.9*float64(t.Pages) {
		return false
	}
	w := r.needsOf(g)
	if w == nil {
		return false
	}
	p := w.propose(nil)
	return p != nil && p.servesAll(w.filtered) && p.exists(false)
}
