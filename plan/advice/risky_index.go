package advice

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

// holdBackIfRisky makes an index a mere alternative, to be measured, if it may tip the planner into a worse order of joins.
func holdBackIfRisky(r *review, f *Finding) {
	if !f.Fix.buildsIndexes() || !r.Plan.Analyzed {
		return
	}
	risk := cmp.Or(misjudgedJoin(r, f), skippedScan(r, f))
	if risk == "" {
		return
	}
	f.indexAdvice = fmt.Sprintf("An index on %s would avoid that work, but may make the query slower: %s. Measure it with hotleaf try before you build it.", r.keysOf(f.Fix.Indexes), risk)
	f.Alternatives = append(f.Alternatives, r.indexFix(f.Fix.Indexes))
	f.Title, f.Fix = cmp.Or(f.titleWithoutIndex, f.Title), nil
}

// misjudgedJoin describes a join of the finding's scan that gives far more rows than the planner expects, or returns "".
// A cheaper scan may tip the planner into looking each of those rows up, which it takes to be few.
func misjudgedJoin(r *review, f *Finding) string {
	reverses := reversesJoin(r, f)
	for n := f.Node; n.Parent != nil && !n.IsSubplan(); n = n.Parent {
		join := n.Parent
		if !join.IsJoin() || len(join.Inputs()) != 2 {
			continue
		}
		wrong, where, lookups := join, "above this scan", mostLookups(r, join, f.Node)
		if reverses {
			// The scan then comes before the rows that it is searched for now, so their estimate counts, and any of its own rows may be met.
			lookups = max(lookups, r.factsOf(f.Node).EstimatedRows)
			if origin := originOf(r, join.Inputs()[0], excess); excess(join) < wrongFactor && origin.IsJoin() {
				wrong, where = origin, "before this scan"
			}
		}
		if excess(wrong) < wrongFactor || lookups*blocksASearch <= r.blocksBelow(r.Plan.Root) {
			continue
		}
		// An index on an expression brings the statistics that correct its own scan's estimate.
		isOnExpression := func(index catalog.Index) bool { return isExpression(index.Keys[0]) }
		if originOf(r, wrong, excess) == f.Node && slices.ContainsFunc(f.Fix.Indexes, isOnExpression) {
			return ""
		}
		return fmt.Sprintf("the planner expects %s from the %s %s, but that node returns %s", units.Plural(wrong.Estimate.Rows, "row"), wrong.Title(), where, units.Count(wrong.Actual.Rows))
	}
	return ""
}

// hasMisjudgedJoin reports whether a join in a subtree gives many rows, and far more than the planner expects.
func hasMisjudgedJoin(r *review, top *plan.Node) bool {
	return slices.ContainsFunc(r.subtree(top), func(n *plan.Node) bool { return n.IsJoin() && excess(n) >= wrongFactor && n.Actual.Rows >= leastRows })
}

// reversesJoin reports whether a scan is searched for each of many outer rows, and the fix's index would have it searched by something else.
func reversesJoin(r *review, f *Finding) bool {
	searched, _ := r.keys(f.Node, "Index Cond", "Recheck Cond")
	if searched == nil || f.Node.Actual.Loops < leastRescans || r.factsOf(f.Node) == nil {
		return false
	}
	return !slices.ContainsFunc(f.Fix.Indexes[0].Keys, func(key catalog.Key) bool {
		return searched[0].HasFunc(func(e *sqltree.Expr) bool { return e.Is(sqltree.Column, key.Column()) })
	})
}

// skippedScan describes a large full scan that a nested loop never started, as the finding's scan gave it no row, or returns "".
// With a cheap search for those rows, the planner may start from the other table.
func skippedScan(r *review, f *Finding) string {
	join := f.Node.Parent
	isOuterOfLoop := join != nil && join.Type == "Nested Loop" && f.Node.Relationship == "Outer"
	if !isOuterOfLoop || join.JoinType() != "Inner" {
		return ""
	}
	for _, n := range r.subtree(join) {
		t := r.factsOf(n)
		couldLead := n.Type == "Seq Scan" && n.NeverExecuted() && n.Fields.Text("Filter") != ""
		if couldLead && t != nil && float64(t.Pages) >= r.blocksBelow(r.Plan.Root) {
			return "with the index, the planner may read " + n.Relation + " first, and this run did not have to read that table at all"
		}
	}
	return ""
}

// mostLookups returns how many rows a join might look up one by one, if the planner started it from this scan.
// In that order, the join may meet all the rows of another table before the conditions that now discard them.
func mostLookups(r *review, join, scan *plan.Node) float64 {
	most := r.counts.Rows(join)
	for _, g := range r.groupsBelow(join) {
		if most >= leastRiskyRows && !slices.Contains(g.scans, scan) {
			most = max(most, g.rows)
		}
	}
	return most
}
