package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// RepeatAcrossJoin repeats a range or a list of one column on those that joins set equal to it. The planner does that only for a single value.
func RepeatAcrossJoin(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, s := range w.Sources {
		if !isPlainSelect(s.In) || w.reliesOnPlan(s.In) {
			continue
		}
		r := Rewrite{Why: "The join makes the two columns equal, so the new condition is true whenever the old one is.", Sargable: true, Doubtful: true}
		var equalities []*sqltree.Expr
		added := map[*sqltree.Expr][]string{}
		for _, l := range w.linksOf(s) {
			if l.term == nil || !aim.covers(l.own.table) || w.columnMayFail(l.own) {
				continue
			}
			for _, term := range w.missingRestrictions(l) {
				equalities = lists.AppendNew(equalities, l.term)
				added[l.term] = lists.AppendNew(added[l.term], term)
				// Without an index, one on the join's key is the plainer fix. A grouped subquery gains in any case.
				r.Doubtful = r.Doubtful && !w.isIndexed(l.own) && !l.own.table.Partitioned && !w.isGrouped(s, aim)
			}
		}
		var changes []sqltree.Change
		for _, e := range equalities {
			changes = append(changes, sqltree.Change{Old: e, New: w.text(e) + " AND " + and(added[e]...)})
		}
		all = append(all, w.replacing(r, changes...)...)
	}
	return all
}

// missingRestrictions returns, as SQL, the ranges and lists that a link's own column has to meet and is not tested by.
func (w *Rewriter) missingRestrictions(l joinLink) (terms []string) {
	for _, r := range w.restrictionsAcross(l) {
		if r.operator == "=" || r.operator == inSubquery {
			continue
		}
		term := w.respelled(r, l.own)
		if !slices.ContainsFunc(w.ownRestrictions(l.own), func(own restriction) bool { return w.respelled(own, l.own) == term }) {
			terms = append(terms, term)
		}
	}
	return terms
}

// isIndexed reports whether a B-tree has the column first, or after columns that its query sets equal to a value.
func (w *Rewriter) isIndexed(c column) bool {
	_, indexed := w.lookingUp(c.source, []joinLink{{own: c}}, Aim{})
	return indexed
}
