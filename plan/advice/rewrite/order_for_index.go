package rewrite

// OrderForIndex gives a LIMIT with no ORDER BY the order of an index that finds its rows. Without an order,
// the planner counts on a full scan to meet enough of them soon, and reads the whole table if they are few.
func OrderForIndex(w *Rewriter, aim Aim) (all []Rewrite) {
	r := Rewrite{Sargable: true, Doubtful: aim.Doubtful, Why: "The query does not ask for an order, so any order is correct."}
	for _, q := range w.Queries {
		takesAnyRows := q.Limit != nil && q.Offset == nil && q.OrderBy == nil && !q.Distinct
		listsTable := aim.covers(w.onlyTable(q)) && w.keepsRowCount(q)
		if !takesAnyRows || !listsTable || w.mayFailOnOtherRows(q) {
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
	return w.ownRestrictions(c) != nil && hasNext(w.indexOrdersFor(c.source, c.table, terms), w.equalColumns(c.source, terms), c.Name)
}
