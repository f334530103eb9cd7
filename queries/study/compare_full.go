package study

import (
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
)

// FullDocument is the Document with the query and the plan of each side, for a reader who has none of them.
func (c *Comparison) FullDocument() doc.Document {
	const mostPlans = 12
	full, shown := c.Document(), map[string]bool{"": true}
	for i, cell := range c.Cells {
		if i == mostPlans {
			return append(full, doc.Block{Lines: []string{"The plans of " + units.Plural(len(c.Cells)-i, "more row") + " are left out."}})
		}
		if cell.Run == nil {
			continue
		}
		full = append(full, report.TreeWithTotals("The plan of "+cell.String(), cell.Run.Analysis))
		if !shown[cell.Run.SQL] {
			shown[cell.Run.SQL] = true
			full = append(full, doc.Block{Heading: "The query of " + cell.String(), Code: cell.Run.SQL, Folded: true})
		}
	}
	return full
}
