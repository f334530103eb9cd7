package advice

import (
	"fmt"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

// notPruned finds an Append that searches every leaf, though only a few have what it wants.
func notPruned(r *review) []Finding {
	const leastLeaves, leastBarren = 4, 0.75
	var findings []Finding
	for _, g := range r.scans {
		n := g.costliest
		if g.leaf == nil || len(g.scans) < leastLeaves || len(g.scans) < len(g.leaf.Table.Leaves) ||
			g.top.Fields.Number("Subplans Removed").Value > 0 || n.Fields.Text("Filter")+n.Fields.Text("Index Cond")+n.Fields.Text("Recheck Cond") == "" {
			continue
		}
		var wasted plan.Work
		barren := 0
		for _, scan := range g.scans {
			// Over many loops, a few rows round to none.
			if scan.Actual.Rows == 0 && scan.RowsMargin() < 3 {
				work := r.below(scan)
				wasted.Add(&work)
				barren++
			}
		}
		if float64(barren) < leastBarren*float64(len(g.scans)) || !r.matters(&wasted) || r.Plan.HasBuffers && wasted.Buffers.Shared() < leastBlocks {
			continue
		}
		findings = append(findings, Finding{
			Rule: "not-pruned", Title: "Partitions are not pruned", Node: g.top, Stake: wasted,
			Message: fmt.Sprintf("%s are searched, and %s of them give no row. Those take %s. "+
				"A leaf is skipped only when a condition compares the bare partition key with a value: "+
				"add such a condition, or take the function or cast off the key.", g.name(), units.Count(barren), r.cost(&wasted)),
		})
	}
	return findings
}
