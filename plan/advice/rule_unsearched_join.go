package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/units"
)

var unsearchedJoinRule = &Rule{
	Name: "unsearched-join", Topic: queryShape, checkPlan: ifRewriteHelps(readWholeForAJoin), blamesPlanner: true,
	When: "A whole table is read to join a few rows, although it has an index for the join",
	Fix:  "Repeat the other table's range or `IN` condition on this table, or force index lookups with `LATERAL` or `= ANY (ARRAY(...))`",
}

// readWholeForAJoin finds a join that needs few rows of a table, which the planner did not foresee.
func readWholeForAJoin(c *scanCase) *Finding {
	if len(c.discardsLater) == 0 || !c.Plan.Analyzed || c.read() < leastRows {
		return nil
	}
	d := c.discardsLater[0]
	joinUsesFew := d.kind == inJoin && d.fence == nil && d.kept() <= fewKept
	if !joinUsesFew || c.isSearchedByJoin() || c.blocks < leastBlocks {
		return nil
	}
	// A rewrite of a costly grouping on the other side also shows the planner how few its rows are.
	groupsMany := func(g *scanGroup) bool { return g.blocks*newIndexGain >= c.blocks && groupDiscardOf(c.caseOf(g)) >= 0 }
	if !mayBeSearchedFor(c, d.at) || slices.ContainsFunc(c.groupsBelow(otherSide(d.at, d.from)), groupsMany) {
		return nil
	}
	aim := c.aim()
	aim.Joined, aim.From = joinedRows(c, d)
	// A search fetches the rows that the scan's filter and the join's other conditions then discard too.
	fetched := d.out
	if d.at.Type != "Nested Loop" {
		fetched += d.at.RowsRemoved()
	}
	aim.Kept = fetched * c.read() / max(1, c.rows)
	aim.Searches = c.blocks / (leastGain * blocksASearch * float64(len(c.scans)))
	f := c.finding("All of " + c.tableName() + " is read to be joined to a few rows")
	f.Stake = cumulativeCost(c, d)
	aim.Doubtful = !c.dominates(&f.Stake)
	f.Message = fmt.Sprintf("%s are read from %s, which takes %s, but %s uses only %s of them. "+
		"The planner does not use the index, because it overestimates the number of lookups, or the rows that each lookup returns. "+
		"The planner also does not copy a range or IN condition from one side of a join to the other.",
		units.Plural(c.read(), "row"), c.name(), c.cost(&c.work), d.at.Title(), units.Count(d.out))
	for _, kind := range []rewrite.Kind{rewrite.RepeatAcrossJoin, rewrite.AnyOfArray, rewrite.Lookups, rewrite.LookupsForExists} {
		f.rewriteBy(kind, aim)
	}
	return f
}

// mayBeSearchedFor reports whether a table has statistics, and partitions or an index with a column that a join tests.
// Otherwise ANALYZE or an index is the fix.
func mayBeSearchedFor(c *scanCase, join *plan.Node) bool {
	t := c.table.Leaf
	if t == nil || t.Unanalyzed {
		return false
	}
	return c.table.Partitioned || slices.ContainsFunc(t.Indexes, func(index catalog.Index) bool {
		return slices.ContainsFunc(index.Keys, func(key catalog.Key) bool { return joinsBy(c, join, key.Expression) })
	})
}
