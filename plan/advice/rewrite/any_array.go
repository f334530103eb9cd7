package rewrite

import "example.com/hotleaf/plan/sqltree"

// AnyOfArray gathers the values of an IN first. The planner takes the array to be short. It then searches
// a table's index for the values, or moves the condition into a grouped view or subquery, as it would a list.
func AnyOfArray(w *Rewriter, aim Aim) []Rewrite {
	var changes []sqltree.Change
	var outermost *sqltree.Query
	var r Rewrite
	for _, e := range w.Exprs {
		if !e.Is(sqltree.InQuery) || !isFilter(e) || e.In.Within(outermost) {
			continue
		}
		c, values := w.column(e.Args[0]), w.outputs(e.Query)
		// Only an array compares with an array, so either side's type shows that there is none.
		areScalars := len(values) == 1 && (values[0].fitsInArray() || c.fitsInArray() && c.isScalar())
		// The subquery is now read whole, where it may have been searched for a few values.
		mayRaiseError := w.mayFail(e) || w.reliesOnPlan(e.In)
		if c.source == nil || !areScalars || mayRaiseError {
			continue
		}
		if !w.isGrouped(c.source, aim) || !w.canPushInto(c, values[0]) {
			lookups, indexed := w.lookingUpList(c, values[0], e.Query, aim)
			if !indexed {
				continue
			}
			r = lookups
		}
		changes, outermost = append(changes, sqltree.Change{Old: e, New: w.text(e.Args[0]) + " = ANY (ARRAY(" + w.Text(e.Inside) + "))"}), e.Query
	}
	r.Why = "The array contains exactly the subquery's values."
	return w.replacing(r, changes...)
}

// lookingUpList is lookingUp for a column of the aim's table, and the values that a subquery lists once for all its rows.
func (w *Rewriter) lookingUpList(c, value column, list *sqltree.Query, aim Aim) (Rewrite, bool) {
	reachesIndex := aim.isTable(c.table) && w.passesRowsOn(c.source)
	if !reachesIndex || w.isCorrelated(list) || w.columnMayFail(c) {
		return Rewrite{}, false
	}
	return w.lookingUp(c.source, []joinLink{{own: c, other: value}}, aim)
}
