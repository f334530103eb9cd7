package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

var lossyBitmapRule = &Rule{
	Name: "lossy-bitmap", Topic: resources, checkPlan: lossyBitmap,
	When: "A bitmap scan has at least 100 lossy pages. Its recheck discards at least 1,000 rows, and more rows than it keeps. Scans of a BRIN index are not reported",
	Fix:  "`work_mem`",
}

// lossyBitmap finds a bitmap that outgrew work_mem, and so remembered pages instead of rows.
func lossyBitmap(r *review) []Finding {
	const bytesAPage = 128
	var findings []Finding
	for _, g := range r.costly {
		if g.rechecked < max(leastRows, g.rows) || !r.matters(&g.work) {
			continue
		}
		var lossy, largest float64
		for _, n := range g.scans {
			if blocks := n.Fields.Number("Lossy Heap Blocks").Value; blocks > 0 && !alwaysLossy(r, n) {
				pages := (blocks + n.Fields.Number("Exact Heap Blocks").Value) / max(1, n.Actual.Loops)
				if n.IsParallelAware() {
					pages *= n.Actual.Loops * n.Actual.Loops // the count is one process's, of a bitmap that they share
				}
				lossy, largest = lossy+blocks, max(largest, pages)
			}
		}
		if lossy < leastBlocks {
			continue
		}
		advice, fix := moreMemory(largest*bytesAPage, largest*bytesAPage)
		findings = append(findings, Finding{
			Title: "A bitmap is lossy", Node: g.costliest, Table: g.tableName(), Stake: g.work, Fix: fix,
			Message: fmt.Sprintf("The bitmap for %s does not fit in work_mem, so for %s it records only the page, and not which rows match. "+
				"%s are then checked and discarded, and the scan takes %s. %s",
				g.name(), units.Plural(lossy, "page"), units.Plural(g.rechecked, "row"), r.cost(&g.work), advice),
		})
	}
	return findings
}

// alwaysLossy reports whether the bitmap may come from a BRIN index, which knows only pages.
func alwaysLossy(r *review, n *plan.Node) bool {
	return slices.ContainsFunc(n.Indexes(), func(name string) bool {
		if index := r.factsOf(n).Index(name); index != nil {
			return index.Method == "brin"
		}
		return n.Fields.Number("Exact Heap Blocks").Value == 0
	})
}
