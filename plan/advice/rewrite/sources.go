package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// queriesUnder returns a query and all that are nested in it.
func (w *Rewriter) queriesUnder(q *sqltree.Query) []*sqltree.Query {
	return lists.Filter(w.Queries, func(inner *sqltree.Query) bool { return inner.Within(q) })
}

// sourcesUnder returns the sources of a query, and of all that are nested in it.
func (w *Rewriter) sourcesUnder(q *sqltree.Query) []*sqltree.Source {
	return lists.Filter(w.Sources, func(s *sqltree.Source) bool { return s.In.Within(q) })
}

// sourcesOf returns every table, subquery and join in a query's own FROM.
func (w *Rewriter) sourcesOf(q *sqltree.Query) []*sqltree.Source {
	return lists.Filter(w.Sources, func(s *sqltree.Source) bool { return s.In == q })
}

// hasName returns a test for the sources that go by a name.
func hasName(name string) func(*sqltree.Source) bool {
	return func(s *sqltree.Source) bool { return s.Name() == name }
}

// nameOf returns what qualifies a source's columns, as SQL.
func nameOf(s *sqltree.Source) string { return sqltext.Identifier(s.Name()) }

func isLateral(s *sqltree.Source) bool { return s.Lateral }

// relation returns the table or view that a source names, or nil.
func (w *Rewriter) relation(s *sqltree.Source) *catalog.Table {
	for i, r := range w.schema.Tables {
		if s.CTE == nil && r.Written == (catalog.Name{Schema: s.Schema, Name: s.Table}) {
			return &w.schema.Tables[i]
		}
	}
	return nil
}

func (w *Rewriter) isTable(s *sqltree.Source) bool {
	t := w.relation(s)
	return t != nil && !t.View && !t.Foreign
}

func (w *Rewriter) isView(s *sqltree.Source) bool {
	return w.relation(s) != nil && w.relation(s).View
}

func (w *Rewriter) isNondeterministicView(s *sqltree.Source) bool {
	return w.relation(s) != nil && w.relation(s).Nondeterministic
}

// onlyTable returns the table of a SELECT that reads just one, under its columns' own names, or nil.
func (w *Rewriter) onlyTable(q *sqltree.Query) *catalog.Table {
	isSingle := q.Kind == sqltree.Select && len(q.From) == 1
	if !isSingle || q.From[0].Renames != nil || !w.isTable(q.From[0]) {
		return nil
	}
	return w.relation(q.From[0])
}

// fromItems returns the sources whose names can qualify a column.
func fromItems(sources ...*sqltree.Source) (all []*sqltree.Source) {
	for _, s := range sources {
		if s.Join != sqltree.NoJoin && s.Alias == "" {
			all = append(all, fromItems(s.Left, s.Right)...)
		} else {
			all = append(all, s)
		}
	}
	return all
}

// queryOf returns the query behind a subquery or a CTE's name, or nil.
func queryOf(s *sqltree.Source) *sqltree.Query {
	if s.CTE != nil {
		return s.CTE.Query
	}
	return s.Query
}

// readersOf returns the sources that stand for a subquery or a CTE.
func (w *Rewriter) readersOf(q *sqltree.Query) []*sqltree.Source {
	return lists.Filter(w.Sources, func(s *sqltree.Source) bool { return queryOf(s) == q })
}

// mayBeSeveral reports whether a source is a view or a subquery, whose columns may come from different tables.
func (w *Rewriter) mayBeSeveral(s *sqltree.Source) bool {
	return queryOf(s) != nil || w.isView(s)
}

// mayJoin reports whether a query may read several tables.
func (w *Rewriter) mayJoin(q *sqltree.Query) bool {
	sources := fromItems(q.From...)
	return len(sources) > 1 || slices.ContainsFunc(sources, w.mayBeSeveral)
}
