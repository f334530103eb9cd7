package rewrite

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// BeforeGrouping repeats in WHERE what HAVING asks of the groups' keys, of the columns that those fix, or of the greatest or least value in them.
func BeforeGrouping(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, q := range w.Queries {
		hasPlainGroups := q.GroupBy != nil && !q.GroupingSets
		if !hasPlainGroups || !w.reads(q, aim) || !w.canReshape(q) {
			continue
		}
		var terms []string
		for _, term := range q.Having.Terms() {
			onRows := cmp.Or(w.ofWholeGroups(q, term), w.ofExtreme(q, term))
			if onRows != "" {
				terms = append(terms, onRows)
			}
		}
		if terms != nil {
			all = append(all, w.reshaping(Rewrite{Why: "The rows that WHERE now removes do not affect any group that HAVING keeps."}, q, addToWhere(q, terms...)...)...)
		}
	}
	return all
}

// ofWholeGroups returns a term as a test of rows, if it passes all of a group's rows or none. Otherwise it returns "".
// An aggregate such as max() of a value that all the rows share is just that value.
func (w *Rewriter) ofWholeGroups(q *sqltree.Query, term *sqltree.Expr) string {
	// A key of a type such as numeric or citext puts values in one group that a condition can tell apart.
	keys := lists.Filter(w.groupColumns(q), func(c column) bool { return c.isScalar() && !c.Inexact })
	settled := w.settledBy(q, keys)
	isShared := func(c column) bool {
		isOfOtherQuery := c.source != nil && c.source.In != q
		return isOfOtherQuery || slices.ContainsFunc(keys, c.is) || slices.Contains(settled, c.source)
	}
	if w.mayFail(term) || !lists.Every(w.columnsIn(term), isShared) {
		return ""
	}
	var edits []sqltree.Edit
	for _, call := range w.aggregates(q) {
		isInTerm := isPartOf(call, term)
		picksOne := w.isExtreme(call) || w.isBuiltin(call, "bool_and", "bool_or", "every")
		switch {
		case call.In != q, isInTerm && (!picksOne || !w.keepsType(call)):
			return ""
		case isInTerm:
			edits = append(edits, w.editOf(call, w.operand(call.Args[0])))
		}
	}
	return asTerm(term, w.Text(w.Place(term), edits...))
}

// keepsType reports whether an aggregate's result is compared as its argument is. That of max() is text for a varchar or a citext, for one.
func (w *Rewriter) keepsType(call *sqltree.Expr) bool {
	t := w.typeOf(call.Args[0])
	return !w.isExtreme(call) || t.Category == numberCategory || t.Category == timeCategory || t.Name == "text"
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
