package report

import (
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/units"
)

func (d *details) table(a *analysis.Analysis, n *plan.Node) {
	if leaf := a.Partitions.LeafOf(n); leaf != nil {
		d.heading("Partition")
		source := "from the catalog"
		if leaf.Table.Inferred {
			source = "inferred from names"
		}
		d.add("Table", leaf.Table.Name, source)
		if leaf.Factor > 0 {
			d.add("Against the others", units.Ratio(leaf.Factor), "its "+leaf.Table.Measure.String()+", divided by the median of the other partitions")
		}
	}
	if table := a.Catalog[catalog.NameOf(n)]; table != nil {
		d.catalog(table)
	}
}

func (d *details) catalog(t *catalog.Table) {
	d.heading("Catalog")
	d.add("Parent", t.Parent, "")
	d.add("Bounds", t.Bounds, "")
	d.add("Size", units.Bytes(t.Bytes), "without indexes")
	if t.EstimatedRows >= 0 {
		d.add("Planner's rows", units.Count(t.EstimatedRows), "at the last VACUUM or ANALYZE")
	}
	// A standby keeps no counts, and a crash loses them.
	if t.LiveRows+t.DeadRows > 0 || t.EstimatedRows <= 0 {
		d.add("Dead rows", units.Count(t.DeadRows), "as the server's statistics count them")
	}
	if t.Pages > 0 {
		d.add("All-visible", units.Percent(min(1, float64(t.AllVisible)/float64(t.Pages))), "pages that need no heap fetch")
	}
	d.add("Last vacuum", units.Moment(t.LastVacuum), "")
	d.add("Last analyze", units.Moment(t.LastAnalyze), "")
	for _, index := range t.Indexes {
		definition := index.Root + " " + index.Definition()
		if !index.Valid {
			definition += " INVALID"
		}
		d.add("Index", definition, "")
	}
}
