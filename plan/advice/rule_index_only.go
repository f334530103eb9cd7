package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

var indexOnlyRule = &Rule{
	Name: "index-only", Topic: missingIndex, checkScan: couldBeIndexOnly, refinement: true,
	When: "An index scan reads the table only for a few small columns that the index lacks. It is reported from 500 buffers, or from 40 in a query with `LIMIT`",
	Fix:  "The same index, with those columns in `INCLUDE`",
}

// couldBeIndexOnly finds an index scan that goes to the table for a few narrow columns.
func couldBeIndexOnly(c *scanCase) *Finding {
	n := c.costliest
	usesOneIndex := (n.Type == "Index Scan" || n.Type == "Bitmap Heap Scan") && len(n.Indexes()) == 1
	buffersAreOwn := c.Plan.HasBuffers && !c.callsUsersFunction()
	if !usesOneIndex || !buffersAreOwn || c.needs == nil {
		return nil
	}
	// Where the filter discards much, the index is not yet the right one, and only a large scan makes it worth widening.
	if c.discarded() > mostDiscarded || c.removed > c.rows && c.blocks < leastWastedBlocks {
		return nil
	}
	if c.read() < leastRowsASearch*c.searches() || c.blocks < leastBlocksARow*c.read() || c.share(&c.work) < largeShare {
		return nil
	}
	// A quick query is left alone, unless it is a page of this one table, or pays for every partition to fill one.
	limited := slices.ContainsFunc(c.Plan.Nodes, func(above *plan.Node) bool { return above.Type == "Limit" && above.Contains(n) })
	paged := limited && (len(c.scans) > 1 || n.Parent == c.Plan.Root)
	if c.blocks < leastIndexOnlyBlocks && !paged {
		return nil
	}
	// A few dozen buffers matter only where they are most of the query.
	if c.blocks < 2*leastBlocks && c.share(&c.work) < 2*largeShare {
		return nil
	}
	needs := requirementsAsRead(c)
	d := needs.Covering(n.Indexes()[0])
	if existing := needs.BestExisting(); d == nil || existing != nil && existing.Covers {
		return nil
	}
	include, them := d.Indexes[0].Include, "them"
	if len(include) == 1 {
		them = "it"
	}
	f := c.finding("The scan of " + c.tableName() + " could be index-only")
	f.Message = fmt.Sprintf("The index finds %s of %s, and each is then fetched from the table only to read %s. That takes %s.",
		units.Plural(c.read(), "row"), c.name(), units.List(include, 5), c.cost(&c.work))
	f.indexAdvice = "An index that includes " + them + " avoids reading the table, as long as VACUUM keeps the table's pages all-visible."
	f.Fix, f.blocksLeft = &Fix{Indexes: c.onEachChild(d.Indexes)}, d.Blocks
	return f
}
