package advice

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

var orConditionRule = &Rule{
	Name: "or-condition", Topic: unusedIndex, checkScan: orAcrossTables,
	When: "One branch of an `OR` is on another table, is a subquery, or cannot use an index",
	Fix:  "`UNION`",
}

// orAcrossTables finds an OR whose arms test different tables, so that it can be checked only after the join.
func orAcrossTables(c *scanCase) *Finding {
	isOwn := func(alias string) bool { return slices.Contains(c.aliases(), alias) }
	leavesOut := func(arm *sqltree.Expr) bool { return !slices.ContainsFunc(arm.Aliases(), isOwn) }
	// If every arm tests this table, the planner draws a filter for it from them.
	searchable := func(arm *sqltree.Expr) bool {
		return slices.ContainsFunc(c.table.Terms(arm), func(term *indexing.Term) bool {
			return term.Test != indexing.Unsearchable && term.Test != indexing.IsNull
		})
	}
	spansTables := func(e *sqltree.Expr) bool {
		return e.Kind == sqltree.Or && slices.ContainsFunc(e.Args, searchable) && slices.ContainsFunc(e.Args, leavesOut)
	}
	for _, d := range c.discardsLater {
		if d.kind != inJoin || d.fence != nil || d.in < leastRows {
			continue
		}
		either, out := c.find(d.at, spansTables, "Join Filter", "Filter"), c.counts.Rows(d.at)
		if either == nil && d.at.Type == "Nested Loop" {
			either = c.find(otherSide(d.at, d.from), spansTables, "Filter") // a search by the join's key checks the rest of it too
		}
		if either == nil || out > fewKept*d.in {
			continue
		}
		f := c.shapeFinding("An OR across tables prevents the use of indexes on "+c.tableName(), d.at, (out+1)*2*blocksASearch)
		if f != nil {
			f.Message = fmt.Sprintf("%s tests more than one table, so it can be checked only after they are read and joined. That takes %s, to keep %s. "+
				"Write each branch as its own query, and combine them with UNION ALL. In each query, exclude the rows of the earlier ones.",
				c.quote(cmp.Or(d.at.Fields.Text("Join Filter"), d.at.Fields.Text("Filter"), either.SQL)), c.cost(&f.Stake), units.Plural(out, "row"))
			aim := c.aim()
			aim.Kept = out
			f.rewriteBy(rewrite.Union, aim)
		}
		return f
	}
	return nil
}
