package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// isExtreme reports whether e is min() or max() of a group's rows.
func (w *Rewriter) isExtreme(e *sqltree.Expr) bool {
	return w.isBuiltin(e, "min", "max") && len(e.Args) == 1
}

func (w *Rewriter) isAggregate(e *sqltree.Expr) bool {
	return e.Is(sqltree.Call) && e.Window == nil && w.routine(e).Aggregate
}

// exprsOf returns the expressions at a query's own level that pass a test.
func (w *Rewriter) exprsOf(q *sqltree.Query, test func(*sqltree.Expr) bool) []*sqltree.Expr {
	return lists.Filter(w.Exprs, func(e *sqltree.Expr) bool { return e.In == q && test(e) })
}

func (w *Rewriter) hasWindow(q *sqltree.Query) bool { return w.exprsOf(q, isWindowed) != nil }

// aggregates returns those of a query. One in a subquery that reads only this query's columns is among them.
func (w *Rewriter) aggregates(q *sqltree.Query) []*sqltree.Expr {
	return lists.Filter(w.Exprs, func(e *sqltree.Expr) bool {
		if !w.isAggregate(e) || !e.In.Within(q) {
			return false
		}
		columns := w.columnsIn(e)
		return e.In == q || columns != nil && lists.Every(columns, func(c column) bool { return c.isOf(q) })
	})
}

// groups reports whether a query makes one row of several.
func (w *Rewriter) groups(q *sqltree.Query) bool {
	return q.GroupBy != nil || q.Having != nil || w.aggregates(q) != nil
}

func (w *Rewriter) returnsSets(q *sqltree.Query) bool {
	return w.exprsOf(q, func(e *sqltree.Expr) bool { return e.Is(sqltree.Call) && e.Join == nil && w.routine(e).Set }) != nil
}

// isRowByRow reports whether each row of a SELECT comes of one row of its FROM, whatever the others are.
func (w *Rewriter) isRowByRow(q *sqltree.Query) bool {
	return isPlainSelect(q) && !q.Distinct && w.keepsRowCount(q)
}

// listsAllRows reports whether a SELECT gives one row for each of its FROM that passes WHERE, and would give the same again.
func (w *Rewriter) listsAllRows(q *sqltree.Query) bool {
	return w.isRowByRow(q) && !hasLimit(q) && w.isRepeatable(q)
}

func hasLimit(q *sqltree.Query) bool { return q.Limit != nil || q.Offset != nil }

// isRepeatable reports whether what a query holds is sure to give the same rows, and no new error, under any plan.
func (w *Rewriter) isRepeatable(q *sqltree.Query) bool {
	chooses := func(inner *sqltree.Query) bool { return inner != q && w.choosesAmongRows(inner) }
	// A sample, for one, is drawn anew.
	varies := func(s *sqltree.Source) bool {
		isSample := s.Lateral && s.Query == nil && !s.Called
		return isSample || w.isNondeterministicView(s)
	}
	return !w.reliesOnPlan(q) && !slices.ContainsFunc(w.queriesUnder(q), chooses) && !slices.ContainsFunc(w.sourcesUnder(q), varies)
}

// choosesAmongRows reports whether a query changes or locks rows, or chooses among them by an order that no key settles.
func (w *Rewriter) choosesAmongRows(q *sqltree.Query) bool {
	hasTies := func(among stage, keys []*sqltree.Expr) bool { return !w.newTie(q, keys, nil).looksAlike(among) }
	numbersTies := func(e *sqltree.Expr) bool {
		return isWindowed(e) && (w.groups(q) || !w.newTie(q, windowKeys(e), nil).isOneRow())
	}
	changesRows := q.Kind == sqltree.Write || q.Locks
	cutsAmongTies := hasLimit(q) && hasTies(amongResults, sortKeys(q))
	keepsOneOfTies := q.DistinctOn != nil && hasTies(withinGroups, append(sortKeys(q), distinctKeys(q)...))
	choosesByChance := cutsAmongTies || keepsOneOfTies || w.exprsOf(q, numbersTies) != nil
	return changesRows || choosesByChance
}

// canPushInto reports whether an equality between a grouped subquery's column and another can be tested before the grouping.
func (w *Rewriter) canPushInto(own, other column) bool {
	isComputed := own.made != nil && !own.made.Is(sqltree.Column)
	// Compared as another type, the equal values of one group could be told apart.
	comparesAlike := !own.Inexact || own.BaseType == other.BaseType && other.Inexact
	isPlainColumn := !isComputed && !w.columnMayFail(own)
	return own.BaseType != "" && comparesAlike && isPlainColumn
}

// isCorrelated reports whether a query may name a column of one around it.
func (w *Rewriter) isCorrelated(q *sqltree.Query) bool {
	return q.Outer != nil && slices.ContainsFunc(w.namesUnder(q), func(name *sqltree.Expr) bool {
		s := w.column(name).source
		return s == nil || !s.In.Within(q)
	})
}

// isDeterministic reports whether a subquery gives the same rows wherever it is written.
func (w *Rewriter) isDeterministic(q *sqltree.Query) bool {
	return !w.choosesAmongRows(q) && w.isRepeatable(q)
}

// isPlainSelect reports whether a query is one SELECT that locks no rows.
func isPlainSelect(q *sqltree.Query) bool { return q.Kind == sqltree.Select && !q.Locks }

// canReshape reports whether a SELECT's clauses may be moved or repeated.
func (w *Rewriter) canReshape(q *sqltree.Query) bool { return isPlainSelect(q) && w.isRepeatable(q) }

// keepsRowCount reports whether a query has no grouping, no window and no function that returns a set.
func (w *Rewriter) keepsRowCount(q *sqltree.Query) bool {
	return !w.groups(q) && !w.hasWindow(q) && !w.returnsSets(q)
}

// readsAllRows reports whether a SELECT has a FROM, and neither a WITH nor a LIMIT, so that its FROM and WHERE can stand by themselves.
func readsAllRows(q *sqltree.Query) bool {
	hasOwnSources := q.From != nil && q.With == nil
	return q.Kind == sqltree.Select && hasOwnSources && !hasLimit(q)
}

func targetsOf(q *sqltree.Query) []*sqltree.Expr {
	return lists.Map(q.Targets, func(target sqltree.Target) *sqltree.Expr { return target.Expr })
}

// ignoresCopies reports whether a query's result is the same however often each row of its FROM comes.
func (w *Rewriter) ignoresCopies(q *sqltree.Query) bool {
	counts := func(call *sqltree.Expr) bool {
		return !call.Distinct && !w.isExtreme(call) && !w.isBuiltin(call, "bool_and", "bool_or")
	}
	if w.groups(q) {
		return !slices.ContainsFunc(w.aggregates(q), counts)
	}
	return q.Distinct && !w.hasWindow(q)
}

// canDropJoins reports whether a query keeps its rows without the left joins that nothing names.
func (w *Rewriter) canDropJoins(q *sqltree.Query) bool {
	return w.hasPlainJoins(q) && w.ignoresCopies(q) && w.canReshape(q)
}

// outsideConditions returns a query's own expressions other than WHERE and ON. For a name or number of a target, it has that target.
func (w *Rewriter) outsideConditions(q *sqltree.Query) (exprs []*sqltree.Expr) {
	for _, e := range w.exprsOf(q, func(e *sqltree.Expr) bool { return e.Parent == nil && !isWholeCondition(e) }) {
		if slices.Contains(q.GroupBy, e) {
			e = w.groupedExpr(e)
		} else if isSortKey(e) {
			e = sortedExpr(e)
		}
		exprs = append(exprs, e)
	}
	return exprs
}

// sourcesInResult returns the sources that a query reads outside its conditions, in the order of its FROM.
func (w *Rewriter) sourcesInResult(q *sqltree.Query) (kept []*sqltree.Source, ok bool) {
	var used []*sqltree.Source
	for _, e := range w.outsideConditions(q) {
		sources, traced := w.sourcesIn(e)
		if !traced {
			return nil, false
		}
		used = append(used, sources...)
	}
	return lists.Filter(fromItems(q.From...), func(s *sqltree.Source) bool { return slices.Contains(used, s) }), true
}

// mayRunAgain reports whether a query may be run many times: for each outer row, or for each step of a recursion.
func (w *Rewriter) mayRunAgain(q *sqltree.Query) bool {
	for ; q != nil; q = q.Parent {
		if w.isCorrelated(q) || slices.ContainsFunc(w.CTEs, func(cte *sqltree.CTE) bool { return cte.Query == q && w.isRecursive(cte) }) {
			return true
		}
	}
	return false
}
