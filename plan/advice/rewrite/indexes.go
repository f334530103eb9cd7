package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// equalColumns returns the names of a source's columns that some terms set equal to a fixed value, one for each such term.
func (w *Rewriter) equalColumns(s *sqltree.Source, terms []*sqltree.Expr) (names []string) {
	for _, term := range terms {
		c, ok := comparisonOf(term)
		own := w.column(c.key)
		if ok && c.operator == "=" && own.source == s {
			names = append(names, own.Name)
		}
	}
	return names
}

// splitKeys returns the first keys of an index that are among the fixed columns, and the column after those, or "".
// A search for the fixed values finds its rows in the order of that column.
func splitKeys(keys []catalog.Key, fixed []string) (leading []string, next string) {
	for _, key := range keys {
		if !slices.Contains(fixed, key.Column()) {
			return leading, key.Column()
		}
		leading = append(leading, key.Column())
	}
	return leading, ""
}

// hasNext reports whether one of some indexes has a column right after its fixed ones.
func hasNext(indexes [][]catalog.Key, fixed []string, name string) bool {
	return slices.ContainsFunc(indexes, func(keys []catalog.Key) bool {
		_, next := splitKeys(keys, fixed)
		return next != "" && next == name
	})
}

// leadsIndex reports whether a B-tree starts with the column.
func leadsIndex(c column) bool {
	return c.table != nil && hasNext(indexOrders(c.table), nil, c.Name)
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

// indexOrders lists the orders in which a table's indexes hold all its rows.
func indexOrders(t *catalog.Table) (all [][]catalog.Key) {
	for _, index := range t.Indexes {
		if keys := plainKeys(index); keys != nil {
			all = append(all, keys)
		}
	}
	return all
}

// indexOrdersFor is indexOrders with the partial indexes whose predicate plainly follows from some terms. It guides a choice, and no rewrite's rows depend on it.
func (w *Rewriter) indexOrdersFor(s *sqltree.Source, t *catalog.Table, terms []*sqltree.Expr) (all [][]catalog.Key) {
	isMet := func(needed *sqltree.Expr) bool {
		return slices.ContainsFunc(terms, func(term *sqltree.Expr) bool { return w.meets(s, term, needed) })
	}
	for _, index := range t.Indexes {
		predicate, _ := sqltree.ParseExpression(index.Predicate) // what cannot be read has no Expr
		if predicate.Expr != nil && lists.Every(predicate.Terms(), isMet) {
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
		return lists.Every(term.Arms(), w.rejectsNull(name))
	case needed.Is(sqltree.Operator, "=") && needed.Args[0].Uncast().Is(sqltree.Column) && compares:
		value, wanted := c.values[0].Uncast(), needed.Args[1].Uncast()
		return c.operator == "=" && c.key == name && wanted.Is(sqltree.Constant) && value.Is(sqltree.Constant, wanted.Name)
	default:
		return needed.Is(sqltree.Test) && term.SQL == needed.SQL
	}
}

func reversed(keys []catalog.Key) []catalog.Key { return lists.Map(keys, catalog.Key.Reversed) }
