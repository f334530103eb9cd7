package advice

import (
	"fmt"

	"example.com/hotleaf/plan/units"
)

// sortBeforeLimit finds a Sort that has to read every row before its Limit can keep a few.
func sortBeforeLimit(r *review) []Finding {
	const leastSurplus = 4
	var findings []Finding
	for _, g := range r.scans {
		sort := limitingSort(g)
		if sort == nil {
			continue
		}
		read, kept, stake := g.rows, sort.Rows().Value+sort.RowsMargin(), g.work
		if stake.Add(&sort.Self); !r.matters(&stake) || read < leastSurplus*kept || read < 1000 {
			continue
		}
		w := r.needsOf(g)
		if w == nil {
			continue
		}
		order := w.order(sort)
		if order == nil {
			continue
		}
		f := Finding{Rule: "sort-before-limit", Title: "A sort stops LIMIT from ending early", Node: sort, Stake: stake}
		f.Message = fmt.Sprintf("%s from %s are read and sorted, so that LIMIT can keep %s. That takes %s. ",
			units.Plural(read, "row"), g.name(), units.Count(sort.Rows().Value), r.cost(&stake))
		switch p := w.propose(order); {
		case p == nil:
			f.Message += "Its keys are too wide for a B-tree, or of a type that has none."
		case !p.servesAll(w.all()) && !r.stopsSoon(g, kept):
			if read/max(1, g.loops) < 1000 {
				continue // many small sorts, and nothing better to offer
			}
			f.Message += "An index in this order may not help, since it would pass over the rows that fail the other conditions."
		case !p.exists(false):
			f.Message += "An index with its keys in this order lets the scan stop as soon as it has enough."
			f.Fix = p.fix(false)
		default:
			f.Message += "An index has the rows in this order, but the planner expects a bitmap or a full scan to be cheaper."
			if cost := r.Plan.Fields.Items("Settings").Number("random_page_cost"); !cost.Known || cost.Value > 1.5 {
				f.Message += " On fast storage, a lower random_page_cost may change its mind."
				f.Fix = &Fix{Settings: map[string]string{"random_page_cost": "1.1"}}
			}
		}
		findings = append(findings, f)
	}
	return findings
}

// stopsSoon reports whether a walk through the whole table in order would meet the rows to keep
// after far fewer than the scans read now.
func (r *review) stopsSoon(g *scanGroup, kept float64) bool {
	var all float64
	for _, n := range g.scans {
		if t := r.factsOf(n); t != nil && t.EstimatedRows >= 0 {
			all += t.EstimatedRows * n.Actual.Loops
		} else if n.Type == "Seq Scan" {
			all += n.Rows().Value + n.RowsRemoved()
		} else {
			return false
		}
	}
	return kept*all/g.rows < (g.rows+g.removed)/2
}
