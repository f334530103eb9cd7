package advice

import (
	"fmt"

	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/units"
)

var heapFetchesRule = &Rule{
	Name: "heap-fetches", Topic: resources, checkScan: unsetVisibility,
	When: "An index-only scan reads the table for 30% of its rows, or is not chosen because less than half of the pages are all-visible",
	Fix:  "`VACUUM`",
}

// unsetVisibility finds a scan that an index could answer alone, if VACUUM had marked the table's pages all-visible.
func unsetVisibility(c *scanCase) *Finding {
	var fetches float64
	for _, n := range c.scans {
		fetches += n.HeapFetches().Value
	}
	if fetches < leastDead && !c.isInCatalog() {
		return nil
	}
	f := c.finding("The visibility map of " + c.tableName() + " is out of date")
	f.Fix, f.blocksLeft = maintain("VACUUM", c.tables()...), descentBlocks*c.starts+c.read()/entriesAPage
	why := "An index-only scan can skip only the table pages that VACUUM has marked all-visible."
	if c.isSince19() {
		why = "An index-only scan can skip only the table pages that are marked all-visible. A query that reads the table also marks some pages, so the next run may need fewer heap fetches. Only VACUUM checks all the pages."
	}
	many := fetches >= max(leastDead, leastFetchRate*c.read())
	mostlyLive := fetches <= deadFactor*(c.read()+c.margin)
	saves := !c.Plan.HasBuffers || c.blocks >= newIndexGain*f.blocksLeft
	if many && mostlyLive && saves {
		f.Message = fmt.Sprintf("The index-only scan of %s has to check %s in the table, which takes %s. %s",
			c.name(), units.Plural(fetches, "row"), c.cost(&c.work), why)
		return f
	}
	if !c.isInCatalog() || c.table.AllVisibleShare() >= leastAllVisible || c.costliest.Type == "Index Only Scan" {
		return nil
	}
	vacuumed, table, leaf := *c.needs, *c.table, *c.table.Leaf
	leaf.AllVisible = int64(indexing.Pages(&leaf))
	table.Leaf, vacuumed.Table = &leaf, &table
	d := vacuumed.BestExisting()
	if d == nil || !d.Covers || d.Blocks*leastGain > c.blocks {
		return nil
	}
	f.blocksLeft = d.Blocks
	f.Message = fmt.Sprintf("%s contains every column that is read, but the scan of %s reads the table, and takes %s. %s "+
		"Only %s of the pages are marked now.", d.Existing.Root, c.name(), c.cost(&c.work), why, units.Percent(c.table.AllVisibleShare()))
	return f
}
