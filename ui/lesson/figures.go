package lesson

import (
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/measure"
)

// figures holds what a lesson has measured, under names such as "cold.read" and "cold.node.loops".
type figures map[string]plan.Figure

func (f figures) set(prefix string, values map[string]float64) {
	for name, value := range values {
		f[prefix+"."+name] = plan.Known(value)
	}
}

func (f figures) addRun(name string, run *engine.Run, n *plan.Node) {
	work := measure.Counts(run.Plan)
	f.set(name, map[string]float64{
		"ms": run.Plan.ExecutionMS().Value, "buffers": work.Blocks.Value, "read": work.ReadBlocks.Value, "rows": run.Plan.Root.Rows().Value,
		"rows_read": work.RowsRead.Value, "heap_fetches": work.HeapFetches.Value, "hot": float64(len(run.Partitions.Hot)),
	})
	if n == nil {
		return
	}
	f.set(name+".node", map[string]float64{
		"loops": n.Actual.Loops, "rows": n.Rows().Value, "rows_read": n.Rows().Value + n.RowsRemoved(), "buffers": float64(n.Buffers.Shared()),
		"loop_ms": n.Actual.TotalMS, "total_ms": n.TotalMS().Value, "self_ms": n.Self.MS, "self_buffers": float64(n.Self.Buffers.Shared()),
		"expected": n.Estimate.Rows * n.Actual.Loops, "temp_written": float64(n.Buffers[plan.TempWritten]),
	})
	f[name+".node.heap_fetches"] = n.HeapFetches()
	if n.IsScan() {
		scored := scoreOf("", run, n)
		// The lessons of earlier releases call the visits heap_fetches.
		f.set(name+".table", map[string]float64{"rows_read": scored.rowsRead, "heap_visits": scored.heapVisits, "heap_fetches": scored.heapVisits})
	}
	leaf := run.Partitions.LeafOf(n)
	if leaf != nil {
		f.set(name+".leaf", map[string]float64{
			"loops": leaf.Loops.Value, "buffers": float64(leaf.Work.Buffers.Shared()), "factor": leaf.Factor, "hot": truth(leaf.Hot),
		})
	}
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// findNode returns the node that a lesson names: by a partition's label, or as the tree shows it,
// with " inside a loop" for one that is started more than once. Of several it takes the one with the most buffers.
func findNode(run *engine.Run, name string) *plan.Node {
	name, looped := strings.CutSuffix(name, " inside a loop")
	var found *plan.Node
	for _, n := range run.Plan.Nodes {
		named := report.NodeName(run.Analysis, n) == name || n.IsScan() && run.Target(n) == name
		matches := named && (!looped || n.Actual.Loops > 1)
		if matches && (found == nil || subtreeBuffers(run, n) > subtreeBuffers(run, found)) {
			found = n
		}
	}
	return found
}

// subtreeBuffers returns the buffers of a node and those printed below it.
func subtreeBuffers(run *engine.Run, n *plan.Node) (blocks int64) {
	first, end := n.Subtree()
	for _, below := range run.Plan.Nodes[first:end] {
		blocks += below.Self.Buffers.Shared()
	}
	return blocks
}
