package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

// PageOfKeys finds the keys of a page in the first table alone, where each of its rows makes one row of the result.
// OFFSET then skips only keys, which an index may hold, and only the page is fetched, joined and grouped.
func PageOfKeys(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, q := range w.Queries {
		isOrderedPage := q.Kind == sqltree.Select && q.Limit != nil && q.OrderBy != nil
		skipsOrGroups := q.Offset != nil || q.GroupBy != nil
		readsOneJoinTree := len(q.From) == 1 && w.reads(q, aim)
		if !isOrderedPage || !skipsOrGroups || !readsOneJoinTree {
			continue
		}
		first := leaves(q.From...)[0]
		key, keyed := w.rowKey(first)
		if !keyed || !w.pagesBy(first) || !w.makesOneRowOfEach(first) {
			continue
		}
		filter := where(w.terms(q.Where)...)
		tail := sqltree.Span{Start: q.OrderClause.Start, End: q.End}
		page := " WHERE " + key.qualified() + " IN (SELECT " + key.qualified() + " FROM " + w.Text(first.Span) + filter + " " + w.Text(tail) + ")"
		all = append(all, w.reshaping(Rewrite{Why: "Each row of " + key.table.SQL + " makes one row of the result, so the page has the same keys."}, q,
			refiltered(q, page), sqltree.Edit{Span: sqltree.Span{Start: q.OrderClause.End, End: q.End}})...)
	}
	return all
}

// pagesBy reports whether a query's WHERE and ORDER BY would mean the same with no other table.
func (w *Rewriter) pagesBy(s *sqltree.Source) bool {
	for _, by := range s.In.OrderBy {
		if c := w.column(by.Expr); c.source != s || !c.is(w.column(sorted(by.Expr))) {
			return false
		}
	}
	if s.In.Where == nil {
		return true
	}
	sources, traced := w.sourcesIn(s.In.Where)
	return traced && !slices.ContainsFunc(sources, func(other *sqltree.Source) bool { return other != s })
}

func (w *Rewriter) makesOneRowOfEach(first *sqltree.Source) bool {
	q := first.In
	dropsRows := q.Distinct || q.Locks || q.Having != nil
	needsOtherRows := q.GroupingSets || w.own(q, isWindowed) != nil
	if dropsRows || needsOtherRows || w.returnsSets(q) {
		return false
	}
	var keys []column
	for _, key := range q.GroupBy {
		keys = append(keys, w.column(w.grouped(key)))
	}
	if w.groups(q) && (!holdsKey(keys) || slices.ContainsFunc(keys, func(c column) bool { return c.source != first })) {
		return false
	}
	for join := first.Parent; join != nil; join = join.Parent {
		once, always := w.matches(join)
		mayDropRow, mayRepeatRow := !always && join.Join != sqltree.Left, !once && keys == nil
		if mayDropRow || mayRepeatRow {
			return false
		}
	}
	return true
}

// matches reports whether a join finds at most one row on its right, by a key, and whether a foreign key makes it sure to find it.
func (w *Rewriter) matches(join *sqltree.Source) (once, always bool) {
	table := w.relation(join.Right)
	readsWholeTable := table != nil && !join.Right.Only
	if !isFilteredByOn(join.Right) || !readsWholeTable || join.On == nil {
		return false, false
	}
	key, other := w.joinKey(join.On, join.Right)
	to, from := w.column(key), w.column(other)
	if key == nil || !slices.ContainsFunc(uniqueKeys(table), func(names []string) bool { return slices.Equal(names, []string{to.Name}) }) {
		return false, false
	}
	refers := func(p catalog.Reference) bool { return p.Column == from.Name && p.SQL == table.SQL && p.Key == to.Name }
	return true, from.NotNull && from.table != nil && slices.ContainsFunc(from.table.References, refers)
}
