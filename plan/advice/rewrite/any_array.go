package rewrite

import "example.com/hotleaf/plan/sqltree"

// AnyOfArray gathers the values of an IN first. The planner then moves the condition into a grouped view or subquery, as it would a list.
func AnyOfArray(w *Rewriter, aim Aim) []Rewrite {
	var changes []sqltree.Change
	var outermost *sqltree.Query
	for _, e := range w.Exprs {
		if !e.Is(sqltree.InQuery) || !isFilter(e) || e.In.Within(outermost) {
			continue
		}
		c, values := w.column(e.Args[0]), w.outputs(e.Query)
		if c.source == nil || len(values) != 1 || !values[0].fitsInArray() {
			continue
		}
		// The subquery is now read whole, where it may have been searched for a few values.
		isRisky := w.mayFail(e) || w.reliesOnPlan(e.In)
		if isRisky || !w.isGrouped(c.source, aim) || !w.canPushInto(c, values[0]) {
			continue
		}
		changes, outermost = append(changes, sqltree.Change{Old: e, New: w.text(e.Args[0]) + " = ANY (ARRAY(" + w.Text(e.Inside) + "))"}), e.Query
	}
	return w.replacing(Rewrite{Why: "The array holds just the subquery's values."}, changes...)
}
