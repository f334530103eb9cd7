package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// renamesColumns reports whether a join merges columns or has an alias, which its text would lose if it were written anew.
func renamesColumns(join *sqltree.Source) bool {
	return join.Alias != "" || join.Using != nil || join.Natural
}

func isRightOrFull(join *sqltree.Source) bool {
	return join.Join == sqltree.Right || join.Join == sqltree.Full
}

// joinsAbove returns the joins that a source is a part of, the nearest first.
func joinsAbove(s *sqltree.Source) (joins []*sqltree.Source) {
	for join := s.Parent; join != nil; join = join.Parent {
		joins = append(joins, join)
	}
	return joins
}

// holds reports whether a source is a part of FROM, or lies in it.
func holds(part, s *sqltree.Source) bool { return s == part || slices.Contains(joinsAbove(s), part) }

// mayBeMissing reports whether an outer join can put NULLs in a source's place.
func mayBeMissing(s *sqltree.Source) bool {
	return s.Parent != nil && (isOptionalSide(s) || mayBeMissing(s.Parent))
}

// isOptionalSide reports whether the join right above a source keeps the rows of its other side that have no match.
func isOptionalSide(side *sqltree.Source) bool {
	switch join := side.Parent; join.Join {
	case sqltree.Left:
		return side == join.Right
	case sqltree.Right:
		return side == join.Left
	default:
		return join.Join == sqltree.Full
	}
}

// isFilteredByOn reports whether a join leaves out the rows of one of its sides that fail its condition.
func isFilteredByOn(side *sqltree.Source) bool {
	join := side.Parent
	return join.Join == sqltree.Inner || join.Join == sqltree.Left && side == join.Right
}

// isUnderUsing reports whether USING or NATURAL makes one column of a source's and another's.
func isUnderUsing(s *sqltree.Source) bool {
	return slices.ContainsFunc(joinsAbove(s), func(join *sqltree.Source) bool { return join.Using != nil || join.Natural })
}

// isLeftmostLeftJoin reports whether a join is a left join that is not inside the right side of another.
func isLeftmostLeftJoin(join *sqltree.Source) bool {
	return join.Join == sqltree.Left && isLeftmost(join)
}

// isLeftmost reports whether a join is on the left side of every join around it.
func isLeftmost(join *sqltree.Source) bool {
	return join.Parent == nil || join.Parent.Left == join && isLeftmost(join.Parent)
}

// actsAsInner reports whether a join keeps no row without a match, or WHERE discards those that it keeps.
func (w *Rewriter) actsAsInner(join *sqltree.Source) bool {
	return join.Join == sqltree.Inner || join.Join == sqltree.Left && w.demandsRow(join.Right)
}

// demandsRow reports whether WHERE discards the rows that an outer join makes up for a source.
func (w *Rewriter) demandsRow(s *sqltree.Source) bool {
	return slices.ContainsFunc(s.In.Where.Terms(), func(term *sqltree.Expr) bool {
		return slices.ContainsFunc(term.Args, func(arg *sqltree.Expr) bool { return w.column(arg).source == s && w.rejectsNull(arg)(term) })
	})
}

// hasPlainJoins reports whether a query reads only named tables and subqueries, by inner and left joins with ON.
func (w *Rewriter) hasPlainJoins(q *sqltree.Query) bool {
	sources := w.sourcesOf(q)
	isPlain := !slices.ContainsFunc(sources, isLateral) && !slices.ContainsFunc(sources, isRightOrFull)
	return q.Kind == sqltree.Select && q.From != nil && isPlain && w.canRewriteFrom(q)
}

// canRewriteFrom reports whether a query's FROM can be written anew from its sources and the terms of its joins.
func (w *Rewriter) canRewriteFrom(q *sqltree.Query) bool {
	return lists.Every(w.sourcesOf(q), func(s *sqltree.Source) bool {
		if s.Join == sqltree.NoJoin {
			return s.End != 0 && s.Name() != ""
		}
		return !renamesColumns(s)
	})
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

// joinKey returns the sides of an equality between a source's column and another's of the same kind.
func (w *Rewriter) joinKey(term *sqltree.Expr, s *sqltree.Source) (own, other *sqltree.Expr) {
	if !term.Is(sqltree.Operator, "=") {
		return nil, nil
	}
	own, other = term.Args[0], term.Args[1]
	if w.column(own).source != s {
		own, other = other, own
	}
	a, b := w.column(own), w.column(other)
	joinsAnother := a.source == s && b.source != nil && b.source != s
	if !joinsAnother || !compareAlike(a, b) {
		return nil, nil
	}
	return own, other
}

// onlyLooksUp reports whether a join adds columns to each row, and neither it nor any condition on those drops or repeats one.
func (w *Rewriter) onlyLooksUp(join *sqltree.Source) bool {
	once, always := w.matches(join)
	keepsEachRowOnce := once && (always || join.Join == sqltree.Left)
	return keepsEachRowOnce && !slices.ContainsFunc(w.exprsOf(join.In, isWholeCondition), func(condition *sqltree.Expr) bool {
		return condition != join.On && w.mayRead(condition, join.Right)
	})
}

// fromFor returns a query's FROM without the joined tables that the expressions do not name, where a test lets their join go.
// It reports false if a name cannot be traced.
func (w *Rewriter) fromFor(q *sqltree.Query, exprs []*sqltree.Expr, mayGo func(join *sqltree.Source) bool) (from string, ok bool) {
	var needed []*sqltree.Source
	ok = true
	need := func(e *sqltree.Expr) {
		sources, traced := w.sourcesIn(e)
		needed, ok = append(needed, sources...), ok && traced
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
	from = commas(lists.Map(q.From, write))
	return from, ok
}

var joinWords = map[sqltree.JoinKind]string{sqltree.Inner: "JOIN", sqltree.Left: "LEFT JOIN", sqltree.Right: "RIGHT JOIN", sqltree.Full: "FULL JOIN"}

func joined(left string, kind sqltree.JoinKind, right string, terms []string) string {
	if terms == nil {
		return left + "\nCROSS JOIN " + right
	}
	return left + "\n" + joinWords[kind] + " " + right + " ON " + and(terms...)
}
