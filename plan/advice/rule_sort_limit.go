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
		f := Finding{Rule: "sort-before-limit", Title: "A sort stops LIMIT from ending early", Node: sort, Stake: stake, Fix: w.propose(order).fix(false)}
		f.Message = fmt.Sprintf("%s from %s are read and sorted, so that LIMIT can keep %s. That takes %s. ",
			units.Plural(read, "row"), g.name(), units.Count(sort.Rows().Value), r.cost(&stake))
		if f.Fix != nil {
			f.Message += "An index with its keys in this order lets the scan stop as soon as it has enough."
		} else {
			f.Message += "An index has the rows in this order, but the planner expects a bitmap or a full scan to be cheaper. " +
				"On fast storage, a lower random_page_cost changes its mind."
			f.Fix = &Fix{Settings: map[string]string{"random_page_cost": "1.1"}}
		}
		findings = append(findings, f)
	}
	return findings
}
