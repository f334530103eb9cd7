package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/sqltree"
)

// DropUnusedJoins takes out the left joins that nothing names, where the query drops the copies that they make.
// The planner does that only for a join that cannot make any.
func DropUnusedJoins(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, q := range w.Queries {
		if !w.hasPlainJoins(q) || !w.ignoresCopies(q) || !w.canReshape(q) {
			continue
		}
		dropsAim := false
		items, traced := w.fromFor(q, append(w.outsideConditions(q), q.Where), func(join *sqltree.Source) bool {
			dropsAim = dropsAim || isOuterLeft(join) && aim.covers(w.relation(join.Right))
			return isOuterLeft(join)
		})
		if traced && dropsAim {
			r := Rewrite{Slight: true, Why: "A left join loses no row, and duplicate rows do not matter."}
			all = append(all, w.reshaping(r, q, sqltree.Edit{Span: q.FromClause.Body, Text: commas(items)})...)
		}
	}
	return all
}

// outsideConditions returns a query's own expressions other than WHERE and ON. For a name or number of a target, it has that target.
func (w *Rewriter) outsideConditions(q *sqltree.Query) (exprs []*sqltree.Expr) {
	for _, e := range w.own(q, func(e *sqltree.Expr) bool { return e.Parent == nil && !isWholeCondition(e) }) {
		if slices.Contains(q.GroupBy, e) {
			e = w.grouped(e)
		} else if isSortKey(e) {
			e = sorted(e)
		}
		exprs = append(exprs, e)
	}
	return exprs
}
