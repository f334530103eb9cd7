package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/sqltree"
)

// KeysFirst gathers the keys that a grouped view or subquery is joined to, where LATERAL cannot be used.
// The planner moves a test against that array into the grouping.
func KeysFirst(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, s := range w.Sources {
		q := s.In
		needsKeys := w.isGrouped(s, aim) && w.perRow(s) == nil
		if !needsKeys || mayBeMissing(s) || !w.canReshape(q) {
			continue
		}
		for _, other := range leaves(q.From...) {
			own, key := w.innerLink(s, other)
			filter := w.filterOn(other)
			// The keys of a whole table are no filter.
			if len(filter) == 0 || w.relation(other) == nil || mayBeMissing(other) {
				continue
			}
			if !key.fitsInArray() || !w.canPushInto(own, key) {
				continue
			}
			keys := own.qualified() + " = ANY (ARRAY(SELECT " + key.qualified() + " FROM " + w.Text(other.Span) + where(w.terms(filter...)...) + "))"
			all = append(all, w.reshaping(Rewrite{Why: "The new condition follows from the join's."}, q, narrowed(q, keys)...)...)
		}
	}
	return all
}

// innerLink returns a column of each source, which WHERE or an inner join sets equal.
func (w *Rewriter) innerLink(s, other *sqltree.Source) (own, key column) {
	var pairs [][]column
	for _, term := range w.own(s.In, func(e *sqltree.Expr) bool { return e.Is(sqltree.Operator, "=") }) {
		if isWholeCondition(outermostAnd(term)) && (term.Join == nil || term.Join.Join == sqltree.Inner) {
			pairs = append(pairs, []column{w.column(term.Args[0]), w.column(term.Args[1])})
		}
	}
	for join := s.Parent; join != nil; join = join.Parent {
		for _, name := range join.Using {
			if join.Join == sqltree.Inner {
				pairs = append(pairs, w.columnsUsed(join, name))
			}
		}
	}
	for _, pair := range pairs {
		for side, c := range pair {
			if c.source == s && pair[1-side].source == other && other != s {
				return c, pair[1-side]
			}
		}
	}
	return column{}, column{}
}

// filterOn returns the terms of WHERE that read just one source.
func (w *Rewriter) filterOn(s *sqltree.Source) []*sqltree.Expr {
	return slices.DeleteFunc(s.In.Where.Terms(), func(term *sqltree.Expr) bool {
		sources, _ := w.sourcesIn(term)
		return !slices.Equal(sources, []*sqltree.Source{s})
	})
}
