package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// RowComparison writes "a > x OR a = x AND b > y" so that an index can start from it.
func RowComparison(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, e := range w.Exprs {
		if !e.Is(sqltree.Or) || e.Parent.Is(sqltree.Or) || !isFilter(e) {
			continue
		}
		arms := w.keysetArms(e)
		if len(arms) < 2 || len(arms[0]) != 1 || !aim.covers(w.column(arms[0][0].key).table) {
			continue
		}
		r, condition := Rewrite{Sargable: true, Why: "The row comparison means the same as the OR."}, w.asRows(arms)
		if condition == "" {
			r.Why, condition = alsoChecked, w.withFirstBound(e, arms)
		}
		if condition == "" {
			continue
		}
		// Under a LIMIT, the planner expects the OR's rows to come at once too.
		first := w.column(arms[0][0].key)
		fixed := lists.Filter(w.newTie(e.In, nil, nil).columns, func(c column) bool { return c.source == first.source })
		r.Unpriced = hasNext(indexOrders(first.table), lists.Map(fixed, func(c column) string { return c.Name }), first.Name)
		all = append(all, w.replacing(r, sqltree.Change{Old: e, New: condition})...)
	}
	return all
}

// keysetArms returns an OR's arms, the shortest first, with nested ORs multiplied out.
// It returns nil unless each term compares a plain column.
func (w *Rewriter) keysetArms(e *sqltree.Expr) (arms [][]comparison) {
	const mostArms = 8
	switch c, ok := w.comparisonWithRow(e); {
	case e.Is(sqltree.Or):
		for _, arg := range e.Args {
			more := w.keysetArms(arg)
			if more == nil {
				return nil
			}
			arms = append(arms, more...)
		}
	case e.Is(sqltree.And):
		arms = [][]comparison{nil}
		for _, arg := range e.Args {
			var product [][]comparison
			for _, more := range w.keysetArms(arg) {
				for _, arm := range arms {
					product = append(product, slices.Concat(arm, more))
				}
			}
			arms = product
			if len(arms) > mostArms {
				return nil
			}
		}
	case ok && e.Is(sqltree.Operator, "=", "<", "<=", ">", ">=") && w.column(c.key).BaseType != "":
		arms = [][]comparison{{c}}
	}
	slices.SortStableFunc(arms, func(a, b []comparison) int { return len(a) - len(b) })
	return arms
}

// comparisonWithRow is comparisonOf where a subquery may fetch the value from the last row of a page.
func (w *Rewriter) comparisonWithRow(e *sqltree.Expr) (comparison, bool) {
	testsSubquery := e.Is(sqltree.Operator) && e.Args[1].Is(sqltree.Scalar)
	if testsSubquery && !w.isCorrelated(e.Args[1].Query) && w.isDeterministic(e.Args[1].Query) {
		return comparing(e, true), true
	}
	return comparisonOf(e)
}

// asRows returns the row comparison, or "" unless every column runs one way and each arm ties on just the earlier values.
func (w *Rewriter) asRows(arms [][]comparison) string {
	var steps []comparison
	var names, values []string
	for i, arm := range arms {
		rest := slices.Clone(arm)
		for _, step := range steps {
			rest = slices.DeleteFunc(rest, func(c comparison) bool {
				return c.operator == "=" && w.isSameExpr(c.key, step.key) && w.Same(c.values[0], step.values[0])
			})
		}
		tiesOnAll := lists.Every(steps, func(step comparison) bool {
			return slices.ContainsFunc(arm, func(c comparison) bool { return c.operator == "=" && w.isSameExpr(c.key, step.key) })
		})
		if len(arm) != i+1 || len(rest) != 1 || !tiesOnAll {
			return ""
		}
		step := rest[0]
		includesTiesTooEarly := len(step.operator) > 1 && i < len(arms)-1
		if step.operator == "=" || step.operator[0] != arms[0][0].operator[0] || includesTiesTooEarly {
			return ""
		}
		steps, names, values = append(steps, step), append(names, w.text(step.key)), append(values, w.text(step.values[0]))
	}
	return "(" + commas(names) + ") " + steps[len(steps)-1].operator + " (" + commas(values) + ")"
}

// withFirstBound adds what every arm says of the first column. An ORM may pass its one value as several parameters.
func (w *Rewriter) withFirstBound(either *sqltree.Expr, arms [][]comparison) string {
	first := arms[0][0]
	direction := first.operator[:1]
	var values []string
	for _, arm := range arms {
		at := slices.IndexFunc(arm, func(c comparison) bool {
			return w.isSameExpr(c.key, first.key) && (c.operator == "=" || c.operator[:1] == direction)
		})
		if at < 0 || direction == "=" {
			return ""
		}
		value := arm[at].values[0]
		// LEAST and GREATEST would compare texts without the column's collation.
		canPickOne := value.Is(sqltree.Parameter) && first.values[0].Is(sqltree.Parameter) && w.column(first.key).Category != stringCategory
		if !w.Same(value, first.values[0]) && !canPickOne {
			return ""
		}
		values = lists.AppendNew(values, w.side(value))
	}
	start := values[0]
	if len(values) > 1 {
		start = map[string]string{">": "LEAST", "<": "GREATEST"}[direction] + "(" + commas(values) + ")"
	}
	return and(w.operand(either), w.text(first.key)+" "+direction+"= "+start)
}
