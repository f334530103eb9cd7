package rewrite

import "example.com/hotleaf/plan/sqltree"

// CallOnce puts the aim's function in a subquery, wherever a condition calls it with arguments that no row changes.
func CallOnce(w *Rewriter, aim Aim) []Rewrite {
	var changes []sqltree.Change
	var outermost *sqltree.Expr
	// PostgreSQL's own functions, such as now(), cost too little to be tried without a finding.
	isAimed := func(call *sqltree.Expr) bool { return call.Name == aim.Name || aim.anyName && !w.callsBuiltin(call) }
	for _, e := range w.Exprs {
		isCandidate := e.Is(sqltree.Call) && isAimed(e) && isConstant(e) && inCondition(e)
		givesOneValue := !w.routine(e).Set && !w.routine(e).Aggregate
		// ANY (SELECT ...) would test the subquery's rows, and not an array's elements.
		isTestedArray := e.Parent.Is(sqltree.Any) || e.Parent.Is(sqltree.All)
		if !isCandidate || !givesOneValue || isTestedArray {
			continue
		}
		if !isPartOf(e, outermost) {
			changes, outermost = append(changes, sqltree.Change{Old: e, New: "(SELECT " + w.text(e) + ")"}), e
		}
	}
	return w.replacing(Rewrite{Unpriced: true, Why: "The function is not volatile, so it returns the same value during the whole statement."}, changes...)
}
