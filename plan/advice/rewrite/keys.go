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

// ordersOfRows is orders with the partial indexes whose predicate plainly follows from some terms. It guides a choice, and no rewrite's rows depend on it.
func (w *Rewriter) ordersOfRows(s *sqltree.Source, t *catalog.Table, terms []*sqltree.Expr) (all [][]catalog.Key) {
	isUnmet := func(needed *sqltree.Expr) bool {
		return !slices.ContainsFunc(terms, func(term *sqltree.Expr) bool { return w.meets(s, term, needed) })
	}
	for _, index := range t.Indexes {
		predicate, _ := sqltree.ParseExpression(index.Predicate) // what cannot be read has no Expr
		if predicate.Expr != nil && !slices.ContainsFunc(predicate.Terms(), isUnmet) {
			index.Predicate = ""
		}
		if keys := plainKeys(index); keys != nil {
			all = append(all, keys)
		}
	}
	return all
}

// meets reports whether a source's rows that pass a term pass a part of an index's predicate too.
func (w *Rewriter) meets(s *sqltree.Source, term, needed *sqltree.Expr) bool {
	name := term.Find(func(e *sqltree.Expr) bool {
		return w.column(e).source == s && needed.HasFunc(func(part *sqltree.Expr) bool { return part.Is(sqltree.Column, w.column(e).Name) })
	})
	switch c, compares := comparisonOf(term); {
	case name == nil:
		return false
	case needed.Is(sqltree.Test, "IS NOT NULL") && needed.Args[0].Is(sqltree.Column):
		return !slices.ContainsFunc(term.Arms(), func(arm *sqltree.Expr) bool { return !w.rejectsNull(name)(arm) })
	case needed.Is(sqltree.Operator, "=") && needed.Args[0].Uncast().Is(sqltree.Column) && compares:
		value, wanted := c.values[0].Uncast(), needed.Args[1].Uncast()
		return c.operator == "=" && c.key == name && wanted.Is(sqltree.Constant) && value.Is(sqltree.Constant, wanted.Name)
	default:
		return needed.Is(sqltree.Test) && term.SQL == needed.SQL
	}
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
