package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// holdsKey reports whether some of the columns are a key of their table, with no NULLs.
func holdsKey(columns []column) bool {
	return slices.ContainsFunc(columns, func(c column) bool {
		lacks := func(name string) bool {
			return !slices.ContainsFunc(columns, func(other column) bool { return other.source == c.source && other.Name == name && other.NotNull })
		}
		return c.table != nil && c.BaseType != "" && slices.ContainsFunc(uniqueKeys(c.table), func(key []string) bool { return !slices.ContainsFunc(key, lacks) })
	})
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

// onlyTable returns the table of a SELECT that reads just one, under its columns' own names, or nil.
func (w *Rewriter) onlyTable(q *sqltree.Query) *catalog.Table {
	if q.Kind != sqltree.Select || len(q.From) != 1 || q.From[0].Renames != nil {
		return nil
	}
	r := w.relation(q.From[0])
	if r == nil || r.View || r.Foreign {
		return nil
	}
	return r
}

// leads reports whether a B-tree starts with the column.
func leads(c column) bool {
	return c.table != nil && slices.ContainsFunc(orders(c.table), func(order []catalog.Key) bool { return order[0].Column() == c.Name })
}

func columnKey(name, order string) catalog.Key {
	return catalog.Key{Expression: sqltext.Identifier(name), Order: order}
}

// plainKeys returns the keys of a valid B-tree that holds every row, up to the first that is not a column in its usual order.
// They are quoted anew, since the server's keywords may not be ours, and keys are compared as text.
func plainKeys(index catalog.Index) (keys []catalog.Key) {
	if !index.Valid || !index.IsBTree() || index.Predicate != "" {
		return nil
	}
	for _, key := range index.Keys {
		if key.Column() == "" || key.Class != "" || key.Collation != "" {
			break
		}
		keys = append(keys, columnKey(key.Column(), key.Order))
	}
	return keys
}

// orders lists the orders in which a table's indexes hold all its rows.
func orders(t *catalog.Table) (all [][]catalog.Key) {
	for _, index := range t.Indexes {
		if keys := plainKeys(index); keys != nil {
			all = append(all, keys)
		}
	}
	return all
}

// ordersOfRows is orders with the partial indexes whose predicate names only columns that some terms test.
// Those are likely to hold the rows that pass, so this may guide a choice, but proves nothing.
func (w *Rewriter) ordersOfRows(s *sqltree.Source, terms []*sqltree.Expr) (all [][]catalog.Key) {
	isUntested := func(part *sqltree.Expr) bool {
		names := func(e *sqltree.Expr) bool { return w.column(e).source == s && w.column(e).Name == part.Name }
		return part.Is(sqltree.Column) && !slices.ContainsFunc(terms, func(term *sqltree.Expr) bool { return term.HasFunc(names) })
	}
	for _, index := range w.relation(s).Indexes {
		predicate, _ := sqltree.ParseExpression(index.Predicate) // what cannot be read has no Expr
		if predicate.Expr != nil && !predicate.HasFunc(isUntested) {
			index.Predicate = ""
		}
		if keys := plainKeys(index); keys != nil {
			all = append(all, keys)
		}
	}
	return all
}

// uniqueKeys lists the sets of a table's columns whose values are never repeated, NULL aside.
func uniqueKeys(t *catalog.Table) (all [][]string) {
	for _, index := range t.Indexes {
		var names []string
		for _, key := range plainKeys(index) {
			names = append(names, key.Column())
		}
		alwaysUnique := t.ConstraintsHold && index.Unique && !index.Deferrable
		if alwaysUnique && names != nil && len(names) == len(index.Keys) {
			all = append(all, names)
		}
	}
	return all
}
