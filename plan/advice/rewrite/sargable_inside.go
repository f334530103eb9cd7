package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/sqltree"
)

// sargableInside moves into a subquery each test of a column that it works out, as the planner would.
// What hides the table's column is then in a condition, where it can be taken off.
func (w *Rewriter) sargableInside(aim Aim) []Rewrite {
	for _, s := range w.Sources {
		q, inner := s.In, queryOf(s)
		isOnlyReader := inner != nil && len(w.readersOf(inner)) == 1
		if !isOnlyReader || q.Kind != sqltree.Select || mayBeMissing(s) {
			continue
		}
		var moved, left []string
		for _, term := range q.Where.Terms() {
			c, ok := comparisonOf(term)
			own := w.column(c.key)
			isComputedInside := ok && own.source == s && !own.made.Is(sqltree.Column)
			hidesAim := isComputedInside && own.made.HasFunc(w.isAimed(aim))
			if hidesAim && w.canTestEarly(own.made, inner) && w.isSafeOnceMoved(c, own.made) {
				moved = append(moved, c.spell(w.operand(own.made), w.sides(c.values)...))
			} else {
				left = append(left, w.terms(term)...)
			}
		}
		if moved == nil {
			continue
		}
		edits, edited := addToWhere(inner, moved...), inner
		// A CTE lies outside its reader, which then keeps its test too.
		if s.CTE == nil {
			edits, edited = append(edits, replaceWhere(q, where(left...))), q
		}
		if next := w.restated(w.Reshape(edited, edits...)); next != nil {
			return next.sargableConditions(aim)
		}
	}
	return nil
}

// isSafeOnceMoved reports whether a comparison of a target cannot fail, or would become one of the bare column, which cannot overflow.
func (w *Rewriter) isSafeOnceMoved(c comparison, target *sqltree.Expr) bool {
	c.key = target
	solved, why := w.fromNumbers(c)
	return !w.mayFail(target) || solved != "" && why != alsoChecked
}

// canTestEarly reports whether a test of a query's target keeps the same rows if it is made in WHERE.
func (w *Rewriter) canTestEarly(target *sqltree.Expr, q *sqltree.Query) bool {
	if target.In != q || q.Kind != sqltree.Select || hasLimit(q) {
		return false
	}
	isKey := slices.ContainsFunc(q.GroupBy, func(key *sqltree.Expr) bool { return w.Same(w.groupedExpr(key), target) })
	keepsEachGroup := !q.GroupingSets && !q.Distinct && !w.hasWindow(q)
	testsWholeGroups := isKey && w.isExact(target) && keepsEachGroup
	return w.isRowByRow(q) || testsWholeGroups
}

// isExact reports whether the equal values of an expression are sure to be the same, so that no test tells them apart.
func (w *Rewriter) isExact(e *sqltree.Expr) bool {
	name := w.typeOf(e).Name
	isExactText := name == "text" && !e.HasFunc(func(part *sqltree.Expr) bool { return w.column(part).Inexact || part.Is(sqltree.Collate) })
	return isTime(name) || isInteger(name) || isExactText
}
