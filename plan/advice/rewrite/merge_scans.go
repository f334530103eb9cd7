package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltree"
)

// MergeScans has one scan work out the aggregates of sibling subqueries on the same tables, each with its own conditions as a FILTER.
// The scan is a CTE, or a LATERAL subquery if the siblings are correlated.
func MergeScans(w *Rewriter, aim Aim) []Rewrite {
	r := Rewrite{Doubtful: aim.Doubtful, Why: "Each aggregate gets the same rows through its FILTER, and nothing in the subqueries can raise an error."}
	canMerge := func(s *summary) bool { return s.links == nil || w.hasJoinPoint(s) }
	return w.forSummaries(aim, canMerge, func(batches []*batch) []Rewrite {
		var ctes []newCTE
		var edits []sqltree.Edit
		for _, b := range slices.DeleteFunc(batches, func(b *batch) bool { return len(b.members) < 2 }) {
			b.name = b.nextName("merged")
			if b.first().links != nil {
				edits = b.joined(edits, func() string { return "LATERAL (" + b.oneScan() + ") AS " + b.name + " ON true" })
				continue
			}
			for _, s := range b.members {
				edits = append(edits, b.reselected(s, reading{}, " FROM "+b.name))
			}
			ctes = append(ctes, newCTE{b.first().Query, b.name, b.oneScan()})
		}
		return w.withCTEs(r, ctes, edits)
	})
}

// oneScan returns the batch's query with its links in place, which gives one row.
func (b *batch) oneScan() string {
	var links []string
	for _, l := range b.first().links {
		if l.term.Join == nil {
			links = append(links, b.terms(l.term)...)
		}
	}
	return "SELECT " + strings.Join(b.columns, ",\n  ") + "\n  " + b.Text(b.first().FromClause.Span) + where(append(links, b.filter()...)...)
}
