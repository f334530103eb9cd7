package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/sqltree"
)

// TopRowsByExtreme is TopRowsOfEachGroup for "x = (SELECT max(x) FROM the same table WHERE the group is the same)".
// The condition stays, and is tested on only the rows that lead their groups.
func TopRowsByExtreme(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, q := range w.Queries {
		if q.Outer != nil || q.Locks || !aim.covers(w.onlyTable(q)) {
			continue
		}
		for _, term := range q.Where.Terms() {
			if f, ok := w.topRowsBy(w.extremeOfGroup(term)); ok && f.order != nil {
				all = append(all, w.fetchTopRows(q, f, nil, aim)...)
			}
		}
	}
	return all
}

func (w *Rewriter) extremeOfGroup(term *sqltree.Expr) neededRows {
	if !term.Is(sqltree.Operator, "=") {
		return neededRows{}
	}
	value, sub := term.Args[0], term.Args[1]
	if value.Is(sqltree.Scalar) {
		value, sub = sub, value
	}
	q, inner := term.In, sub.Query
	if !sub.Is(sqltree.Scalar) || w.onlyTable(inner) == nil {
		return neededRows{}
	}
	if inner.GroupBy != nil || len(inner.Targets) != 1 || !w.isExtreme(inner.Targets[0].Expr) {
		return neededRows{}
	}
	// Both have to read the same rows: no ONLY on one side, and the same column outside as inside.
	sameRows := w.onlyTable(inner).Name == w.onlyTable(q).Name && !inner.From[0].Only && !q.From[0].Only
	twins := func(outside, inside *sqltree.Expr) bool {
		a, b := w.column(outside), w.column(inside)
		fromEachSide := a.source == q.From[0] && b.source == inner.From[0]
		return sameRows && fromEachSide && a.Name == b.Name
	}
	call := inner.Targets[0].Expr
	needed := neededRows{order: []sqltree.SortKey{{Expr: value, Descending: call.Name == "max"}}, limit: "FETCH FIRST 1 ROW WITH TIES"}
	for _, link := range inner.Where.Terms() {
		at := slices.IndexFunc(link.Args, func(e *sqltree.Expr) bool { return w.column(e).source == q.From[0] })
		linksGroup := link.Is(sqltree.Operator, "=") && at >= 0 && twins(link.Args[at], link.Args[1-at])
		if !linksGroup || !twins(value, call.Args[0]) {
			return neededRows{}
		}
		needed.group = append(needed.group, link.Args[at])
	}
	return needed
}
