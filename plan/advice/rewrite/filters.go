package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// This file finds the rows of a source that a query has no use for. A rewrite may leave those out early.

// joinsOver returns the joins that discard the rows of a source that fail their condition.
func (w *Rewriter) joinsOver(s *sqltree.Source) (joins []*sqltree.Source) {
	for side := s; side.Parent != nil; side = side.Parent {
		if isFilteredByOn(side) || w.actsAsInner(side.Parent) {
			joins = append(joins, side.Parent)
		}
	}
	return joins
}

// filtersOf returns the terms that a source's rows have to pass. Only one that rejects NULL may be tested early,
// since an outer join puts NULLs in the place of a row that is left out.
func (w *Rewriter) filtersOf(s *sqltree.Source) (terms []*sqltree.Expr) {
	for _, join := range w.joinsOver(s) {
		terms = append(terms, join.On.Terms()...)
	}
	return append(terms, s.In.Where.Terms()...)
}

// A joinLink is an equality that a source's rows have to meet, between one of its columns and another source's.
type joinLink struct {
	own, other column
	term       *sqltree.Expr // the equality that names the source's own column; nil for USING
	indirect   bool          // it follows from several equalities
}

func (l joinLink) String() string { return l.own.qualified() + " = " + l.other.qualified() }

// directLinks returns the links of a source that the query spells out.
func (w *Rewriter) directLinks(s *sqltree.Source) (links []joinLink) {
	add := func(term *sqltree.Expr, pair ...column) {
		for side, own := range pair {
			other := pair[1-side]
			isOfAnother := other.source != nil && other.source != s && other.source.Name() != ""
			if own.source == s && isOfAnother {
				links = append(links, joinLink{own: own, other: other, term: term})
			}
		}
	}
	for _, join := range w.joinsOver(s) {
		for _, name := range join.Using {
			add(nil, w.columnsUsed(join, name)...)
		}
	}
	for _, term := range w.filtersOf(s) {
		if term.Is(sqltree.Operator, "=") {
			add(term, w.column(term.Args[0]), w.column(term.Args[1]))
		}
	}
	return links
}

// linksOf returns the direct links, and then those that follow from them: s.a = o.b and o.b = p.c link s.a to p.c.
func (w *Rewriter) linksOf(s *sqltree.Source) []joinLink {
	links := w.directLinks(s)
	for i := 0; i < len(links); i++ {
		l := links[i]
		if l.other.source.In != s.In || !compareAlike(l.own, l.other) {
			continue
		}
		for _, next := range w.directLinks(l.other.source) {
			follows := next.own.is(l.other) && compareAlike(next.own, next.other) && next.other.source != s
			known := slices.ContainsFunc(links, func(k joinLink) bool { return k.own.is(l.own) && k.other.is(next.other) })
			if follows && !known {
				links = append(links, joinLink{l.own, next.other, l.term, true})
			}
		}
	}
	return links
}

// compareAlike reports whether = between two columns tells values apart just as each column's own type does.
func compareAlike(a, b column) bool {
	sameType := a.BaseType != "" && a.BaseType == b.BaseType || isText(a.BaseType) && isText(b.BaseType)
	return sameType && a.Inexact == b.Inexact || isInteger(a.BaseType) && isInteger(b.BaseType)
}

// A restriction compares a bare column with values that no row changes, as "a > 1" and "a IN (SELECT ...)" do. It rejects NULL.
type restriction struct {
	term, key *sqltree.Expr
	operator  string          // as in a comparison, or else anyOfArray or inSubquery
	values    []*sqltree.Expr // none for inSubquery
}

const (
	anyOfArray = "= ANY"
	inSubquery = "IN (SELECT)"
)

func (w *Rewriter) restrictionOf(term *sqltree.Expr) (r restriction, ok bool) {
	switch c, compares := comparisonOf(term); {
	case compares:
		r, ok = restriction{term, c.key, c.operator, c.values}, c.operator != notDistinct
	case term.Is(sqltree.Any, "="):
		r = restriction{term, term.Args[0], anyOfArray, term.Args[1:]}
		ok = isConstant(term.Args[1]) && !term.Has(sqltree.Collate)
	case term.Is(sqltree.InQuery):
		r = restriction{term, term.Args[0], inSubquery, nil}
		ok = !w.isCorrelated(term.Query) && w.isDeterministic(term.Query) && !w.mayFail(term)
	}
	return r, ok && w.column(r.key).source != nil
}

// isList reports whether a restriction lets several single values through.
func (r restriction) isList() bool {
	return r.operator == "IN" || r.operator == anyOfArray || r.operator == inSubquery
}

// respelled returns a restriction as SQL, with another column in the place of its own.
func (w *Rewriter) respelled(r restriction, c column) string {
	return w.Text(w.Place(r.term), w.editOf(r.key, c.qualified()))
}

// ownRestrictions returns the restrictions that name a column.
func (w *Rewriter) ownRestrictions(c column) (all []restriction) {
	for _, term := range w.filtersOf(c.source) {
		if r, ok := w.restrictionOf(term); ok && w.column(r.key).is(c) {
			all = append(all, r)
		}
	}
	return all
}

// restrictionsAcross returns the restrictions on the other column of a link that its own column has to meet too.
func (w *Rewriter) restrictionsAcross(l joinLink) []restriction {
	if l.other.source.In != l.own.source.In || !compareAlike(l.own, l.other) || !isTestedAsGrouped(l.own) {
		return nil
	}
	takesColumnsType := func(value *sqltree.Expr) bool { return w.typeOf(value).Name == untyped }
	return slices.DeleteFunc(w.ownRestrictions(l.other), func(r restriction) bool {
		// Two columns of text may sort by different collations, and a string may not fit a narrower integer.
		sortsText := l.own.Category == stringCategory && r.operator != "=" && !r.isList()
		changesType := isInteger(l.own.BaseType) && l.own.BaseType != l.other.BaseType && slices.ContainsFunc(r.values, takesColumnsType)
		return sortsText || changesType
	})
}

// restrictionsOn returns all that a column has to meet, by itself or by way of its links.
func (w *Rewriter) restrictionsOn(c column) (all []restriction) {
	if !isTestedAsGrouped(c) {
		return nil
	}
	all = w.ownRestrictions(c)
	for _, l := range w.linksOf(c.source) {
		if l.own.is(c) {
			all = append(all, w.restrictionsAcross(l)...)
		}
	}
	return all
}

// isTestedAsGrouped reports whether no comparison can tell a column's equal values apart, as one with text can for citext.
func isTestedAsGrouped(c column) bool {
	return c.isScalar() && (!c.Inexact || c.Category == numberCategory)
}

// passedUp returns a key by which a query groups as each query around it sees it, the nearest first.
// It ends where the rows of one group may come to affect those of another.
func (w *Rewriter) passedUp(key column) (levels []column) {
	for q := key.source.In; ; q = key.source.In {
		readers := w.readersOf(q)
		at := slices.IndexFunc(w.selected(q), key.is)
		hasOneKnownReader := len(readers) == 1 && w.columnsOf(readers[0]) != nil
		if !hasOneKnownReader || hasLimit(q) || at < 0 {
			return levels
		}
		key = w.columnsOf(readers[0])[at]
		levels = append(levels, key)
		if !w.isRowByRow(key.source.In) || mayBeMissing(key.source) {
			return levels
		}
	}
}

// canRepeatIn reports whether a restriction's subquery, if it has one, would find its tables and CTEs from another query.
func (w *Rewriter) canRepeatIn(r restriction, q *sqltree.Query) bool {
	isInSight := func(cte *sqltree.CTE) bool {
		with := cte.Owner.With
		holdsQuery := func(earlier *sqltree.CTE) bool { return q.Within(earlier.Query) }
		return q.Within(cte.Owner) && !slices.ContainsFunc(with[:slices.Index(with, cte)+1], holdsQuery)
	}
	return r.term.Query == nil || w.hasDistinctCTENames() && lists.Every(w.outerCTEs(r.term.Query), isInSight)
}
