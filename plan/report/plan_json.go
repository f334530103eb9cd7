package report

import (
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/partition"
)

// PlanJSON writes the members of a plan's object.
func PlanJSON(o doc.Object, a *analysis.Analysis) {
	p := a.Plan
	o.Figure("planning_ms", p.PlanningMS())
	o.Figure("execution_ms", p.ExecutionMS())
	o.Text("ranked_by", p.Measure().String())
	doc.List(o, "nodes", p.Nodes, func(o doc.Object, n *plan.Node) { nodeJSON(o, p, n) })
	PartitionsJSON(o, a)
	doc.List(o, "outside", p.Overheads(), func(o doc.Object, overhead plan.Overhead) {
		o.Text("kind", overhead.Kind)
		o.Text("name", overhead.Name)
		o.Figure("ms", plan.Known(overhead.MS))
		o.Bool("inside", overhead.Inside)
	})
	insideJSON(o, p)
	findingsJSON(o, a)
	o.Texts("warnings", p.Warnings)
	o.Fields("fields", p.Fields)
}

func nodeJSON(o doc.Object, p *plan.Plan, n *plan.Node) {
	var parent plan.Figure
	if n.Parent != nil {
		parent = plan.Known(float64(n.Parent.ID))
	}
	o.Int("id", int64(n.ID))
	o.Figure("parent", parent)
	o.Text("type", n.Type)
	o.Text("title", n.Title())
	o.Text("relation", n.Relation)
	o.Text("index", n.Index)
	o.Figure("loops", n.Loops())
	o.Figure("heap_fetches", n.HeapFetches())
	o.Figure("heap_blocks", n.HeapBlocks())
	o.Figure("rows", n.Rows())
	o.Figure("rows_per_loop", plan.Figure{Value: n.Actual.Rows, Known: n.Actual.Known})
	o.Figure("estimated_rows", plan.Figure{Value: n.Estimate.Rows, Known: n.Estimate.Known})
	o.Bool("rows_approximate", n.RowsMargin() > 0)
	o.Figure("total_ms", n.TotalMS())
	o.Figure("self_ms", p.Time(n.Self.MS))
	o.Figure("self_summed_ms", p.Time(n.Self.SummedMS))
	o.Bool("self_apportioned", n.Apportioned)
	o.Figure("self_cost", plan.Figure{Value: n.Self.Cost, Known: p.HasCosts})
	o.Figure("shared_blocks", p.Blocks(&n.Buffers))
	o.Figure("self_shared_blocks", p.Blocks(&n.Self.Buffers))
	o.Fields("fields", n.Fields)
}

// PartitionsJSON adds the "partitions" member.
func PartitionsJSON(o doc.Object, a *analysis.Analysis) {
	p := a.Plan
	doc.List(o, "partitions", a.Partitions.Leaves, func(o doc.Object, leaf *partition.Leaf) {
		o.Text("relation", leaf.Relation)
		o.Text("schema", leaf.Schema)
		o.Text("label", leaf.Label)
		o.Text("table", leaf.Table.Name)
		o.Bool("inferred", leaf.Table.Inferred)
		o.Figure("loops", leaf.Loops)
		o.Figure("rows", leaf.Rows)
		o.Figure("self_ms", p.Time(leaf.Work.MS))
		o.Figure("shared_blocks", p.Blocks(&leaf.Work.Buffers))
		o.Figure("heap_blocks", leaf.HeapBlocks)
		o.Figure("heap_fetches", leaf.HeapFetches)
		o.Bool("hot", leaf.Hot)
		o.Bool("large", leaf.Large)
		cause, known := a.Causes[leaf]
		o.Text("cause", cause.Name)
		o.Flag("cause_confirmed", cause.Confirmed, known)
	})
}
