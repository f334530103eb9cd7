package advice

import (
	"fmt"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/units"
)

var deadEntriesRule = &Rule{
	Name: "dead-entries", Topic: resources, checkScan: deadEntries,
	When: "An index returns 3 entries for each live row, or the scan reads far more index pages than the matching rows need",
	Fix:  "`VACUUM (ANALYZE)`",
}

// deadEntries finds an index scan that passes over entries of rows that are gone.
func deadEntries(c *scanCase) *Finding {
	if !c.Plan.Analyzed || c.costliest.Indexes() == nil {
		return nil
	}
	var entries float64
	for _, n := range c.scans {
		entries += n.HeapFetches().Value
		if !flow.MayStopEarly(n) || n.Actual.Rows == 0 {
			entries += bitmapEntries(n) * n.Actual.Loops
		}
	}
	live := c.read() + c.margin
	f := c.finding("The scan of " + c.tableName() + " reads dead rows")
	f.Fix, f.blocksLeft = maintain("VACUUM (ANALYZE)", c.tables()...), live+descentBlocks*c.starts
	t := c.table.Leaf
	countsDead := t != nil && !c.Server.Standby
	switch {
	case entries >= leastDead && entries > deadFactor*live && c.costliest.Fields.Number("Lossy Heap Blocks").Value == 0:
		f.Message = fmt.Sprintf("The index returns %s for %s, but only %s of them point to a live row. That takes %s.",
			units.Plural(entries, "entry", "entries"), c.name(), units.Count(c.read()), c.cost(&c.work))
	case !c.overreadsIndex() || lacksLeadingKey(c):
		return nil
	case countsDead && t.DeadRows < leastDead && !t.LastVacuum.IsZero():
		index := t.Index(c.costliest.Indexes()[0])
		if index == nil {
			return nil
		}
		f.Rule, f.Title, f.Fix = bloatRule.Name, index.Root+" is likely bloated", reindex(t, index)
		if c.costliest.Type == "Index Only Scan" {
			f.blocksLeft = descentBlocks*c.starts + live/entriesAPage // Otherwise a second copy of the same index would seem to do better.
		}
		f.Message = overreadSymptom(c) + " The table has few dead rows, so the index's pages are probably nearly empty; pgstatindex would confirm it."
		return f
	default:
		f.Message = fmt.Sprintf("The search of %s takes %s, to find %s. The likely cause is that the index still has many entries for dead rows.",
			c.costliest.Indexes()[0], c.cost(&c.work), units.Plural(c.read(), "row"))
	}
	f.Message = sentences(f.Message, deadCount(c.review, c.table.Leaf), VacuumCaveat(c.table.Leaf))
	return f
}

// deadCount says what the server's counters show. A standby keeps none.
func deadCount(r *review, t *catalog.Table) string {
	if t == nil || r.Server.Standby || t.DeadRows < leastDead {
		return ""
	}
	return fmt.Sprintf("The server counts %s. Last vacuum: %s.", units.Plural(t.DeadRows, "dead row"), units.Moment(t.LastVacuum))
}
