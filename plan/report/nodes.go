package report

import (
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
)

// Nodes returns every node of a plan as a flat table, for a spreadsheet.
func Nodes(a *analysis.Analysis) *Table {
	p := a.Plan
	table := &Table{Columns: Columns(">id", ">parent", "node", "relation", "index", ">loops", ">rows", ">estimated rows per loop",
		">heap fetches", ">heap blocks", ">total ms", ">self ms", ">buffers", ">self buffers")}
	for _, n := range p.Nodes {
		var parent plan.Figure
		if n.Parent != nil {
			parent = plan.Known(float64(n.Parent.ID))
		}
		table.Add(Count(plan.Known(float64(n.ID))), Count(parent), Text(n.Title()), Text(n.Relation), Text(n.Index),
			Count(n.Loops()), Count(n.Rows()), Count(plan.Figure{Value: n.Estimate.Rows, Known: n.Estimate.Known}),
			Count(n.HeapFetches()), Count(n.HeapBlocks()), Duration(n.TotalMS()), Duration(p.Time(n.Self.MS)),
			Count(p.Blocks(&n.Buffers)), Count(p.Blocks(&n.Self.Buffers)))
	}
	return table
}
