package rewrite

import (
	"example.com/hotleaf/plan/lists"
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
		for _, other := range fromItems(q.From...) {
			links := lists.Filter(w.linksOf(s), func(l joinLink) bool { return l.other.source == other })
			filter := lists.Filter(q.Where.Terms(), func(term *sqltree.Expr) bool { return w.readsOnly(term, other) })
			// The keys of a whole table are no filter.
			isFilteredTable := filter != nil && w.relation(other) != nil
			if links == nil || !isFilteredTable || mayBeMissing(other) {
				continue
			}
			own, key := links[0].own, links[0].other
			if !key.fitsInArray() || !w.canPushInto(own, key) {
				continue
			}
			keys := own.qualified() + " = ANY (ARRAY(SELECT " + key.qualified() + " FROM " + w.Text(other.Span) + where(w.terms(filter...)...) + "))"
			all = append(all, w.reshaping(Rewrite{Why: "The join condition already implies the new condition."}, q, addToWhere(q, keys)...)...)
		}
	}
	return all
}
