package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// holdsKey reports whether some of the columns are a unique key of their table, and none of those can be NULL.
func holdsKey(columns []column) bool {
	return slices.ContainsFunc(columns, func(c column) bool {
		isHeld := func(name string) bool {
			return slices.ContainsFunc(columns, func(other column) bool { return other.source == c.source && other.Name == name && other.NotNull })
		}
		return c.table != nil && c.BaseType != "" && slices.ContainsFunc(uniqueKeys(c.table), func(key []string) bool { return lists.Every(key, isHeld) })
	})
}

// neverNull returns a column for a place where it is known not to be NULL, or where that does not matter.
func (c column) neverNull() column {
	c.NotNull = true
	return c
}

// rowKey returns a column that tells all of a table's rows apart.
func (w *Rewriter) rowKey(s *sqltree.Source) (column, bool) {
	for _, c := range w.columnsOf(s) {
		if w.relation(s) != nil && holdsKey([]column{c}) {
			return c, true
		}
	}
	return column{}, false
}

// uniqueKeys lists the sets of a table's columns whose values are never repeated, NULL aside.
func uniqueKeys(t *catalog.Table) (all [][]string) {
	for _, index := range t.Indexes {
		names := lists.Map(plainKeys(index), catalog.Key.Column)
		alwaysUnique := t.ConstraintsHold && index.Unique && !index.Deferrable
		if alwaysUnique && names != nil && len(names) == len(index.Keys) {
			all = append(all, names)
		}
	}
	return all
}

// settledBy returns the tables of which two joined rows of a query hold the same row, if they agree on some columns.
// Unlike a tie, it never takes two rows that only look alike for one.
func (w *Rewriter) settledBy(q *sqltree.Query, known []column) (settled []*sqltree.Source) {
	isKnown := func(c column) bool { return slices.Contains(settled, c.source) || slices.ContainsFunc(known, c.is) }
	for count := -1; count < len(settled); {
		count = len(settled)
		for _, s := range fromItems(q.From...) {
			if !slices.Contains(settled, s) && w.isTable(s) && holdsKey(w.fixedColumns(s, isKnown)) {
				settled = append(settled, s)
			}
		}
	}
	return settled
}

// fixedColumns returns the columns of a table that are known, or that have to equal a known column or a constant.
func (w *Rewriter) fixedColumns(s *sqltree.Source, isKnown func(column) bool) (fixed []column) {
	for _, c := range w.columnsOf(s) {
		if isKnown(c) {
			c.NotNull = c.table.Column(c.Name).NotNull // a left join makes up only one row in the table's place
			fixed = append(fixed, c)
		}
	}
	if !w.isPresenceFixed(s, isKnown) {
		return fixed
	}
	for _, l := range w.directLinks(s) {
		if isKnown(l.other) && compareAlike(l.own, l.other) && !l.own.Inexact {
			fixed = append(fixed, l.own.neverNull())
		}
	}
	for _, term := range w.filtersOf(s) {
		c, ok := comparisonOf(term)
		own := w.column(c.key)
		isEquality := ok && c.operator == "=" && own.source == s
		if isEquality && w.picksOneValue(own, c.values[0]) {
			fixed = append(fixed, own.neverNull())
		}
	}
	return fixed
}

// isPresenceFixed reports whether the known columns decide if the outer joins above a table find it a row. If an ON also tests
// another column, as in "LEFT JOIN c ON c.id = a.c_id AND b.active", one row of a can come both with c's row and with NULLs.
func (w *Rewriter) isPresenceFixed(s *sqltree.Source, isKnown func(column) bool) bool {
	for side := s; side.Parent != nil; side = side.Parent {
		join := side.Parent
		if !isOptionalSide(side) {
			continue
		}
		kept := fromItems(join.Left)
		if side == join.Left {
			kept = fromItems(join.Right)
		}
		tested := w.columnsIn(join.On)
		for _, name := range join.Using {
			tested = append(tested, w.columnAmong(name, kept...))
		}
		varies := func(c column) bool { return c.source == nil || slices.Contains(kept, c.source) && !isKnown(c) }
		hasHiddenCondition := join.Natural || slices.ContainsFunc(fromItems(side), isLateral)
		if join.Join == sqltree.Full || hasHiddenCondition || slices.ContainsFunc(tested, varies) {
			return false
		}
	}
	return true
}

// picksOneValue reports whether only one of a column's values can equal a value. Several bigints equal one float,
// and several varchars one char, and a driver may bind a parameter as either.
func (w *Rewriter) picksOneValue(key column, value *sqltree.Expr) bool {
	isLoose := func(e *sqltree.Expr) bool { return w.column(e).Inexact }
	if key.Inexact || value.HasFunc(isLoose) {
		return false
	}
	comparesInOneWay := slices.Contains([]string{"int2", "int4", "uuid", "text", "bool"}, key.BaseType) || key.Labels != nil
	return comparesInOneWay || value.IsLiteral(sqltree.String) || compareAlike(key, ofType(w.typeOf(value).Name))
}
