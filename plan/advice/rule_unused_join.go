package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
)

var unusedJoinRule = &Rule{
	Name: "unused-join", Topic: queryShape, checkPlan: ifRewriteHelps(unusedJoin),
	When: "A left join only makes copies of rows, which `DISTINCT` or `GROUP BY` then removes",
	Fix:  "The query without that join",
}

// unusedJoin finds a table on the optional side of a join whose rows are later made distinct. The rewrite shows that nothing names it.
func unusedJoin(c *scanCase) *Finding {
	at := slices.IndexFunc(c.discardsLater, func(d discard) bool { return d.kind == asDuplicates })
	if at < 0 || !c.Plan.Analyzed {
		return nil
	}
	d := c.discardsLater[at]
	isOptionalIn := func(join *plan.Node) bool {
		return keptSide(join) >= 0 && join.Inputs()[1-keptSide(join)].Contains(c.top)
	}
	if !slices.ContainsFunc(d.joins, isOptionalIn) {
		return nil
	}
	f := c.finding("The left join to " + c.tableName() + " is not needed")
	f.Stake = cumulativeCost(c, d)
	f.Message = fmt.Sprintf("The query uses no column of %s outside its join conditions. The join only makes copies of rows, which are then removed. That takes %s. Remove the join.",
		c.tableName(), c.cost(&f.Stake))
	f.rewriteBy(rewrite.DropUnusedJoins, c.aim())
	return f
}
