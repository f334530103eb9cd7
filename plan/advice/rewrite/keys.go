package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

// holdsKey reports whether some of the columns are a key of their table, with no NULLs.
func holdsKey(columns []column) bool {
	return slices.ContainsFunc(columns, func(c column) bool {
		lacks := func(name string) bool {
			return !slices.ContainsFunc(columns, func(other column) bool { return other.source == c.source && other.Name == name && other.NotNull })
		}
		return c.table != nil && c.Type != "" && slices.ContainsFunc(c.table.Keys, func(key []string) bool { return !slices.ContainsFunc(key, lacks) })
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
func (w *Rewriter) onlyTable(q *sqltree.Query) *catalog.Relation {
	if q.Kind != sqltree.Select || len(q.From) != 1 || q.From[0].Renames != nil {
		return nil
	}
	r := w.relation(q.From[0])
	if r == nil || r.Kind == "v" || r.Kind == "f" {
		return nil
	}
	return r
}

// leads reports whether a B-tree starts with the column.
func leads(c column) bool {
	return c.table != nil && slices.ContainsFunc(c.table.Orders, func(order []catalog.Ordering) bool { return order[0].Column == c.Name })
}
