package advice

import (
	"fmt"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

var notInRule = &Rule{
	Name: "not-in", Topic: queryShape, checkNode: subqueryReadWhole,
	When: "The whole subquery is hashed to test a few rows, or is scanned again for each row",
	Fix:  "`NOT EXISTS`",
}

// subqueryReadWhole finds a subquery in a filter that could not become a join: it is either hashed
// whole for a few rows, or is too large for that and is read through for each.
func subqueryReadWhole(r *review, sub *plan.Node) *Finding {
	if sub.Relationship != "SubPlan" || sub.Parent == nil || sub.NeverExecuted() {
		return nil
	}
	owner := sub.Parent
	name, _, _ := strings.Cut(sub.SubplanName, " (")
	isSub := func(e *sqltree.Expr) bool { return e.Is(sqltree.Subplan, name) }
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
	case use.Hashed && tested*blocksASearch*newIndexGain <= r.blocksBelow(sub):
		f.Message = fmt.Sprintf("%s are read from %s and hashed, to test %s. That takes %s.",
			units.Plural(inner.read(), "row"), inner.name(), units.Plural(tested, "row"), r.cost(&f.Stake))
	case !use.Hashed && sub.Type == "Materialize" && r.counts.Rows(sub) >= leastWastedRows:
		f.Stake.Add(&owner.Self)
		f.Message = fmt.Sprintf("The subquery on %s is too large to hash in work_mem, so its rows are scanned again for each of %s. That takes %s.",
			inner.name(), units.Plural(tested, "row"), r.cost(&f.Stake))
	default:
		return nil
	}
	negated := r.find(owner, func(e *sqltree.Expr) bool { return e.Kind == sqltree.Not && isSub(e.Args[0]) }, "Filter", "Join Filter") != nil
	text := r.statement()
	isNotIn := text.HasNotIn && !use.Hashed
	if negated {
		isNotIn = text.HasNotIn || !text.known
	}
	if isNotIn {
		f.Title = "NOT IN reads all of " + f.Table
		why := "NOT IN cannot become an anti join, because of how it treats NULL."
		if r.isSince19() {
			why = "NOT IN becomes an anti join only where the planner can prove that neither side is NULL, for example because both columns are NOT NULL."
		}
		f.Message = sentences(f.Message, why, "Write it as NOT EXISTS, which means the same if neither side can be NULL, and can use an index.")
		f.rewriteBy(rewrite.NotExists, r.aimAt(inner, ""))
		return f
	}
	f.Rule, f.Title = orConditionRule.Name, "A subquery under OR reads all of "+f.Table
	f.Message += " A subquery inside an OR or a CASE cannot become a join. " +
		"Write the branches as separate queries, joined by UNION, or use EXISTS with an index on the column that it matches."
	f.rewriteBy(rewrite.Union, r.aimAt(inner, ""))
	return f
}
