package rewrite

import "example.com/hotleaf/plan/sqltree"

// DropUnusedJoins takes out the left joins that nothing names, where the query drops the copies that they make.
// The planner does that only for a join that cannot make any.
func DropUnusedJoins(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, q := range w.Queries {
		if !w.canDropJoins(q) {
			continue
		}
		dropsAim := false
		from, traced := w.fromFor(q, append(w.outsideConditions(q), q.Where), func(join *sqltree.Source) bool {
			dropsAim = dropsAim || isLeftmostLeftJoin(join) && aim.covers(w.relation(join.Right))
			return isLeftmostLeftJoin(join)
		})
		if traced && dropsAim {
			r := Rewrite{Slight: true, Why: "A left join never removes rows, and the duplicates that it adds do not affect the result."}
			all = append(all, w.reshaping(r, q, sqltree.Edit{Span: q.FromClause.Body, Text: from})...)
		}
	}
	return all
}
