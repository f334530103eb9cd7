package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// topRowsOfJoin is TopRowsOfEachGroup where the groups come from the tables that the aim's is joined to.
// All that one of their rows matches lies in one group, so only its first matches can be among that group's first.
func (w *Rewriter) topRowsOfJoin(s *sqltree.Source, needed neededRows, aim Aim) []Rewrite {
	if s.Renames != nil || aim.Joined > aim.Searches {
		return nil
	}
	for _, p := range w.placements(s, func(l joinLink) bool { return !l.indirect && l.other.source.In == s.In && aim.isTable(l.own.table) }) {
		if found := w.topRowsAt(p, needed, aim); found != nil {
			return found
		}
	}
	return nil
}

func (w *Rewriter) topRowsAt(p placement, needed neededRows, aim Aim) []Rewrite {
	s, others := p.source, p.sees
	terms, ok := w.conditionsOn(s, others)
	if !ok {
		return nil
	}
	var joined, rest []*sqltree.Expr
	var keys []string
	var givers []*sqltree.Source
	for _, term := range terms {
		own, other := w.joinKey(term, s)
		if own == nil || slices.ContainsFunc(joined, func(e *sqltree.Expr) bool { return w.isSameExpr(e, own) }) {
			rest = append(rest, term)
			continue
		}
		joined, keys = append(joined, own), append(keys, w.column(other).qualified())
		givers = append(givers, w.column(other).source)
	}
	if !w.areJoined(givers) {
		return nil
	}
	varies := func(key *sqltree.Expr) bool {
		source := w.column(key).source
		return !slices.Contains(others, source) && !slices.ContainsFunc(joined, func(own *sqltree.Expr) bool { return w.isSameExpr(own, key) })
	}
	varying := needed
	varying.group = joined
	varying.order = lists.Filter(needed.order, func(key sqltree.SortKey) bool { return varies(key.Expr) })
	f, ok := w.topRowsBy(s, varying, terms, aim)
	if !ok || f.order == nil || slices.ContainsFunc(needed.group, varies) {
		return nil
	}
	x, r := w.newFetch(groupSearch{topRows: f, terms: rest}, keys, aim)
	r.Why = "The rows of " + f.table.SQL + " that join to the same outer row are all in one group, so only the first of them can be in the result."
	if needed.isPage {
		r.Why = "For each outer row, only the first matching rows of " + f.table.SQL + " can be within the LIMIT."
	}
	return w.reshaping(r, s.In, w.asLateral(p, "\n    "+x.rowsOf(x.values...)+"\n")...)
}

// areJoined reports whether each source is the first, or is joined directly to an earlier one. Keys that come
// from two sources which only the searched table connects would make a search for every pair of their rows.
func (w *Rewriter) areJoined(sources []*sqltree.Source) bool {
	for i, s := range sources {
		isEarlier := func(l joinLink) bool { return slices.Contains(sources[:i], l.other.source) }
		if i > 0 && !slices.Contains(sources[:i], s) && !slices.ContainsFunc(w.directLinks(s), isEarlier) {
			return false
		}
	}
	return true
}

// conditionsOn returns all the terms that read a source. It reports false unless each can be checked before the LIMIT, with the same effect.
func (w *Rewriter) conditionsOn(s *sqltree.Source, others []*sqltree.Source) (terms []*sqltree.Expr, ok bool) {
	for _, condition := range w.exprsOf(s.In, isWholeCondition) {
		join := condition.Join
		addsLaterTable := join != nil && !holds(join.Right, s) && !slices.Contains(others, join.Right)
		if addsLaterTable && w.onlyLooksUp(join) {
			continue
		}
		for _, term := range condition.Terms() {
			if !w.mayRead(term, s) {
				continue
			}
			sources, traced := w.sourcesIn(term)
			isSeen := func(other *sqltree.Source) bool { return other == s || slices.Contains(others, other) }
			isOwnJoin := join != nil && join == s.Parent && isFilteredByOn(s)
			inPlace := isOwnJoin || !mayBeMissing(s) && (join == nil || w.actsAsInner(join))
			seesItsSources := traced && lists.Every(sources, isSeen)
			if !seesItsSources || !inPlace || w.mayFail(term) {
				return nil, false
			}
			terms = append(terms, term)
		}
	}
	// A LATERAL beside it may drop or multiply its rows by their values.
	return terms, !slices.ContainsFunc(fromItems(s.In.From...), func(other *sqltree.Source) bool {
		return other.Lateral && !slices.Contains(others, other) || isUnderUsing(other)
	})
}
