package advice

import (
	"fmt"

	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/units"
)

var exceptRule = &Rule{
	Name: "except", Topic: queryShape, checkPlan: ifRewriteHelps(comparedWhole),
	When: "`EXCEPT` or `INTERSECT` reads a whole table, to compare it with a few rows",
	Fix:  "Search the table for only those rows",
}

// comparedWhole finds an EXCEPT or an INTERSECT that reads all of a table to compare it with a few rows.
func comparedWhole(c *scanCase) *Finding {
	at := c.top
	for at.Parent != nil && at.Type != "SetOp" && !at.IsSubplan() {
		at = at.Parent
	}
	if at.Type != "SetOp" || c.rows < leastRows {
		return nil
	}
	var others float64
	for _, g := range c.groupsBelow(at) {
		if g != c.scanGroup {
			others += g.rows
		}
	}
	f := c.shapeFinding("All of "+c.tableName()+" is read to be compared with a few rows", at, others*blocksASearch)
	if f != nil {
		f.Message = fmt.Sprintf("%s are read from %s, to be compared with %s. That takes %s. EXCEPT and INTERSECT read both sides in full. Search the large side for only the rows of the small side.",
			units.Plural(c.read(), "row"), c.name(), units.Count(others), c.cost(&f.Stake))
		f.rewriteBy(rewrite.NarrowSecond, c.aim())
	}
	return f
}
