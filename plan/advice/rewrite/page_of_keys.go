package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// PageOfKeys finds the keys of a page first, in no more tables than that takes.
// OFFSET and the sort then handle only keys, which an index may hold, and only the page is fetched, joined and grouped.
func PageOfKeys(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, q := range w.Queries {
		isOrderedPage := q.Kind == sqltree.Select && q.Limit != nil && q.OrderBy != nil
		skipsGroupsOrJoins := q.Offset != nil || q.GroupBy != nil || len(fromItems(q.From...)) > 1
		if !isOrderedPage || !w.reads(q, aim) || !skipsGroupsOrJoins {
			continue
		}
		found := w.pageOfFirstTable(q)
		if found == nil {
			found = w.pageOfJoins(q)
		}
		all = append(all, found...)
	}
	return all
}

// pageOfFirstTable is for a query whose first table settles the page alone.
func (w *Rewriter) pageOfFirstTable(q *sqltree.Query) []Rewrite {
	if len(q.From) != 1 {
		return nil
	}
	first := fromItems(q.From...)[0]
	key, keyed := w.rowKey(first)
	if !keyed || !w.pagesBy(first) || !w.makesOneRowOfEach(first) {
		return nil
	}
	filter := where(w.terms(q.Where)...)
	tail := sqltree.Span{Start: q.OrderClause.Start, End: q.End}
	page := " WHERE " + key.qualified() + " IN (SELECT " + key.qualified() + " FROM " + w.Text(first.Span) + filter + " " + w.Text(tail) + ")"
	return w.reshaping(Rewrite{Why: "Each row of " + key.table.SQL + " produces one row of the result, so LIMIT keeps the same keys."}, q,
		replaceWhere(q, page), withoutLimit(q))
}

func withoutLimit(q *sqltree.Query) sqltree.Edit {
	return sqltree.Edit{Span: sqltree.Span{Start: q.OrderClause.End, End: q.End}}
}

// pageOfJoins is for a page that is chosen by other tables too, or by an aggregate. It leaves out the joins that only add columns.
func (w *Rewriter) pageOfJoins(q *sqltree.Query) []Rewrite {
	needsOtherRows := q.Distinct || q.GroupingSets || w.hasWindow(q) || w.returnsSets(q)
	if needsOtherRows || !w.hasPlainJoins(q) || !w.canReshape(q) {
		return nil
	}
	key, keyed := w.resultKey(q)
	if !keyed {
		return nil
	}
	choosers := sortKeys(q)
	var order []sqltree.Edit
	for i, by := range choosers {
		if isConstant(by) || by.Is(sqltree.Opaque) || w.mayFail(by) {
			return nil
		}
		// The keys' query has other targets, so none is named or numbered.
		text := w.text(by)
		if c := w.column(by); c.source != nil {
			text = c.qualified()
		}
		order = append(order, w.editOf(q.OrderBy[i].Expr, text))
	}
	choosers = append(choosers, q.Having)
	grouping, ok := w.groupingFor(key, choosers)
	sparesWork := q.GroupBy != nil
	from, traced := w.fromFor(q, append(choosers, q.Where), func(join *sqltree.Source) bool {
		once, always := w.matches(join)
		keepsEachRow := join.Join == sqltree.Left || always
		mayGo := once && keepsEachRow && isLeftmost(join) && join.Right != key.source
		sparesWork = sparesWork || mayGo
		return mayGo
	})
	if !ok || !traced || !sparesWork {
		return nil
	}
	tail := w.Text(sqltree.Span{Start: q.OrderClause.Start, End: q.End}, order...)
	page := key.qualified() + " IN (SELECT " + key.qualified() + " FROM " + from + where(w.terms(q.Where)...) + grouping + " " + tail + ")"
	r := Rewrite{Slight: true, Why: "Each row of the result comes from a different row of " + key.table.SQL + ", and the subquery chooses the keys in the same way as the query."}
	return w.reshaping(r, q, append(addToWhere(q, page), withoutLimit(q))...)
}

// resultKey returns a table's key that has another value in each row of a query's result.
func (w *Rewriter) resultKey(q *sqltree.Query) (column, bool) {
	for _, s := range fromItems(q.From...) {
		key, keyed := w.rowKey(s)
		if !keyed || mayBeMissing(s) {
			continue
		}
		settled := w.settledBy(q, []column{key})
		isKey := func(by *sqltree.Expr) bool { return w.column(by).is(key) }
		splitsRow := func(by *sqltree.Expr) bool { return !slices.Contains(settled, w.column(by).source) }
		groupsByKey := slices.ContainsFunc(q.GroupBy, isKey) && !slices.ContainsFunc(q.GroupBy, splitsRow)
		if groupsByKey || !w.groups(q) && len(settled) == len(fromItems(q.From...)) {
			return key, true
		}
	}
	return column{}, false
}

// groupingFor returns the GROUP BY and HAVING by which a key's query makes the same groups, and can work the expressions out.
func (w *Rewriter) groupingFor(key column, exprs []*sqltree.Expr) (clauses string, ok bool) {
	q := key.source.In
	if q.GroupBy == nil {
		return "", true
	}
	keys := []string{key.qualified()}
	var collect func(e *sqltree.Expr) bool
	collect = func(e *sqltree.Expr) bool {
		c := w.column(e)
		switch {
		case e == nil || w.isAggregate(e):
			return true
		case hasQuery(e), e.Is(sqltree.Column) && c.BaseType == "":
			return false
		case c.isOf(q):
			keys = lists.AppendNew(keys, c.qualified())
		}
		return lists.Every(e.Args, collect)
	}
	ok = lists.Every(exprs, collect)
	clauses = " GROUP BY " + commas(keys)
	if q.Having != nil {
		clauses += " HAVING " + w.text(q.Having)
	}
	return clauses, ok
}

// pagesBy reports whether a query's WHERE and ORDER BY would mean the same with no other table.
func (w *Rewriter) pagesBy(s *sqltree.Source) bool {
	for _, by := range s.In.OrderBy {
		if c := w.column(by.Expr); c.source != s || !c.is(w.column(sortedExpr(by.Expr))) {
			return false
		}
	}
	sources, traced := w.sourcesIn(s.In.Where)
	return traced && lists.Every(sources, func(other *sqltree.Source) bool { return other == s })
}

func (w *Rewriter) makesOneRowOfEach(first *sqltree.Source) bool {
	q := first.In
	dropsRows := q.Distinct || q.Locks || q.Having != nil
	needsOtherRows := q.GroupingSets || w.hasWindow(q)
	if dropsRows || needsOtherRows || w.returnsSets(q) {
		return false
	}
	keys := w.groupColumns(q)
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
