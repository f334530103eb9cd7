package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// A placement is where a source can stand under LATERAL, which looks only to the left, and the keys that it gets there.
type placement struct {
	source *sqltree.Source
	sees   []*sqltree.Source
	links  []joinLink
	moves  bool
	after  *sqltree.Source // the join that it moves behind; nil for the end of the FROM
}

// placements returns the ways to give a source its keys by the links that pass a test: from all that
// it is joined to where it stands, and then from each source by itself, since the plan may start from any one.
func (w *Rewriter) placements(s *sqltree.Source, usable func(joinLink) bool) (all []placement) {
	const most = 4
	if !w.canBeLateral(s) {
		return nil
	}
	links := lists.Filter(w.linksOf(s), usable)
	add := func(p placement, wanted func(joinLink) bool) {
		p.links = lists.Filter(links, wanted)
		isNew := !slices.ContainsFunc(all, func(other placement) bool {
			return slices.EqualFunc(other.links, p.links, func(a, b joinLink) bool { return a.String() == b.String() })
		})
		if len(p.links) > 0 && isNew && len(all) < most {
			all = append(all, p)
		}
	}
	inPlace := placement{source: s, sees: visibleTo(s)}
	add(inPlace, func(l joinLink) bool { return !l.indirect && slices.Contains(inPlace.sees, l.other.source) })
	for _, l := range links {
		giver := l.other.source
		p, ok := inPlace, slices.Contains(inPlace.sees, giver)
		if !ok && giver.In == s.In {
			p, ok = w.movedBehind(s, giver)
		}
		if ok {
			add(p, func(l joinLink) bool { return l.other.source == giver })
		}
	}
	return all
}

func (w *Rewriter) canBeLateral(s *sqltree.Source) bool {
	// A name of an outer query's column could come to mean one of its new neighbours'.
	isCorrelated := s.Query != nil && w.isCorrelated(s.Query)
	isMovable := !s.Lateral && s.Name() != "" && !slices.ContainsFunc(joinsAbove(s), isRightOrFull)
	return isMovable && !isCorrelated && w.canBecomeSubquery(s)
}

// canBecomeSubquery reports whether a source's query stays valid, and raises no new error, with a subquery in the source's place.
func (w *Rewriter) canBecomeSubquery(s *sqltree.Source) bool {
	return isPlainSelect(s.In) && !w.reliesOnPlan(s.In) && !w.isGroupedByKeyOf(s)
}

// isGroupedByKeyOf reports whether a query groups by a table's key. That lets it name the table's other columns, but not a subquery's.
func (w *Rewriter) isGroupedByKeyOf(s *sqltree.Source) bool {
	keys := lists.Filter(w.groupColumns(s.In), func(c column) bool { return c.source == s })
	return w.relation(s) != nil && holdsKey(lists.Map(keys, column.neverNull))
}

// visibleTo returns the sources before one in its FROM, and those of the outer queries whose names no nearer source has.
func visibleTo(s *sqltree.Source) []*sqltree.Source {
	nearer := fromItems(s.In.From...)
	visible := slices.Clone(nearer[:max(0, slices.Index(nearer, s))])
	for q := s.In.Outer; q != nil; q = q.Outer {
		for _, outer := range fromItems(q.From...) {
			if !slices.ContainsFunc(nearer, hasName(outer.Name())) {
				visible = append(visible, outer)
			}
		}
		nearer = append(nearer, fromItems(q.From...)...)
	}
	return visible
}

// movedBehind places a source after a later one. It may pass only inner joins, and left joins that have nothing to do with it.
func (w *Rewriter) movedBehind(s, later *sqltree.Source) (p placement, ok bool) {
	p = placement{source: s, moves: true}
	for side := s; side.Parent != nil && p.after == nil; side = side.Parent {
		join := side.Parent
		isUnaffected := side == join.Left && side != s && !w.mayRead(join.On, s)
		_, traced := w.sourcesIn(join.On)
		if !traced || !w.actsAsInner(join) && !isUnaffected {
			return p, false
		}
		if holds(join, later) {
			p.after = join
		}
	}
	passed := fromItems(s.In.From...)
	if p.after != nil {
		passed = fromItems(p.after)
	}
	mayDependOnIt := func(other *sqltree.Source) bool {
		return other.Lateral && (!other.Called || slices.ContainsFunc(w.Exprs, func(e *sqltree.Expr) bool { return e.Join == other && w.mayRead(e, s) }))
	}
	p.sees = slices.DeleteFunc(passed, func(other *sqltree.Source) bool { return other == s })
	return p, w.canRewriteFrom(s.In) && !slices.ContainsFunc(p.sees, mayDependOnIt)
}

// asLateral returns the edits that put a query in the place of a placement's source.
func (w *Rewriter) asLateral(p placement, query string) []sqltree.Edit {
	return w.placed(p, "LATERAL ("+query+") AS "+nameOf(p.source), w.withoutSchema(p.source))
}

// placed returns the edits that put an item of FROM in the place of a placement's source, together with others to its query.
func (w *Rewriter) placed(p placement, item string, others []sqltree.Edit) []sqltree.Edit {
	q := p.source.In
	if !p.moves {
		return append(outside(p.source.Span, others), sqltree.Edit{Span: p.source.Span, Text: item})
	}
	m := &move{Rewriter: w, placement: p, item: item, edits: others}
	var items []string
	for _, tree := range q.From {
		if text, _ := m.write(tree); text != "" {
			items = append(items, text)
		}
	}
	if p.after == nil {
		items = append(items, item)
	}
	edits := append(outside(q.FromClause.Body, others), sqltree.Edit{Span: q.FromClause.Body, Text: strings.Join(items, ",\n")})
	if p.after == nil && m.terms != nil {
		edits = append(edits, addToWhere(q, m.terms...)...)
	}
	// The columns under * follow the order of the FROM.
	return append(edits, w.starsSpelled(q)...)
}

// A move writes a FROM with one source in a later place.
type move struct {
	*Rewriter
	placement
	item  string
	edits []sqltree.Edit
	terms []string // of the joins that the source has passed, and that go with it
}

// write returns a part of the FROM, or "" if that is just the source that moves.
func (m *move) write(n *sqltree.Source) (text string, isJoin bool) {
	switch {
	case n == m.source:
		return "", false
	case n.Join == sqltree.NoJoin:
		return m.textWith(n.Span, m.edits), false
	}
	left, leftIsJoin := m.write(n.Left)
	right, rightIsJoin := m.write(n.Right)
	isPassed := holds(n, m.source) && (m.after == nil || holds(m.after, n))
	staying := m.divideTerms(n, isPassed, left == "" || right == "")
	kind := n.Join
	if isPassed && m.actsAsInner(n) {
		kind = sqltree.Inner
	}
	switch {
	case left == "" || right == "":
		text, isJoin = left+right, leftIsJoin || rightIsJoin
	case rightIsJoin:
		text, isJoin = joined(left, kind, "("+right+")", staying), true
	default:
		text, isJoin = joined(left, kind, right, staying), true
	}
	if n == m.after {
		return joined(text, sqltree.Inner, m.item, m.terms), true
	}
	return text, isJoin
}

// divideTerms notes the terms of a join that go with the source, and returns the others.
func (m *move) divideTerms(join *sqltree.Source, isPassed, isGone bool) (staying []string) {
	for _, term := range join.On.Terms() {
		text := asTerm(term, m.textWith(m.Place(term), m.edits))
		sources, _ := m.sourcesIn(term)
		if isGone || isPassed && slices.Contains(sources, m.source) {
			m.terms = append(m.terms, text)
		} else {
			staying = append(staying, text)
		}
	}
	return staying
}
