package advice

import (
	"cmp"
	"fmt"
	"math"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

var bloatRule = &Rule{
	Name: "bloat", Topic: resources, checkScan: bloat,
	When: "A full scan reads 3 times as many pages as its rows need, or an index's pages are nearly empty",
	Fix:  "`VACUUM FULL`, which locks the table, or pg_repack; `REINDEX`",
}

// bloat finds a full scan of pages that are mostly empty, or hold dead rows.
func bloat(c *scanCase) *Finding {
	if c.costliest.Type != "Seq Scan" {
		return nil
	}
	var tables []catalog.Name
	var pages, needed, rows, kept float64
	var held *catalog.Table
	for _, n := range c.scans {
		has, needs, live := pageDensity(c, n)
		if has >= leastBlocks && has >= leastGain*needs && !grewByLiveRows(c, n) {
			tables, rows = append(tables, nameOf(n, c.factsOf(n))), rows+live
			pages, needed = pages+has, needed+needs
			if t := c.factsOf(n); t != nil && t.HeldBy != nil {
				held, kept = t, kept+float64(t.DeadRows)*max(1, needs)/max(1, live)
			}
		}
	}
	saved := (pages - needed) * min(c.starts, c.blocks/max(1, pages))
	if tables == nil || 2*saved < c.blocks {
		return nil
	}
	symptom := fmt.Sprintf("The scan of %s reads %s for %s, which takes %s.",
		c.name(), units.Plural(pages, "page"), units.Plural(rows, "live row"), c.cost(&c.work))
	f := c.finding(c.tableName() + " is bloated")
	f.Message, f.blocksLeft = symptom, max(1, c.blocks-saved)
	if held != nil && pages < leastGain*(needed+kept) {
		blameOldSnapshot(c, f, held)
		return f
	}
	leaf := c.table.Leaf
	widthsMayBeStale := leaf != nil && leaf.DeadRows < leastDead && float64(leaf.ChangedRows) > staleShare*rows
	switch {
	case c.table.RowBytes() > 0 && !widthsMayBeStale:
		f.Message += " Those rows would fit in about " + units.Plural(max(1, needed), "page") + ". The rest is dead rows or empty space."
	case c.table.RowBytes() > 0:
		f.Title = c.tableName() + " is likely bloated"
		f.Message += " At the width that the last ANALYZE saw, those rows would fit in about " + units.Plural(max(1, needed), "page") +
			". Many rows have changed since then. If they may be wider now, run ANALYZE first and look again."
	default:
		f.Title = c.tableName() + " is likely bloated"
		f.Message += " Dead rows or empty space are the likely cause; pgstattuple would confirm it."
	}
	online := "pg_repack"
	if c.isSince19() {
		online = "REPACK (CONCURRENTLY)"
	}
	f.Message = sentences(f.Message, deadCount(c.review, c.table.Leaf), "Plain VACUUM does not shrink the file. VACUUM FULL shrinks it, "+
		"but blocks even reads while it runs; on a live table, use "+online+".")
	f.Fix = shrink(tables, c.isSince19())
	return f
}

// grewByLiveRows reports whether a table has doubled since its pages were counted, with writes that left no dead rows.
// Its new rows are then wider than the statistics say.
func grewByLiveRows(c *scanCase, n *plan.Node) bool {
	t := c.factsOf(n)
	if t == nil || c.Server.Standby {
		return false
	}
	onlyInserts := t.ChangedRows > 0 && t.DeadRows == 0
	return onlyInserts && t.Pages > 0 && indexing.Pages(t) >= 2*float64(t.Pages)
}

// pageDensity returns the pages that a full scan reads, those that its rows need, and the rows.
func pageDensity(c *scanCase, n *plan.Node) (pages, needed, rows float64) {
	const rowHeader, pageHeader, fewestAPage = 32, 24, 3
	t := c.factsOf(n)
	starts := max(1, c.counts.Starts(n))
	pages, rows = blocksOf(&n.Self)/starts, (n.Rows().Value+n.RowsRemoved()+n.RowsMargin())/starts
	counted := t != nil && t.EstimatedRows >= 0
	stoppedEarly := counted && flow.MayStopEarly(n) && pages < nearlyWhole*indexing.Pages(t)
	if stoppedEarly || counted && !c.Plan.HasBuffers {
		pages, rows = indexing.Pages(t), max(rows, t.EstimatedRows)
	}
	width := c.table.RowBytes()
	if t != nil && width > 0 {
		room := (indexing.PageBytes - pageHeader) * cmp.Or(c.table.Root.Fillfactor, 100) / 100
		return min(pages, indexing.Pages(t)), rows / max(1, math.Floor(room/(width+rowHeader))), rows
	}
	// A function, or a value that is stored out of line, reads pages of its own.
	readsMore := func(e *sqltree.Expr) bool { return e.Kind == sqltree.Call || e.Kind == sqltree.Subplan }
	if !c.Plan.Analyzed || c.find(n, readsMore, "Filter", "Output") != nil && rows > pages/10 {
		return 0, 0, 0
	}
	return pages, rows / fewestAPage, rows
}
