package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// AvoidOrderedScan sorts by an expression of the aim's column that has the same order, and that no index holds.
// The planner then has to find the rows by their conditions, so one of those must have an index.
func AvoidOrderedScan(w *Rewriter, aim Aim) (all []Rewrite) {
	r := Rewrite{Unpriced: true, Doubtful: aim.Doubtful, Why: "The order is the same. But the query now reads all the matching rows, so it is slower when many rows match."}
	for _, q := range w.Queries {
		key := w.walkedKey(q)
		// The rows beyond the first few are now read too.
		if key == nil || w.mayFailOnOtherRows(q) {
			continue
		}
		c := w.column(key)
		if q.OrderBy != nil && key == q.OrderBy[0].Expr {
			c = w.column(sortedExpr(key))
		}
		isAimed := aim.covers(c.table) && aim.names(c.Name)
		if isAimed && c.BaseType != "" && w.isSearchable(q, c) {
			all = append(all, w.replacing(r, sqltree.Change{Old: key, New: w.hiddenFromIndexes(key, c)})...)
		}
	}
	return all
}

// walkedKey returns the first key under a LIMIT, or the argument of a lone min() or max(), or nil.
func (w *Rewriter) walkedKey(q *sqltree.Query) *sqltree.Expr {
	calls := w.aggregates(q)
	switch {
	case q.Kind != sqltree.Select || q.Distinct || q.GroupBy != nil:
		return nil
	case len(calls) == 1 && w.isExtreme(calls[0]) && slices.Contains([]string{"int4", "int8", date, local, instant}, w.column(calls[0].Args[0]).BaseType):
		return calls[0].Args[0]
	case calls == nil && q.Limit != nil && q.OrderBy != nil:
		return q.OrderBy[0].Expr
	default:
		return nil
	}
}

// isSearchable reports whether an index leads with another column of the same table that WHERE compares, or fixes by way of a join.
// An OR needs such an index for each of its arms.
func (w *Rewriter) isSearchable(q *sqltree.Query, walked column) bool {
	isIndexed := func(own column) bool { return own.source == walked.source && !own.is(walked) && leadsIndex(own) }
	var canSearch func(e *sqltree.Expr) bool
	canSearch = func(e *sqltree.Expr) bool {
		switch r, restricts := w.restrictionOf(e); {
		case e.Is(sqltree.And):
			return slices.ContainsFunc(e.Args, canSearch)
		case e.Is(sqltree.Or):
			return lists.Every(e.Args, canSearch)
		case e.Is(sqltree.Test, "IS NULL"):
			return isIndexed(w.column(e.Args[0]))
		default:
			return restricts && isIndexed(w.column(r.key))
		}
	}
	return slices.ContainsFunc(w.newTie(q, nil, nil).columns, isIndexed) || slices.ContainsFunc(q.Where.Terms(), canSearch)
}

func (w *Rewriter) hiddenFromIndexes(key *sqltree.Expr, c column) string {
	name := c.qualified()
	if w.column(key).is(c) {
		name = w.text(key)
	}
	switch {
	case isInteger(c.BaseType) || c.BaseType == "numeric" || c.BaseType == date:
		return name + " + 0"
	case isTime(c.BaseType):
		return name + " + interval '0'"
	default:
		return "COALESCE(" + name + ", " + name + ")"
	}
}
