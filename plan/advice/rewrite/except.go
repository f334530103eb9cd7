package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltree"
)

// NarrowSecond has the second query of an EXCEPT or an INTERSECT look only for the rows of the first.
func NarrowSecond(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, q := range w.Queries {
		if q.Sides == nil || q.Union {
			continue
		}
		first, second := q.Sides[0], q.Sides[1]
		bothList := w.isListing(first) && w.isListing(second)
		canMoveFirst := bothList && !w.hasFallibleTarget(second) && !w.isCorrelated(first)
		if !canMoveFirst || !w.reads(second, aim) {
			continue
		}
		// Here NULL matches NULL, which it does not under IN.
		differ := !slices.EqualFunc(w.outputs(first), w.outputs(second), func(a, b column) bool {
			sameType, exact := a.isScalar() && a.BaseType == b.BaseType, !a.Inexact && !b.Inexact
			noNullMatches := a.NotNull || b.NotNull
			return sameType && exact && noNullMatches
		})
		if differ || w.outputs(first) == nil || slices.ContainsFunc(second.Targets, isStar) {
			continue
		}
		var names []string
		for _, target := range second.Targets {
			names = append(names, w.text(target.Expr))
		}
		among := "(" + strings.Join(names, ", ") + ") IN (" + w.Text(first.Span) + ")"
		all = append(all, w.reshaping(Rewrite{Why: "Rows that are not in the first query do not affect the result, and no NULL can match."}, second, narrowed(second, among)...)...)
	}
	return all
}

// isListing reports whether a query just lists rows of its tables, and would list the same again.
func (w *Rewriter) isListing(q *sqltree.Query) bool {
	return readsAllRows(q) && w.isRowByRow(q) && w.isRepeatable(q)
}
