package rewrite

import "example.com/hotleaf/plan/internal/expr"

// CallOnce puts the aim's function in a subquery, wherever a condition calls it with arguments that no row changes.
func CallOnce(w *Rewriter, aim Aim) []Rewrite {
	var changes []expr.Change
	var outermost *expr.Expr
	for _, e := range w.Exprs {
		if !e.Is(expr.Call, aim.Name) || !isFixed(e) || !inCondition(e) || w.routine(e).Set || w.routine(e).Aggregate || e.Parent.Is(expr.Any) {
			continue
		}
		if !outermost.HasFunc(func(part *expr.Expr) bool { return part == e }) {
			changes, outermost = append(changes, expr.Change{Old: e, New: "(SELECT " + w.text(e) + ")"}), e
		}
	}
	return w.replacing(Rewrite{Unpriced: true, Why: "The function is not volatile, so it gives one value throughout the statement."}, changes...)
}
