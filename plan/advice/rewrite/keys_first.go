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
			all = append(all, w.reshaping(Rewrite{Why: "The join condition already implies the new condition."}, q, narrowed(q, keys)...)...)
		}
	}
	return all
}

// innerLink returns a column of each source, which the query sets equal.
func (w *Rewriter) innerLink(s, other *sqltree.Source) (own, key column) {
	for _, l := range w.linksOf(s) {
		if l.other.source == other {
			return l.own, l.other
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
