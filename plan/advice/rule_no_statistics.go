package advice

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

const noStatisticsName = "no-statistics"

var noStatisticsRule = &Rule{
	Name: noStatisticsName, Topic: unusedIndex, revise: withMissingStatistics,
	When: "A table, or a column that the query tests, has no statistics. This happens after a restore or a bulk load",
	Fix:  "`ANALYZE` on each such table",
}

// withMissingStatistics adds the finding on the tables that the planner knows nothing of. It is made last, since it
// takes the place of what the other rules make of the planner's guesses, and leads wherever those went wrong.
func withMissingStatistics(r *review, findings []Finding) []Finding {
	tables, names, costliest := unanalyzedTables(r)
	if tables == nil {
		return findings
	}
	isEffect := func(f Finding) bool {
		t := r.factsOf(f.Node)
		onUnanalyzed := t != nil && slices.Contains(tables, t.Name)
		return onUnanalyzed && f.rule().blamesPlanner && !f.Hot
	}
	large := slices.ContainsFunc(tables, func(name catalog.Name) bool { return indexing.Pages(r.Catalog[name]) >= leastUnanalyzedPages })
	stake := r.below(r.Plan.Root)
	guessedWrong := large && r.matters(&stake) && hasWrongEstimate(r)
	misled := guessedWrong || slices.ContainsFunc(findings, isEffect)
	if !misled && (!large || findings == nil) {
		return findings
	}
	f := Finding{
		Rule: noStatisticsName, Title: "There are no statistics for " + units.List(names, 3), Node: costliest.costliest, Stake: costliest.work,
		Message: "The planner has no statistics for " + units.List(names, 8) + ". This happens after a restore, an upgrade, a bulk load or a new column. " +
			"The planner can only guess how many rows a condition or a join keeps. Run ANALYZE, and then look at the plan again.",
		Fix: maintain("ANALYZE", tables...),
	}
	f.Fix.Certainty = likely
	findings = slices.DeleteFunc(findings, isEffect)
	at := len(findings)
	overheadLeads := at > 0 && findings[0].rule().overhead
	switch {
	case at > 0 && findings[0].unindexed && findings[0].Fix.buildsIndexes():
		// No statistics could spare this full scan, so its index stays first.
		first := &findings[0]
		first.Fix = first.Fix.And(f.Fix)
		first.Message += " The fix runs ANALYZE too, as there are no statistics for " + units.List(names, 3) + "."
		at = 1
	case (misled || !r.Plan.Analyzed) && !overheadLeads:
		at, f.Stake = 0, stake
	}
	f.Share = r.share(&f.Stake)
	if at > 0 {
		f.Share = min(f.Share, findings[at-1].Share)
	}
	if at < len(findings) {
		f.Share = max(f.Share, findings[at].Share)
	}
	return slices.Insert(findings, at, f)
}

// unanalyzedTables returns the plan's tables that lack statistics, for all their columns or for one that is tested,
// with their names for a sentence, and the costliest of their scans.
func unanalyzedTables(r *review) (tables []catalog.Name, names []string, costliest *scanGroup) {
	seen := map[*catalog.Table]bool{nil: true}
	for _, n := range r.Plan.Nodes {
		t := r.factsOf(n)
		if seen[t] || !n.IsScan() || n.Remote {
			continue
		}
		name := t.Name.Name
		if !t.Unanalyzed {
			column := testedWithoutStatistics(r, t, n)
			if column == "" {
				continue
			}
			name += "." + column
		}
		seen[t], tables, names = true, append(tables, t.Name), append(names, name)
	}
	for _, g := range r.groups {
		lacks := slices.ContainsFunc(g.scans, func(n *plan.Node) bool { return r.factsOf(n) != nil && seen[r.factsOf(n)] })
		if lacks && (costliest == nil || g.blocks > costliest.blocks) {
			costliest = g
		}
	}
	if costliest == nil {
		return nil, nil, nil
	}
	return tables, names, costliest
}

// testedWithoutStatistics returns a column without statistics that a scan or a join above it tests, or "".
func testedWithoutStatistics(r *review, t *catalog.Table, scan *plan.Node) string {
	if !slices.ContainsFunc(t.Columns, func(column catalog.Column) bool { return column.Unanalyzed }) {
		return ""
	}
	table := &indexing.Table{Root: t, Aliases: []string{cmp.Or(scan.Alias, scan.Relation)}}
	lacksStatistics := func(e *sqltree.Expr) bool { return table.Owns(e) && table.Column(e.Name).Unanalyzed }
	for n := scan; n != nil; n = n.Parent {
		if column := r.find(n, lacksStatistics, "Filter", "Index Cond", "Recheck Cond", "Hash Cond", "Merge Cond", "Join Filter"); column != nil {
			return column.Name
		}
	}
	return ""
}

func hasWrongEstimate(r *review) bool {
	return r.Plan.Analyzed && slices.ContainsFunc(r.Plan.Nodes, func(n *plan.Node) bool {
		estimable := n.IsScan() || n.IsJoin()
		return estimable && !n.NeverExecuted() && max(excess(n), shortfall(n)) >= wrongFactor
	})
}
