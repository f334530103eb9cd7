package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

// filterDiscards finds scans that read many rows only to throw them away.
func filterDiscards(r *review) []Finding {
	const leastDiscarded, leastRows = 0.9, 1000
	var findings []Finding
	for _, g := range r.scans {
		discarded := g.removed / max(1, g.removed+g.rows)
		if discarded < leastDiscarded || g.removed < leastRows || !r.matters(&g.work) || g.costliest.Fields.Text("Filter") == "" || isRepeated(g) {
			continue
		}
		w := r.needsOf(g)
		if w != nil && len(unanchoredPatterns(w)) > 0 {
			continue // that has a rule of its own
		}
		f := Finding{Rule: "filter-discards", Title: "A filter discards most rows", Node: g.costliest, Stake: g.work}
		f.Message = fmt.Sprintf("%s are read from %s, and the filter discards %s of them. That takes %s.",
			units.Plural(g.removed+g.rows, "row"), g.name(), units.Percent(discarded), r.cost(&g.work))
		if f.Fix = filterFix(g, w); f.Fix != nil {
			f.Message += " An index on the filter's columns finds the rest directly."
		}
		findings = append(findings, f)
	}
	return findings
}

// filterFix proposes an index only if it would search by something that is now filtered.
func filterFix(g *scanGroup, w *needs) *Fix {
	if w == nil {
		return nil
	}
	var order []key
	if sort := limitingSort(g); sort != nil {
		order = w.order(sort)
	} else if above := g.top.Parent; above != nil && above.Type == "Limit" {
		order = w.indexOrder(g)
	}
	p := w.propose(order)
	if p == nil || !slices.ContainsFunc(w.filtered, func(c sqltext.Condition) bool {
		return c.Test != sqltext.Opaque && (c.Column == p.settled || slices.ContainsFunc(p.keys, func(k key) bool { return k.column == c.Column }))
	}) {
		return nil
	}
	return p.fix(false)
}
