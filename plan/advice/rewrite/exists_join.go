package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// existsEndings are the two ends of an EXISTS. Without OFFSET 0 the planner may make a join of it, which is sometimes the better plan.
var existsEndings = []string{" OFFSET 0)", ")"}

// Exists moves the tables that only multiply a query's rows into EXISTS, where the query drops the copies anyway.
func Exists(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, q := range w.Queries {
		if q.Kind != sqltree.Select || !w.ignoresCopies(q) || !w.isRepeatable(q) {
			continue
		}
		conditions, isPlain := w.innerConditions(q.From...)
		conditions = append(conditions, q.Where.Terms()...)
		kept, traced := w.sourcesInResult(q)
		dropped := slices.DeleteFunc(fromItems(q.From...), func(s *sqltree.Source) bool { return slices.Contains(kept, s) })
		dropsAim := slices.ContainsFunc(dropped, func(s *sqltree.Source) bool { return aim.covers(w.relation(s)) })
		keepsSome := traced && kept != nil
		if !isPlain || !keepsSome || !dropsAim {
			continue
		}
		for _, ending := range existsEndings {
			terms, ok := w.semiJoins(dropped, conditions, ending)
			if !ok {
				break
			}
			clauses := sqltree.Edit{Span: sqltree.Span{Start: q.FromClause.Body.Start, End: q.WhereClause.End}, Text: w.sourcesText(kept) + where(terms...)}
			r := Rewrite{Doubtful: aim.Doubtful, Why: "The result uses no column of those tables, and duplicate rows do not affect it."}
			all = append(all, w.reshaping(r, q, clauses)...)
		}
	}
	return all
}

// innerConditions returns the terms of every ON. It reports false unless the sources can be listed with commas instead.
func (w *Rewriter) innerConditions(sources ...*sqltree.Source) (terms []*sqltree.Expr, ok bool) {
	for _, s := range sources {
		if s.Join == sqltree.NoJoin && !s.Lateral {
			continue
		}
		if !w.actsAsInner(s) || renamesColumns(s) {
			return nil, false
		}
		below, ok := w.innerConditions(s.Left, s.Right)
		if !ok {
			return nil, false
		}
		terms = slices.Concat(terms, below, s.On.Terms())
	}
	return terms, true
}

// semiJoins returns the conditions, with an EXISTS for each set of dropped tables that are joined to each other.
func (w *Rewriter) semiJoins(dropped []*sqltree.Source, conditions []*sqltree.Expr, ending string) (terms []string, ok bool) {
	set := map[*sqltree.Source]int{}
	for i, s := range dropped {
		set[s] = i
	}
	home := map[*sqltree.Expr]*sqltree.Source{}
	for _, condition := range conditions {
		sources, traced := w.sourcesIn(condition)
		if !traced {
			return nil, false
		}
		sources = lists.Filter(sources, func(s *sqltree.Source) bool { return slices.Contains(dropped, s) })
		if len(sources) == 0 {
			terms = append(terms, w.terms(condition)...)
			continue
		}
		home[condition] = sources[0]
		for _, s := range sources[1:] {
			from, to := set[s], set[sources[0]]
			for member := range set {
				if set[member] == from {
					set[member] = to
				}
			}
		}
	}
	for i := range dropped {
		members := lists.Filter(dropped, func(s *sqltree.Source) bool { return set[s] == i })
		inside := lists.Filter(conditions, func(e *sqltree.Expr) bool { return slices.Contains(members, home[e]) })
		if len(members) > 0 {
			terms = append(terms, "EXISTS (SELECT 1 FROM "+w.sourcesText(members)+where(w.terms(inside...)...)+ending)
		}
	}
	return terms, true
}

func (w *Rewriter) sourcesText(sources []*sqltree.Source) string {
	return commas(lists.Map(sources, func(s *sqltree.Source) string { return w.Text(s.Span) }))
}
