package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

func isSortKey(e *sqltree.Expr) bool {
	return slices.Contains(e.In.DistinctOn, e) || slices.ContainsFunc(e.In.OrderBy, func(key sqltree.SortKey) bool { return key.Expr == e })
}

// namesTarget reports whether e is a key of ORDER BY or DISTINCT ON that stands for a target.
func namesTarget(e *sqltree.Expr) bool { return isSortKey(e) && sortedExpr(e) != e }

// sortedExpr returns what a key of ORDER BY or DISTINCT ON means, since it may name or number a target.
func sortedExpr(key *sqltree.Expr) *sqltree.Expr {
	for _, target := range key.In.Targets {
		if isUnqualified(key) && target.Output == key.Name && !isStar(target) {
			return target.Expr
		}
	}
	return numberedTarget(key)
}

func numberedTarget(key *sqltree.Expr) *sqltree.Expr {
	position, isInteger := integer(key)
	targets := key.In.Targets
	isPosition := isInteger && position >= 1 && position <= int64(len(targets))
	if !isPosition || slices.ContainsFunc(targets[:position], isStar) {
		return key
	}
	return targets[position-1].Expr
}

// groupedExpr returns what a key of GROUP BY means. There, a source's column goes before a target of the same name.
func (w *Rewriter) groupedExpr(key *sqltree.Expr) *sqltree.Expr {
	if w.column(key).source != nil {
		return key
	}
	return sortedExpr(key)
}

func (w *Rewriter) groupKeys(q *sqltree.Query) []*sqltree.Expr {
	return lists.Map(q.GroupBy, w.groupedExpr)
}

// groupColumns returns a column for each key of GROUP BY. That of an expression has no source.
func (w *Rewriter) groupColumns(q *sqltree.Query) []column {
	return lists.Map(w.groupKeys(q), w.column)
}

// orderOf returns a query's ORDER BY, with the expressions that its names and numbers stand for.
func orderOf(q *sqltree.Query) (order []sqltree.SortKey) {
	for _, key := range q.OrderBy {
		key.Expr = sortedExpr(key.Expr)
		order = append(order, key)
	}
	return order
}

// sortKeys returns the expressions that a query's ORDER BY sorts by.
func sortKeys(q *sqltree.Query) []*sqltree.Expr {
	return lists.Map(q.OrderBy, func(key sqltree.SortKey) *sqltree.Expr { return sortedExpr(key.Expr) })
}

func distinctKeys(q *sqltree.Query) []*sqltree.Expr { return lists.Map(q.DistinctOn, sortedExpr) }

// windowKeys returns the expressions by which a window orders and partitions its rows.
func windowKeys(call *sqltree.Expr) []*sqltree.Expr {
	order := lists.Map(call.Window.Order, func(key sqltree.SortKey) *sqltree.Expr { return key.Expr })
	return append(order, call.Window.Partition...)
}
