package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

var groupedSubqueryRule = &Rule{
	Name: "grouped-subquery", Topic: queryShape, checkScan: groupedTooEarly, checkPlan: ifRewriteHelps(groupedForAPage),
	When: "A view or subquery computes all its groups, and then a join or a `LIMIT` keeps only a few",
	Fix:  "`LATERAL`, or apply the `LIMIT` first",
}

// groupedTooEarly finds a grouped view or subquery that is worked out whole, for a join that wants little of it.
// A filter is not sent inside: the planner moves it there itself wherever that keeps the result.
func groupedTooEarly(c *scanCase) *Finding {
	at := slices.IndexFunc(c.discardsLater, func(d discard) bool { return d.fence != nil && d.kind == inJoin && d.kept() <= fewKept })
	if at < 0 || c.read() < leastRows {
		return nil
	}
	d := c.discardsLater[at]
	searches := c.distinctRows(otherSide(d.at, d.from))
	// A condition on what the grouping computes cannot be checked any earlier.
	if !testsKeysOf(c, d) {
		return nil
	}
	fetched := c.rows * d.kept()
	if c.costliest.Type == "Index Only Scan" {
		fetched = c.blocks * d.kept()
	}
	f := c.shapeFinding("All of "+c.tableName()+" is grouped before the join", d.fence, searches*blocksASearch+fetched)
	if f == nil {
		return nil
	}
	f.Message = fmt.Sprintf("A view or subquery reads %s of %s to make %s, which takes %s, and only %s are then used. ",
		units.Plural(c.read(), "row"), c.name(), units.Plural(d.in, "row"), c.cost(&f.Stake), units.Count(d.out))
	// A window's other rows decide its results, as with lag(). Only the rewrite's checks can show that the join spares whole partitions.
	f.needsRewrite = d.fence.Type == "WindowAgg"
	f.Message += "The planner does not move a join's condition into a subquery that groups or ranks rows. Use LATERAL and put the condition inside the subquery, or repeat the outer filter there."
	aim := c.aim()
	if first := groupDiscardOf(c); first >= 0 {
		aim = topRowsAim(c, first)
		f.rewriteBy(rewrite.TopRowsOfEachGroup, aim)
	}
	f.rewriteBy(rewrite.RepeatAcrossJoin, c.aim())
	f.rewriteBy(rewrite.Lateral, c.aim())
	f.rewriteBy(rewrite.CorrelateIn, aim)
	f.rewriteBy(rewrite.AnyOfArray, c.aim())
	if len(c.groupsBelow(otherSide(d.at, d.from))) == 1 {
		f.rewriteBy(rewrite.KeysFirst, c.aim())
	}
	return f
}

// groupedForAPage finds groups that are all worked out, before or after a join, for rows of which a LIMIT keeps few.
func groupedForAPage(c *scanCase) *Finding {
	at := slices.IndexFunc(c.discardsLater, func(d discard) bool { return d.kind == atLimit && d.fence != nil && d.joins != nil })
	if at < 0 || c.read() < leastRows || groupedTooEarly(c) != nil {
		return nil
	}
	d := c.discardsLater[at]
	f := c.shapeFinding("All of "+c.tableName()+" is grouped before LIMIT keeps a few rows", d.fence, d.out*blocksASearch+c.rows*d.kept())
	if f != nil {
		f.Message = fmt.Sprintf("%s of %s are grouped, which takes %s, and LIMIT keeps %s. Apply the LIMIT first, so that only the groups that it keeps are computed.",
			units.Plural(c.read(), "row"), c.name(), c.cost(&f.Stake), units.Plural(d.out, "row"))
		f.rewriteBy(rewrite.Lateral, c.aim())
		f.rewriteBy(rewrite.PageOfKeys, c.aim())
	}
	return f
}

// testsKeysOf reports whether a join above a grouping tests a column that it groups by, as far as the plan shows.
func testsKeysOf(c *scanCase, d discard) bool {
	isKey := func(e *sqltree.Expr) bool { return !e.Has(sqltree.Call) }
	if inputs := d.fence.Inputs(); d.fence.Type == "Unique" && len(inputs) == 1 {
		// DISTINCT ON hands on other columns too, and sorts by its own first. A subquery's scan may give them other names.
		sorted, _ := c.keys(inputs[0], "Sort Key")
		if sorted != nil && sorted[0].Kind == sqltree.Column && d.fence.Parent.Type != "Subquery Scan" {
			isKey = func(e *sqltree.Expr) bool {
				return e.HasFunc(func(part *sqltree.Expr) bool { return part.Is(sqltree.Column, sorted[0].Name) })
			}
		}
	}
	conditions := c.joinConditions(d.at)
	groups, _ := c.keys(d.fence, "Group Key")
	isGrouped := func(e *sqltree.Expr) bool { return isAmong(e, groups) }
	return conditions == nil || slices.ContainsFunc(conditions, func(condition sqltree.SortKey) bool {
		return slices.ContainsFunc(condition.Terms(), func(term *sqltree.Expr) bool { return isKey(term) || slices.ContainsFunc(term.Args, isGrouped) })
	})
}
