package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

// isRepeated reports whether a whole table is read again for each of many outer rows.
func isRepeated(g *scanGroup) bool {
	const leastLoops = 10
	return g.costliest.Type == "Seq Scan" && g.loops >= leastLoops && g.costliest.Fields.Text("Parallel Aware") != "true"
}

// repeatedScan finds a full scan that a nested loop or a subquery starts over and over.
func repeatedScan(r *review) []Finding {
	const leastRowsALoop = 200
	var findings []Finding
	for _, g := range r.scans {
		read := g.rows + g.removed
		if !isRepeated(g) || read/g.loops < leastRowsALoop || !r.matters(&g.work) {
			continue
		}
		f := Finding{Rule: "repeated-scan", Title: "A full scan is repeated for each outer row", Node: g.costliest, Stake: g.work}
		f.Message = fmt.Sprintf("The scan of %s is started %s times, and reads %s in all. That takes %s.",
			g.name(), units.Count(g.loops), units.Plural(read, "row"), r.cost(&g.work))
		w := r.needsOf(g)
		if join := g.top.Parent; w != nil && join != nil && join.Type == "Nested Loop" && g.top.Relationship == "Inner" {
			// With an index, the join's own condition would move down into the scan.
			joined, err := w.conditions(join, "Join Filter")
			if err != nil {
				w = nil
			} else {
				w.filtered = append(w.filtered, slices.DeleteFunc(joined, func(c sqltext.Condition) bool { return len(c.Reads) == 0 })...)
			}
		}
		if f.Fix = filterFix(g, w); f.Fix != nil {
			f.Message += " With an index, each start becomes a short search."
		}
		findings = append(findings, f)
	}
	return findings
}
