package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltree"
)

// This file finds the joins that make no copies of a row, and writes a FROM without the joins that are not needed.

// hasPlainJoins reports whether a query reads only named tables and subqueries, by inner and left joins with ON.
func (w *Rewriter) hasPlainJoins(q *sqltree.Query) bool {
	isOdd := func(s *sqltree.Source) bool {
		return s.In == q && (s.Lateral || s.Called || s.Join == sqltree.Right || s.Join == sqltree.Full)
	}
	return q.Kind == sqltree.Select && q.From != nil && w.canRewriteFrom(q) && !slices.ContainsFunc(w.Sources, isOdd)
}

// settledBy returns the tables of a query with plain joins of which two joined rows hold the same row, if they agree on some columns.
// Unlike a tie, it never takes two rows that only look alike for one.
func (w *Rewriter) settledBy(q *sqltree.Query, known []column) (settled []*sqltree.Source) {
	isKnown := func(c column) bool {
		return slices.Contains(settled, c.source) || slices.ContainsFunc(known, func(k column) bool { return k.source == c.source && k.Name == c.Name && c.Name != "" })
	}
	for count := -1; count < len(settled); {
		count = len(settled)
		for _, s := range leaves(q.From...) {
			if !slices.Contains(settled, s) && w.isTable(s) && holdsKey(w.fixedColumns(s, isKnown)) {
				settled = append(settled, s)
			}
		}
	}
	return settled
}

func (w *Rewriter) isTable(s *sqltree.Source) bool {
	t := w.relation(s)
	return t != nil && !t.View && !t.Foreign
}

// fixedColumns returns the columns of a table that are known, or that have to equal a known column or a constant.
func (w *Rewriter) fixedColumns(s *sqltree.Source, isKnown func(column) bool) (fixed []column) {
	for _, c := range w.columnsOf(s) {
		if isKnown(c) {
			c.NotNull = c.table.Column(c.Name).NotNull // a left join makes up only one row in the table's place
			fixed = append(fixed, c)
		}
	}
	if !w.isPresenceFixed(s, isKnown) {
		return fixed
	}
	addEqual := func(c column) {
		c.NotNull = true
		fixed = append(fixed, c)
	}
	for _, l := range w.directLinks(s) {
		if w.isTable(l.other.source) && isKnown(l.other) && areAlike(l.own, l.other) && !l.own.Inexact {
			addEqual(l.own)
		}
	}
	for _, term := range w.filtersOf(s) {
		if own, ok := w.equality(term); ok && own.source == s && w.picksOneValue(own, term) {
			addEqual(own)
		}
	}
	return fixed
}

// isPresenceFixed reports whether the known columns decide if the outer joins above a table find it a row. If an ON also tests
// another column, as in "LEFT JOIN c ON c.id = a.c_id AND b.active", one row of a can come both with c's row and with NULLs.
func (w *Rewriter) isPresenceFixed(s *sqltree.Source, isKnown func(column) bool) bool {
	for side := s; side.Parent != nil; side = side.Parent {
		join := side.Parent
		if !isOptionalSide(side) {
			continue
		}
		kept := leaves(join.Left)
		if side == join.Left {
			kept = leaves(join.Right)
		}
		var tested []column
		for _, name := range w.namesIn(join.On) {
			tested = append(tested, w.column(name))
		}
		for _, name := range join.Using {
			tested = append(tested, w.columnAmong(name, kept...))
		}
		varies := func(c column) bool { return c.source == nil || slices.Contains(kept, c.source) && !isKnown(c) }
		if join.Join == sqltree.Full || join.Natural || slices.ContainsFunc(tested, varies) {
			return false
		}
	}
	return true
}

// picksOneValue reports whether an equality with a constant compares as the column's own type does.
// As a float, for one, two large integers may both equal a value.
func (w *Rewriter) picksOneValue(own column, equality *sqltree.Expr) bool {
	c, _ := comparisonOf(equality)
	value := c.values[0]
	_, isWhole := integer(value)
	takesAnyBinding := slices.Contains([]string{"int2", "int4", "uuid", "text", "bool"}, own.BaseType)
	isPlain := isWhole || value.IsLiteral(sqltree.String) || value.IsLiteral(sqltree.Boolean) || value.Is(sqltree.Parameter) && takesAnyBinding
	return isPlain && !own.Inexact
}

// settlesAll reports whether no two joined rows of a query agree on the columns.
func (w *Rewriter) settlesAll(q *sqltree.Query, known []column) bool {
	return len(w.settledBy(q, known)) == len(leaves(q.From...))
}

// fromFor returns a query's FROM without the joined tables that the expressions do not name, where a test lets their join go.
// It reports false if a name cannot be traced.
func (w *Rewriter) fromFor(q *sqltree.Query, exprs []*sqltree.Expr, mayGo func(join *sqltree.Source) bool) (items []string, ok bool) {
	var needed []*sqltree.Source
	ok = true
	need := func(e *sqltree.Expr) {
		if e != nil {
			sources, traced := w.sourcesIn(e)
			needed, ok = append(needed, sources...), ok && traced
		}
	}
	for _, e := range exprs {
		need(e)
	}
	// The last join is looked at first, since its ON may be all that needs an earlier one.
	var write func(n *sqltree.Source) string
	write = func(n *sqltree.Source) string {
		switch {
		case n.Join == sqltree.NoJoin:
			return w.Text(n.Span)
		case n.Right.Join == sqltree.NoJoin && !slices.Contains(needed, n.Right) && mayGo(n):
			return write(n.Left)
		}
		need(n.On)
		right := write(n.Right)
		if n.Right.Join != sqltree.NoJoin {
			right = "(" + right + ")"
		}
		return joined(write(n.Left), n.Join, right, w.terms(n.On))
	}
	for _, tree := range q.From {
		items = append(items, write(tree))
	}
	return items, ok
}

func commas(items []string) string { return strings.Join(items, ", ") }

// isOuterLeft reports whether a join is a left join that is not inside the right side of another.
func isOuterLeft(join *sqltree.Source) bool { return join.Join == sqltree.Left && isOnSpine(join) }

// isOnSpine reports whether a join is on the left side of every join around it.
func isOnSpine(join *sqltree.Source) bool {
	return join.Parent == nil || join.Parent.Left == join && isOnSpine(join.Parent)
}
