package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/sqltree"
)

// isExtreme reports whether e is min() or max() of a group's rows.
func (w *Rewriter) isExtreme(e *sqltree.Expr) bool {
	return w.isBuiltin(e, "min", "max") && len(e.Args) == 1
}

func (w *Rewriter) isAggregate(e *sqltree.Expr) bool {
	return e.Is(sqltree.Call) && e.Window == nil && w.routine(e).Aggregate
}

func isWindowed(e *sqltree.Expr) bool { return e.Window != nil }

func hasQuery(e *sqltree.Expr) bool { return e.Query != nil }

// own returns the expressions at a query's own level that pass a test.
func (w *Rewriter) own(q *sqltree.Query, test func(*sqltree.Expr) bool) (found []*sqltree.Expr) {
	for _, e := range w.Exprs {
		if e.In == q && test(e) {
			found = append(found, e)
		}
	}
	return found
}

// aggregates returns those of a query. One in a subquery that reads only this query's columns is among them.
func (w *Rewriter) aggregates(q *sqltree.Query) (found []*sqltree.Expr) {
	for _, e := range w.Exprs {
		if !w.isAggregate(e) || !e.In.Within(q) {
			continue
		}
		names := w.namesIn(e)
		isOwn := func(name *sqltree.Expr) bool { s := w.column(name).source; return s == nil || s.In != q }
		if e.In == q || names != nil && !slices.ContainsFunc(names, isOwn) {
			found = append(found, e)
		}
	}
	return found
}

// groups reports whether a query makes one row of several.
func (w *Rewriter) groups(q *sqltree.Query) bool {
	return q.GroupBy != nil || q.Having != nil || w.aggregates(q) != nil
}

func (w *Rewriter) returnsSets(q *sqltree.Query) bool {
	return w.own(q, func(e *sqltree.Expr) bool { return e.Is(sqltree.Call) && e.Join == nil && w.routine(e).Set }) != nil
}

// isRowByRow reports whether each row of a SELECT comes of one row of its FROM, whatever the others are.
func (w *Rewriter) isRowByRow(q *sqltree.Query) bool {
	return isPlainSelect(q) && !q.Distinct && w.keepsRowCount(q)
}

func hasLimit(q *sqltree.Query) bool { return q.Limit != nil || q.Offset != nil }

// isRepeatable reports whether what a query holds is sure to give the same rows, and no new error, under any plan.
func (w *Rewriter) isRepeatable(q *sqltree.Query) bool {
	if w.reliesOnPlan(q) {
		return false
	}
	for _, inner := range w.Queries {
		if inner != q && inner.Within(q) && w.choosesAmongRows(inner) {
			return false
		}
	}
	// A sample, for one, is drawn anew.
	return !slices.ContainsFunc(w.Sources, func(s *sqltree.Source) bool {
		isKnown := s.Join != sqltree.NoJoin || s.Table != "" || s.Query != nil
		view := w.relation(s)
		isSample, viewVaries := !isKnown && !s.Called, view != nil && view.Nondeterministic
		return s.In.Within(q) && (isSample || viewVaries)
	})
}

// choosesAmongRows reports whether a query changes or locks rows, or chooses among them by an order that no key settles.
func (w *Rewriter) choosesAmongRows(q *sqltree.Query) bool {
	isOpen := func(among stage, keys ...[]*sqltree.Expr) bool {
		return !w.newTie(q, slices.Concat(keys...), nil).looksAlike(among)
	}
	numbers := func(e *sqltree.Expr) bool {
		return isWindowed(e) && (w.groups(q) || len(w.newTie(q, append(keysOf(q, e.Window.Order), e.Window.Partition...), nil).whole) < len(leaves(q.From...)))
	}
	order := keysOf(q, q.OrderBy)
	changesRows := q.Kind == sqltree.Write || q.Locks
	cutsAmongTies := hasLimit(q) && isOpen(amongResults, order)
	keepsOneOfTies := q.DistinctOn != nil && isOpen(withinGroups, order, distinctKeys(q))
	choosesByChance := cutsAmongTies || keepsOneOfTies || w.own(q, numbers) != nil
	return changesRows || choosesByChance
}

// isConstant reports whether an expression has one value for the whole statement, and is cheap to work out again.
func isConstant(e *sqltree.Expr) bool {
	return !e.HasFunc(func(part *sqltree.Expr) bool { return part.Is(sqltree.Column) || hasQuery(part) })
}

// isFilter reports whether e only decides which rows are kept, so that NULL does as false does.
func isFilter(e *sqltree.Expr) bool {
	for e.Parent.Is(sqltree.And) || e.Parent.Is(sqltree.Or) {
		e = e.Parent
	}
	return isWholeCondition(e)
}

func isWholeCondition(e *sqltree.Expr) bool {
	return e == e.In.Where || e.Join != nil && e == e.Join.On
}

// inCondition reports whether e is any part of a WHERE or an ON.
func inCondition(e *sqltree.Expr) bool {
	for e.Parent != nil {
		e = e.Parent
	}
	return isWholeCondition(e)
}

// conjunction returns e and the terms that AND joins it to.
func conjunction(e *sqltree.Expr) []*sqltree.Expr { return outermostAnd(e).Terms() }

func outermostAnd(e *sqltree.Expr) *sqltree.Expr {
	for e.Parent.Is(sqltree.And) {
		e = e.Parent
	}
	return e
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
	return q.Outer != nil && slices.ContainsFunc(w.Exprs, func(e *sqltree.Expr) bool {
		isBareStar := isUnqualified(e) && e.Name == "*"
		if !e.Is(sqltree.Column) || !e.In.Within(q) || isBareStar {
			return false
		}
		s := w.column(e).source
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
	return !w.groups(q) && w.own(q, isWindowed) == nil && !w.returnsSets(q)
}

// readsAllRows reports whether a SELECT has a FROM, and neither a WITH nor a LIMIT, so that its FROM and WHERE can stand by themselves.
func readsAllRows(q *sqltree.Query) bool {
	hasOwnSources := q.From != nil && q.With == nil
	return q.Kind == sqltree.Select && hasOwnSources && !hasLimit(q)
}
