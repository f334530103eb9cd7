package advice

import (
	"cmp"
	"fmt"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

// leastDead is the fewest dead rows that can be to blame.
const leastDead = 100

// entriesAPage is about what a page of a B-tree holds.
const entriesAPage = 200

// bloat finds a full scan of pages that are mostly empty, or hold dead rows.
func bloat(c *scanCase) *Finding {
	if c.costliest.Type != "Seq Scan" {
		return nil
	}
	var tables []catalog.Name
	var pages, needed, rows, kept float64
	var held *catalog.Table
	for _, n := range c.scanGroup.scans {
		has, needs, live := c.density(n)
		if has >= leastBlocks && has >= leastGain*needs {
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
	if held != nil && pages < leastGain*(needed+kept) {
		f := c.heldRows(held, symptom)
		f.left = max(1, c.blocks-saved)
		return f
	}
	f := c.finding("bloat", c.tableName()+" is bloated")
	f.Message = symptom
	if c.table.RowBytes() > 0 {
		f.Message += " They would fit in about " + units.Count(max(1, needed)) + ". The rest is dead rows or empty space."
	} else {
		f.Title = c.tableName() + " is likely bloated"
		f.Message += " Dead rows or empty space are the likely cause; pgstattuple would confirm it."
	}
	f.Message = sentences(f.Message, c.deadCount(c.table.Leaf), "Plain VACUUM leaves the file as large. VACUUM FULL shrinks it, "+
		"but blocks even reads while it runs; on a live table, use pg_repack.")
	f.Fix, f.left = shrink(tables...), max(1, c.blocks-saved)
	return f
}

// density returns the pages that a full scan reads, those that its rows need, and the rows.
func (c *scanCase) density(n *plan.Node) (pages, needed, rows float64) {
	const rowHeader, pageHeader, fewestAPage = 32, 24, 3
	t := c.factsOf(n)
	starts := max(1, c.counts.Starts(n))
	pages, rows = blocksOf(&n.Self)/starts, (n.Rows().Value+n.RowsRemoved()+n.RowsMargin())/starts
	if t != nil && t.EstimatedRows >= 0 && (!c.Plan.HasBuffers || flow.MayStopEarly(n) && pages < 0.9*indexing.Pages(t)) {
		pages, rows = indexing.Pages(t), max(rows, t.EstimatedRows)
	}
	width := c.table.RowBytes()
	if t != nil && width > 0 {
		room := (indexing.PageBytes - pageHeader) * cmp.Or(c.table.Root.Fillfactor, 100) / 100
		return min(pages, indexing.Pages(t)), rows / max(1, float64(int(room/(width+rowHeader)))), rows
	}
	// A function, or a value that is stored out of line, reads pages of its own.
	readsMore := func(e *sqltree.Expr) bool { return e.Kind == sqltree.Call || e.Kind == sqltree.Subplan }
	if !c.Plan.Analyzed || c.find(n, readsMore, "Filter", "Output") != nil && rows > pages/10 {
		return 0, 0, 0
	}
	return pages, rows / fewestAPage, rows
}

// deadCount says what the server's counters show. A standby keeps none.
func (r *review) deadCount(t *catalog.Table) string {
	if t == nil || r.Server.Standby || t.DeadRows < leastDead {
		return ""
	}
	return fmt.Sprintf("The server counts %s. Last vacuum: %s.", units.Plural(t.DeadRows, "dead row"), units.Moment(t.LastVacuum))
}

// deadEntries finds an index scan that passes over entries of rows that are gone.
func deadEntries(c *scanCase) *Finding {
	if !c.Plan.Analyzed || c.costliest.Indexes() == nil {
		return nil
	}
	var entries float64
	for _, n := range c.scanGroup.scans {
		entries += n.HeapFetches().Value
		if !flow.MayStopEarly(n) || n.Actual.Rows == 0 {
			entries += bitmapEntries(n) * n.Actual.Loops
		}
	}
	live := c.read() + c.margin
	f := c.finding("dead-entries", "The scan of "+c.tableName()+" reads dead rows")
	f.Fix, f.left = maintain("VACUUM (ANALYZE)", c.tables()...), live+3*c.starts
	switch t := c.table.Leaf; {
	case entries >= leastDead && entries > 3*live && c.costliest.Fields.Number("Lossy Heap Blocks").Value == 0:
		f.Message = fmt.Sprintf("The index gives %s of %s, and %s of them lead to a live row. That takes %s.",
			units.Plural(entries, "entry", "entries"), c.name(), units.Count(c.read()), c.cost(&c.work))
	case !c.overreadsIndex() || c.entersLate():
		return nil
	case t != nil && !c.Server.Standby && t.DeadRows < leastDead && !t.LastVacuum.IsZero():
		index := t.Index(c.costliest.Indexes()[0])
		if index == nil {
			return nil
		}
		f.Rule, f.Title, f.Fix = "bloat", index.Root+" is likely bloated", reindex(t, index)
		if c.costliest.Type == "Index Only Scan" {
			f.left = 3*c.starts + live/entriesAPage // or a second copy of the same index would seem to do better
		}
		f.Message = c.overreadSymptom() + " The table has few dead rows, so the index's pages are likely near empty; pgstatindex would confirm it."
		return f
	default:
		f.Message = fmt.Sprintf("The search of %s takes %s, to find %s. Entries of dead rows are the likely cause.",
			c.costliest.Indexes()[0], c.cost(&c.work), units.Plural(c.read(), "row"))
	}
	f.Message = sentences(f.Message, c.deadCount(c.table.Leaf), VacuumCaveat(c.table.Leaf))
	return f
}

// tables returns those that the scans read.
func (c *scanCase) tables() []catalog.Name {
	const mostNamed = 12
	if scans := c.scanGroup.scans; len(scans) <= mostNamed {
		names := make([]catalog.Name, len(scans))
		for i, n := range scans {
			names[i] = nameOf(n, c.factsOf(n))
		}
		return names
	}
	return []catalog.Name{c.table.Name}
}

// unsetVisibility finds a scan that an index could answer alone, if VACUUM had marked the table's pages all-visible.
func unsetVisibility(c *scanCase) *Finding {
	const leastRate = 0.3
	var fetches float64
	for _, n := range c.scanGroup.scans {
		fetches += n.HeapFetches().Value
	}
	f := c.finding("heap-fetches", "The visibility map of "+c.tableName()+" is out of date")
	f.Fix, f.left = maintain("VACUUM", c.tables()...), 3*c.starts+c.read()/entriesAPage
	const why = "It skips only the pages that VACUUM has marked all-visible."
	if fetches >= leastDead && fetches >= leastRate*c.read() && fetches <= 3*(c.read()+c.margin) && (!c.Plan.HasBuffers || c.blocks >= 2*f.left) {
		f.Message = fmt.Sprintf("The index-only scan of %s has to check %s in the table, which takes %s. %s",
			c.name(), units.Plural(fetches, "row"), c.cost(&c.work), why)
		return f
	}
	if c.needs == nil || c.table.Root == nil || c.table.AllVisibleShare() >= 0.5 || c.costliest.Type == "Index Only Scan" {
		return nil
	}
	vacuumed, table, leaf := *c.needs, *c.table, *c.table.Leaf
	leaf.AllVisible = int64(indexing.Pages(&leaf))
	table.Leaf, vacuumed.Table = &leaf, &table
	d := vacuumed.BestExisting()
	if d == nil || !d.Covers || d.Blocks*leastGain > c.blocks {
		return nil
	}
	f.left = d.Blocks
	f.Message = fmt.Sprintf("%s holds every column that is read, yet the scan of %s takes %s. An index-only scan would gain nothing now. %s "+
		"That is %s of them.", d.Existing.Root, c.name(), c.cost(&c.work), why, units.Percent(c.table.AllVisibleShare()))
	return f
}

// outOfLineValues finds a full scan that reads far more than its table holds, with no function to blame.
func outOfLineValues(c *scanCase) *Finding {
	if c.costliest.Type != "Seq Scan" || c.needs == nil || c.table.Root == nil || !c.Plan.HasBuffers || c.filtered == nil ||
		c.blocks < 2*leastGain*c.needs.Pages*c.needs.Searches || c.callsUsersFunction() {
		return nil
	}
	f := c.finding("wasted-work", "The filter on "+c.tableName()+" reads large values")
	f.Message = fmt.Sprintf("%s has %s, yet its scan takes %s. The likely cause is that %s has to fetch values that are stored out of line. "+
		"Keep what is tested in a small column of its own.", c.name(), units.Plural(c.needs.Pages, "page"), c.cost(&c.work), c.quoteTerms(c.filtered))
	f.unexplained = c.top
	return f
}
