package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/sqltree"
)

// A branch is a left join from a query's groups, and the later left joins that depend on it.
type branch []*sqltree.Source

func (b branch) has(s *sqltree.Source) bool {
	return slices.ContainsFunc(b, func(join *sqltree.Source) bool { return join.Right == s })
}

// AggregatesApart gives each aggregate of a left-joined table a subquery of its own, where the query joins several
// such tables. Their rows multiply each other, and count(DISTINCT ...) then has to take the copies out again.
func AggregatesApart(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, q := range w.Queries {
		isPlainGrouping := q.GroupBy != nil && !q.GroupingSets && !q.Distinct
		joinsSeveral := len(fromItems(q.From...)) > 2 && w.reads(q, aim)
		if !isPlainGrouping || !joinsSeveral || !w.canDropJoins(q) {
			continue
		}
		var edits []sqltree.Edit
		var gone branch
		for _, b := range w.branches(q) {
			if moved := w.asSubqueries(q, b); moved != nil {
				edits, gone = append(edits, moved...), append(gone, b...)
			}
		}
		from, traced := w.fromFor(q, nil, func(join *sqltree.Source) bool { return slices.Contains(gone, join) })
		if edits != nil && traced {
			// The planner expects an average number of rows for each group, and so misses the product of two large ones.
			r := Rewrite{Unpriced: true, Searches: true, Doubtful: aim.Doubtful}
			r.Why = "Each aggregate gets the same values, because it is not affected by duplicate rows or by the NULLs of a left join."
			all = append(all, w.reshaping(r, q, append(edits, sqltree.Edit{Span: q.FromClause.Body, Text: from})...)...)
		}
	}
	return all
}

// branches divides the left joins of a query's tables. A join depends on a branch if it finds no row where that has none.
func (w *Rewriter) branches(q *sqltree.Query) (all []branch) {
	for _, s := range fromItems(q.From...) {
		join := s.Parent
		isLeftJoined := join != nil && join.Right == s && isLeftmostLeftJoin(join)
		if !isLeftJoined || !w.isTable(s) {
			continue
		}
		at := slices.IndexFunc(all, func(b branch) bool {
			return slices.ContainsFunc(w.directLinks(s), func(l joinLink) bool { return l.term.Join == join && b.has(l.other.source) })
		})
		if at < 0 {
			all = append(all, branch{join})
		} else {
			all[at] = append(all[at], join)
		}
	}
	return all
}

// asSubqueries returns the edits that make a subquery of each aggregate of a branch. It returns nil if anything else needs the branch.
func (w *Rewriter) asSubqueries(q *sqltree.Query, b branch) (edits []sqltree.Edit) {
	isOwn := func(name *sqltree.Expr) bool { return b.has(w.column(name).source) }
	// All the rows of a group have to find the same rows in the branch.
	varies := func(name *sqltree.Expr) bool {
		c := w.column(name)
		isKey := slices.ContainsFunc(q.GroupBy, func(key *sqltree.Expr) bool { return w.column(key).is(c) })
		return !isOwn(name) && (!isKey || c.BaseType == "" || c.Inexact)
	}
	from := w.Text(b[0].Right.Span)
	var moved []*sqltree.Expr
	for i, join := range b {
		moved = append(moved, join.On)
		if i > 0 {
			from = joined(from, sqltree.Left, w.Text(join.Right.Span), w.terms(join.On))
		}
	}
	for _, call := range w.aggregates(q) {
		if !slices.ContainsFunc(w.namesIn(call), isOwn) {
			continue
		}
		skipsNulls := call.Is(sqltree.Call, "count", "sum", "min", "max", "bool_and", "bool_or", "string_agg") && w.callsBuiltin(call)
		ignoresMissingRow := skipsNulls && w.isNullWithout(call.Args[0], b)
		if call.In != q || !ignoresMissingRow || w.mayFail(call) {
			return nil
		}
		moved = append(moved, call)
		edits = append(edits, w.editOf(call, "(SELECT "+w.text(call)+" FROM "+from+where(w.terms(b[0].On)...)+")"))
	}
	var names []*sqltree.Expr
	for _, e := range moved {
		if e.HasFunc(hasQuery) {
			return nil
		}
		names = append(names, w.namesIn(e)...)
	}
	mayNeedIt := func(e *sqltree.Expr) bool {
		isUntraced := w.column(e).source == nil && !namesTarget(e)
		return e.Is(sqltree.Column) && e.In.Within(q) && (isOwn(e) || isUntraced) && !slices.Contains(names, e)
	}
	if slices.ContainsFunc(names, varies) || slices.ContainsFunc(w.Exprs, mayNeedIt) {
		return nil
	}
	return edits
}

// isNullWithout reports whether an expression is NULL in the row that a left join makes up for a branch.
func (w *Rewriter) isNullWithout(e *sqltree.Expr, b branch) bool {
	if !e.Is(sqltree.Form, "CASE") || e.Operators != nil {
		return e.Is(sqltree.Null) || b.has(w.column(e).source) && e.Name != "*"
	}
	for pair := range slices.Chunk(e.Args, 2) {
		if !w.isNullWithout(pair[len(pair)-1], b) {
			return false
		}
	}
	return true
}
