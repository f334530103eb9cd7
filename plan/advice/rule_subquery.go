package advice

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

// subqueryReadWhole finds a subquery in a filter that could not become a join: it is either hashed
// whole for a few rows, or is too large for that and is read through for each.
func subqueryReadWhole(r *review) (findings []Finding) {
	for _, sub := range r.Plan.Nodes {
		if sub.Relationship != "SubPlan" || sub.Parent == nil || sub.NeverExecuted() {
			continue
		}
		if f := r.readWhole(sub); f != nil && r.matters(&f.Stake) {
			findings = append(findings, *f)
		}
	}
	return findings
}

func (r *review) readWhole(sub *plan.Node) *Finding {
	owner := sub.Parent
	name, _, _ := strings.Cut(sub.SubplanName, " (")
	isSub := func(e *sqltree.Expr) bool { return e.Kind == sqltree.Subplan && e.Name == name }
	use := r.find(owner, isSub, "Filter", "Join Filter")
	groups := r.groupsBelow(sub)
	if use == nil || groups == nil {
		return nil
	}
	inner := costliestOf(groups)
	tested := r.counts.Rows(owner) + owner.RowsRemoved()
	if !r.Plan.Analyzed {
		tested *= 2 // the planner expects such a test to keep half
	}
	f := &Finding{Node: sub, Table: inner.tableName(), Stake: r.below(sub)}
	switch {
	case use.Hashed && tested*blocksASearch*2 <= r.blocksBelow(sub):
		f.Message = fmt.Sprintf("%s are read from %s and hashed, to test %s. That takes %s.",
			units.Plural(inner.read(), "row"), inner.name(), units.Plural(tested, "row"), r.cost(&f.Stake))
	case !use.Hashed && sub.Type == "Materialize" && r.counts.Rows(sub) >= 100*leastRows:
		f.Stake.Add(&owner.Self)
		f.Message = fmt.Sprintf("The subquery on %s is too large to hash in work_mem, so its rows are read through for each of %s. That takes %s.",
			inner.name(), units.Plural(tested, "row"), r.cost(&f.Stake))
	default:
		return nil
	}
	negated := r.find(owner, func(e *sqltree.Expr) bool { return e.Kind == sqltree.Not && isSub(e.Args[0]) }, "Filter", "Join Filter") != nil
	if text := r.statement(); negated && (!text.known || text.HasNotIn) || !negated && text.HasNotIn && !use.Hashed {
		f.Rule, f.Title = "not-in", "NOT IN reads all of "+f.Table
		f.Message += " NOT IN cannot become an anti join, because of how it treats NULL. " +
			"Write it as NOT EXISTS, which means the same if neither side can be NULL, and can use an index."
		f.rewriteBy(rewrite.NotExists, r.aimAt(inner, ""))
		return f
	}
	f.Rule, f.Title = "or-condition", "A subquery under OR reads all of "+f.Table
	f.Message += " A subquery inside an OR or a CASE cannot become a join. Write the arms as separate queries, joined by UNION, " +
		"or use EXISTS with an index on the column that it matches."
	f.rewriteBy(rewrite.Union, r.aimAt(inner, ""))
	return f
}

// materializedCTE finds a CTE that is worked out whole, though each of its readers wants little of it.
func materializedCTE(r *review) (findings []Finding) {
	const mostKept = 0.1
	for _, cte := range r.Plan.Nodes {
		name, isCTE := strings.CutPrefix(cte.SubplanName, "CTE ")
		if !isCTE || cte.Type == "Recursive Union" || cte.Type == "ModifyTable" || cte.Type == "Limit" || cte.PaidBy == nil {
			continue
		}
		made, stake := r.counts.Rows(cte), r.below(cte)
		var used, read float64
		for _, reader := range cte.PaidBy {
			used += r.counts.Rows(reader) * r.fateOf(reader).keptBySearch()
			stake.Add(&reader.Self)
		}
		var groups []*scanGroup
		var blocks float64
		for _, source := range r.withCTEsRead(cte) {
			groups, blocks = append(groups, r.groupsBelow(source)...), blocks+r.blocksBelow(source)
			if source != cte {
				work := r.below(source)
				stake.Add(&work)
			}
		}
		for _, g := range groups {
			read = max(read, g.rows)
		}
		needed := used / max(1, made) * max(read, made)
		if groups == nil || made < leastRows/10 || used > mostKept*made || needed*leastGain > max(blocks, read/10) ||
			!r.matters(&stake) {
			continue
		}
		findings = append(findings, Finding{
			Rule: "materialized-cte", Title: "The CTE " + name + " is worked out whole", Node: cte, Table: groups[0].tableName(), Stake: stake,
			Message: fmt.Sprintf("It makes %s, which takes %s, and its readers use about %s. A CTE that is marked MATERIALIZED, is used twice or calls "+
				"a volatile function is computed before any outer condition applies. Write it AS NOT MATERIALIZED, or move the conditions inside it.",
				units.Plural(made, "row"), r.cost(&stake), units.Count(used)),
			remedies: listOf(remedy{rewrite.Inline, r.aimAt(costliestOf(groups), name)}), tentative: r.filtersOnResults(cte),
		})
	}
	return findings
}

// withCTEsRead returns a CTE, and the others that are read only to make it.
func (r *review) withCTEsRead(cte *plan.Node) []*plan.Node {
	all := []*plan.Node{cte}
	isWithin := func(n *plan.Node) bool {
		return slices.ContainsFunc(all, func(top *plan.Node) bool { return top.Contains(n) })
	}
	// Each comes before those that read it.
	for _, n := range slices.Backward(r.Plan.Nodes[:cte.ID]) {
		if strings.HasPrefix(n.SubplanName, "CTE ") && n.PaidBy != nil && !slices.ContainsFunc(n.PaidBy, func(reader *plan.Node) bool { return !isWithin(reader) }) {
			all = append(all, n)
		}
	}
	return all
}

// keptBySearch is kept for only the losses that an index could have avoided.
func (f fate) keptBySearch() float64 {
	return slices.DeleteFunc(f, func(l loss) bool { return l.fence != nil || l.kind != inJoin && l.kind != atLimit }).kept()
}

// filtersOnResults reports whether a CTE groups or ranks, and its readers choose by anything but a constant for a key.
func (r *review) filtersOnResults(cte *plan.Node) bool {
	first, end := cte.Subtree()
	at := slices.IndexFunc(r.Plan.Nodes[first:end], func(n *plan.Node) bool { return n.Type == "Aggregate" || n.Type == "WindowAgg" })
	if at < 0 {
		return false
	}
	keys, _ := r.keys(r.Plan.Nodes[first+at], "Group Key")
	isKey := func(e *sqltree.Expr) bool {
		return e.Kind == sqltree.Column && slices.ContainsFunc(keys, func(key sqltree.SortKey) bool { return key.SQL == e.SQL })
	}
	return slices.ContainsFunc(cte.PaidBy, func(reader *plan.Node) bool { return r.find(reader, isKey, "Filter") == nil })
}
