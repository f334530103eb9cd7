package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

// OrderForIndex gives a LIMIT with no ORDER BY the order of an index that finds its rows. Without an order,
// the planner counts on a full scan to meet enough of them soon, and reads the whole table if they are few.
func OrderForIndex(w *Rewriter, aim Aim) (all []Rewrite) {
	r := Rewrite{Sargable: true, Doubtful: aim.Doubtful, Why: "The query asks for no order, so this one is as good as any."}
	for _, q := range w.Queries {
		takesAnyRows := q.Limit != nil && q.Offset == nil && q.OrderBy == nil && !q.Distinct
		if !takesAnyRows || !aim.covers(w.onlyTable(q)) || !w.keepsRowCount(q) || w.hasFallibleCondition(q) || w.hasFallibleTarget(q) {
			continue
		}
		for _, c := range w.columnsOf(q.From[0]) {
			if aim.names(c.Name) && c.BaseType != "" && w.isSearchedInOrderOf(c) {
				all = append(all, w.reshaping(r, q, insert(q.OrderClause.End, " ORDER BY "+c.qualified()))...)
			}
		}
	}
	return all
}

// isSearchedInOrderOf reports whether its query tests a column by a range or a list, and an index has the column after any that are fixed.
func (w *Rewriter) isSearchedInOrderOf(c column) bool {
	terms := c.source.In.Where.Terms()
	isOpen := func(key catalog.Key) bool {
		return !slices.ContainsFunc(terms, func(term *sqltree.Expr) bool {
			fixed, ok := w.equality(term)
			return ok && fixed.source == c.source && fixed.Name == key.Column()
		})
	}
	return w.ownRestrictions(c) != nil && slices.ContainsFunc(w.ordersOfRows(c.source, c.table, terms), func(keys []catalog.Key) bool {
		at := slices.IndexFunc(keys, isOpen)
		return at >= 0 && keys[at].Column() == c.Name
	})
}
