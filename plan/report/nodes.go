package report

import (
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/doc"
)

// Nodes returns every node of a plan as a flat table, for a spreadsheet.
func Nodes(a *analysis.Analysis) *doc.Table {
	p := a.Plan
	table := &doc.Table{Columns: doc.Columns(">id", ">parent", "node", "relation", "index", ">loops", ">rows", ">estimated rows per loop",
		">heap fetches", ">heap blocks", ">total ms", ">self ms", ">buffers", ">self buffers")}
	for _, n := range p.Nodes {
		var parent plan.Figure
		if n.Parent != nil {
			parent = plan.Known(float64(n.Parent.ID))
		}
		table.Add(doc.Count(plan.Known(float64(n.ID))), doc.Count(parent), doc.Text(n.Title()), doc.Text(n.Relation), doc.Text(n.Index),
			doc.Count(n.Loops()), doc.Count(n.Rows()), doc.Count(plan.Figure{Value: n.Estimate.Rows, Known: n.Estimate.Known}),
			doc.Count(n.HeapFetches()), doc.Count(n.HeapBlocks()), doc.Duration(n.TotalMS()), doc.Duration(p.Time(n.Self.MS)),
			doc.Count(p.Blocks(&n.Buffers)), doc.Count(p.Blocks(&n.Self.Buffers)))
	}
	return table
}
