package advice

import (
	"fmt"

	"example.com/hotleaf/plan/units"
)

// leastDiscarded is the part of its rows that a filter must discard to be at fault.
const leastDiscarded = 0.9

// filterDiscards finds scans that read many rows only to throw them away.
func filterDiscards(r *review) []Finding {
	// The rows of a search for one or two are rounded too coarsely to judge.
	const leastRows, leastRowsALoop = 1000, 5
	var findings []Finding
	for _, g := range r.scans {
		discarded := (g.removed - g.rechecked) / max(1, g.removed+g.rows)
		if discarded < leastDiscarded || g.removed < max(leastRows, leastRowsALoop*g.loops) || !r.matters(&g.work) ||
			g.costliest.Fields.Text("Filter") == "" || isRepeated(g) {
			continue
		}
		w := r.needsOf(g)
		if w != nil && len(unanchoredPatterns(w)) > 0 {
			continue // that has a rule of its own
		}
		f := Finding{Rule: "filter-discards", Title: "A filter discards most rows", Node: g.costliest, Stake: g.work}
		f.Message = fmt.Sprintf("%s are read from %s, and the filter discards %s of them. That takes %s.",
			units.Plural(g.removed+g.rows, "row"), g.name(), units.Percent(discarded), r.cost(&g.work)) + equallyBad(g)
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
	for _, p := range [...]*proposal{w.propose(order), w.propose(nil)} {
		if p != nil && p.narrows() {
			return p.fix(false)
		}
	}
	return nil
}

// narrows reports whether the index would do the filter's discarding. Where it serves only
// some of the conditions, the statistics must show that those are selective.
func (p *proposal) narrows() bool {
	const mostKept = 0.2
	kept := 1.0
	for _, c := range p.needs.filtered {
		if p.serves(c) {
			kept *= p.needs.shareMeeting(c)
		}
	}
	return len(p.needs.filtered) > 0 && (kept <= mostKept || p.servesAll(p.needs.filtered))
}

// equallyBad says so when most leaves share the fault, which is why none of them is hot.
func equallyBad(g *scanGroup) string {
	bad := 0
	for _, n := range g.scans {
		if removed := n.RowsRemoved(); removed > 0 && removed >= leastDiscarded*(removed+n.Rows().Value) {
			bad++
		}
	}
	if bad < 3 || 2*bad <= len(g.scans) {
		return ""
	}
	return fmt.Sprintf(" Most leaves are equally bad (%s of %s), so the cure belongs on the parent table.", units.Count(bad), units.Count(len(g.scans)))
}
