package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
)

// NarrowSecond has the second query of an EXCEPT or an INTERSECT look only for the rows of the first.
func NarrowSecond(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, q := range w.Queries {
		if q.Sides == nil || q.Union {
			continue
		}
		first, second := q.Sides[0], q.Sides[1]
		bothList := lists.Every(q.Sides, readsAllRows) && lists.Every(q.Sides, w.listsAllRows)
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
		among := "(" + commas(lists.Map(targetsOf(second), w.text)) + ") IN (" + w.Text(first.Span) + ")"
		all = append(all, w.reshaping(Rewrite{Why: "Rows that are not in the first query do not affect the result, and no NULL can match."}, second, addToWhere(second, among)...)...)
	}
	return all
}
