package advice

import (
	"fmt"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/units"
)

var lateHavingRule = &Rule{
	Name: "late-having", Topic: queryShape, checkNode: lateHaving,
	When: "`HAVING` keeps a tenth of the groups or fewer, with a test that could be in `WHERE`",
	Fix:  "The test in `WHERE`",
}

// lateHaving finds groups that are made only for HAVING to discard them. That is a fault only if a rewrite can spare them.
func lateHaving(r *review, n *plan.Node) *Finding {
	if n.Type != "Aggregate" && n.Type != "Group" {
		return nil
	}
	groups, kept := r.groupsBelow(n), n.Rows().Value
	if groups == nil || n.RowsRemoved() == 0 || kept > fewKept*(kept+n.RowsRemoved()) {
		return nil
	}
	g := costliestOf(groups)
	f := Finding{Title: "HAVING discards most groups of " + g.tableName(), Node: n, Table: g.tableName(), Stake: r.below(n), needsRewrite: true}
	if g.read() < leastRows {
		return nil
	}
	f.Message = fmt.Sprintf("%s of %s are grouped, which takes %s, and HAVING keeps %s of %s. Test the rows in WHERE, before they are grouped.",
		units.Plural(g.read(), "row"), g.name(), r.cost(&f.Stake), units.Count(kept), units.Plural(kept+n.RowsRemoved(), "group"))
	f.rewriteBy(rewrite.BeforeGrouping, r.aimAt(g, ""))
	return &f
}
