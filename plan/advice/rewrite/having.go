package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/sqltree"
)

// BeforeGrouping repeats in WHERE what HAVING asks of the groups' keys, or of the greatest or least value in them.
func BeforeGrouping(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, q := range w.Queries {
		hasPlainGroups := q.GroupBy != nil && !q.GroupingSets
		if !hasPlainGroups || !w.reads(q, aim) || !w.canReshape(q) {
			continue
		}
		var terms []string
		for _, term := range q.Having.Terms() {
			if w.testsOnlyKeys(q, term) {
				terms = append(terms, w.terms(term)...)
			} else if onRows := w.ofExtreme(q, term); onRows != "" {
				terms = append(terms, onRows)
			}
		}
		if terms != nil {
			all = append(all, w.reshaping(Rewrite{Why: "The rows that WHERE now leaves out change no group that HAVING keeps."}, q, narrowed(q, terms...)...)...)
		}
	}
	return all
}

// testsOnlyKeys reports whether a term passes all of a group's rows or none. Types such as numeric and citext
// are left out, since they put values in one group that a condition can tell apart.
func (w *Rewriter) testsOnlyKeys(q *sqltree.Query, term *sqltree.Expr) bool {
	varies := func(name *sqltree.Expr) bool {
		c := w.column(name)
		if c.source != nil && c.source.In != q {
			return false
		}
		exact := c.isScalar() && !c.Inexact
		return !exact || !slices.ContainsFunc(q.GroupBy, func(key *sqltree.Expr) bool { return w.column(w.grouped(key)).is(c) })
	}
	aggregated := slices.ContainsFunc(w.aggregates(q), func(call *sqltree.Expr) bool {
		return call.In != q || term.HasFunc(func(e *sqltree.Expr) bool { return e == call })
	})
	return !aggregated && !w.mayFail(term) && !slices.ContainsFunc(w.namesIn(term), varies)
}

// ofExtreme turns "max(x) > v" into "x > v", if the query has no other aggregate, which would miss the other rows.
func (w *Rewriter) ofExtreme(q *sqltree.Query, term *sqltree.Expr) string {
	c, ok := comparisonOf(term)
	if !ok || !w.isExtreme(c.key) {
		return ""
	}
	if c.operator[:1] != map[string]string{"max": ">", "min": "<"}[c.key.Name] || w.column(c.key.Args[0]).BaseType == "" {
		return ""
	}
	// A cast on the value could compare texts in another order than max() does.
	if own := w.column(c.key.Args[0]); own.Inexact && own.Category == stringCategory {
		return ""
	}
	if slices.ContainsFunc(w.aggregates(q), func(call *sqltree.Expr) bool { return !w.Same(call, c.key) }) {
		return ""
	}
	return c.spell(w.text(c.key.Args[0]), w.side(c.values[0]))
}
