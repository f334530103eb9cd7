package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// A joinPoint is where a query's FROM can take a LEFT JOIN whose columns a summary can see.
type joinPoint struct {
	host *sqltree.Query
	// after is the one source that the summary's links name, or nil if the join can go at the end of the FROM.
	after       *sqltree.Source
	afterGroups bool // the summary is worked out after the host has grouped its rows
}

// joinPointOf reports false if there is none.
func (w *Rewriter) joinPointOf(s *summary) (joinPoint, bool) {
	var sources []*sqltree.Source
	for _, l := range s.links {
		for _, name := range w.outerNames(s, l.term) {
			sources = lists.AppendNew(sources, w.column(name).source)
		}
	}
	if sources == nil {
		return joinPoint{}, false
	}
	p := joinPoint{host: sources[0].In}
	if slices.ContainsFunc(sources, func(other *sqltree.Source) bool { return other.In != p.host }) || !w.canTakeJoin(p.host) {
		return p, false
	}
	// The holder is nil for a LATERAL subquery.
	var holder *sqltree.Expr
	if found := w.exprsOf(p.host, func(e *sqltree.Expr) bool { return e.Query != nil && s.Within(e.Query) }); found != nil {
		holder = found[0]
	}
	standsInFrom := holder == nil || holder.Join != nil
	p.afterGroups = !standsInFrom && w.groups(p.host) && !w.isBeforeGrouping(holder)
	if p.afterGroups && (holder != s.scalar || !w.canAggregateAgain(s, p.host)) {
		return p, false
	}
	if !standsInFrom && len(p.host.From) == 1 {
		return p, true
	}
	p.after = sources[0]
	// Where an outer join finds no row of the source, the new columns are NULL too. That is right only if the links would fail.
	failsForNull := func(l outerLink) bool { return l.outer.Is(sqltree.Column) && l.operator != notDistinct }
	isOneSource := len(sources) == 1 && p.after.End != 0
	return p, isOneSource && (!mayBeMissing(p.after) || slices.ContainsFunc(s.links, failsForNull))
}

// canTakeJoin reports whether a query keeps its columns, and raises no new error, with one more table in its FROM.
func (w *Rewriter) canTakeJoin(host *sqltree.Query) bool {
	for q := host; q != nil; q = q.Parent {
		if q.Locks || w.hasFallibleCondition(q) {
			return false
		}
	}
	isNatural := func(s *sqltree.Source) bool { return s.Natural }
	hasNoOwnStar := func(s *sqltree.Source) bool { return s.Name() == "" || isUnderUsing(s) }
	losesStar := slices.ContainsFunc(targetsOf(host), isBareStar) && slices.ContainsFunc(fromItems(host.From...), hasNoOwnStar)
	return host.Kind == sqltree.Select && !losesStar && !w.reliesOnPlan(host) && !slices.ContainsFunc(w.sourcesOf(host), isNatural)
}

func (w *Rewriter) isBeforeGrouping(e *sqltree.Expr) bool {
	for ; e.Parent != nil; e = e.Parent {
		if w.isAggregate(e.Parent) {
			return true
		}
	}
	return e == e.In.Where
}

// canAggregateAgain reports whether max() can carry a summary's results through its host's grouping.
func (w *Rewriter) canAggregateAgain(s *summary, host *sqltree.Query) bool {
	hasNoMax := func(call *sqltree.Expr) bool { return !call.Is(sqltree.Call, "count", "sum", "avg", "min", "max") }
	mayVaryInGroup := func(l outerLink) bool { return !l.outer.Is(sqltree.Column) || !w.isKey(l) }
	groupsBySubquery := slices.ContainsFunc(host.GroupBy, func(key *sqltree.Expr) bool { return w.groupedExpr(key).HasFunc(hasQuery) })
	isPlainGrouping := !host.GroupingSets && !groupsBySubquery && !slices.ContainsFunc(host.Targets, isStar)
	return isPlainGrouping && !slices.ContainsFunc(s.calls, hasNoMax) && !slices.ContainsFunc(s.links, mayVaryInGroup)
}

func (w *Rewriter) hasJoinPoint(s *summary) bool {
	_, found := w.joinPointOf(s)
	return found
}

// joined adds the edits that join a batch to its members' host, and have the members read its columns.
// The join is asked for last, once the members have said which columns they need.
func (b *batch) joined(edits []sqltree.Edit, join func() string) []sqltree.Edit {
	var point joinPoint
	for _, s := range b.members {
		own, _ := b.joinPointOf(s)
		if point.after == nil {
			point = own
		}
		how := reading{mayBeMissing: true, afterGroups: own.afterGroups}
		if s.scalar == nil {
			edits = append(edits, b.reselected(s, how, ""))
			continue
		}
		edits = append(edits, sqltree.Edit{Span: s.Span, Text: b.target(s, s.Targets[0].Expr, how)})
		edits = lists.AppendNew(edits, b.keptName(s)...)
	}
	edits = lists.AppendNew(edits, b.starsSpelled(point.host)...)
	text := "\nLEFT JOIN " + join()
	if point.after == nil {
		return append(edits, insert(point.host.FromClause.End, text))
	}
	// These go first, since the end of the source may also be the end of the FROM.
	if parent := point.after.Parent; parent != nil && parent.Right == point.after {
		return append([]sqltree.Edit{insert(point.after.Start, "("), insert(point.after.End, text+")")}, edits...)
	}
	return append([]sqltree.Edit{insert(point.after.End, text)}, edits...)
}

// keptName returns the edit that labels a target which takes its name from a subquery that is to go.
func (w *Rewriter) keptName(s *summary) []sqltree.Edit {
	e := s.scalar
	for e.Parent.Is(sqltree.Cast) || e.Parent.Is(sqltree.Collate) || e.Parent.Is(sqltree.Form, "CASE", "[]") {
		e = e.Parent
	}
	for _, target := range e.In.Targets {
		staysUnnamed := e == s.scalar && target.Output == unnamed && s.GroupBy == nil
		if target.Expr == e && target.Label == "" && !staysUnnamed {
			return []sqltree.Edit{insert(w.Place(e).End, " AS "+sqltext.Identifier(target.Output))}
		}
	}
	return nil
}
