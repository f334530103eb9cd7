package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

const onlyRepeated = "The condition that is added to the subquery only repeats the join condition."

// Lateral has a grouped view or subquery worked out for each row that is joined to it, with the join's condition inside.
// The join keeps its own condition, and so its kind. OFFSET 0 keeps the planner from undoing the change.
func Lateral(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, s := range w.Sources {
		if !w.isGrouped(s, aim) {
			continue
		}
		for _, p := range w.groupedPlacements(s) {
			all = append(all, w.reshaping(Rewrite{Why: onlyRepeated}, s.In, w.searchedFor(p)...)...)
		}
	}
	for _, q := range w.Queries {
		if w.hasGroupedSource(q, aim) {
			all = append(all, w.allPerRow(q)...)
		}
	}
	return all
}

// allPerRow is Lateral for all of a query's grouped sources at once, if it has several. Each that is left out would still read its table whole.
func (w *Rewriter) allPerRow(q *sqltree.Query) []Rewrite {
	anyTable := Aim{Tables: lists.Map(w.schema.Tables, func(t catalog.Table) catalog.Name { return t.Name })}
	var edits [][]sqltree.Edit
	for _, s := range fromItems(q.From...) {
		if w.isGrouped(s, anyTable) && w.perRow(s) != nil {
			edits = append(edits, w.perRow(s))
		}
	}
	if len(edits) < 2 {
		return nil
	}
	return w.reshaping(Rewrite{Why: onlyRepeated}, q, slices.Concat(edits...)...)
}

// isGrouped reports whether a source is a subquery that makes each row of several of the aim's. A view is one once it is opened.
func (w *Rewriter) isGrouped(s *sqltree.Source, aim Aim) bool {
	inner := queryOf(s)
	onlyReads := inner != nil && !inner.Locks && inner.Kind != sqltree.Write
	if !onlyReads || !w.reads(inner, aim) {
		return false
	}
	// The planner moves a condition down through a query that only passes rows on.
	if w.isRowByRow(inner) && !w.hasGroupedSource(inner, aim) {
		return false
	}
	return !hasLimit(inner) && w.isRepeatable(inner)
}

func (w *Rewriter) hasGroupedSource(q *sqltree.Query, aim Aim) bool {
	return slices.ContainsFunc(fromItems(q.From...), func(s *sqltree.Source) bool { return !isSelfReference(s) && w.isGrouped(s, aim) })
}

func (w *Rewriter) groupedPlacements(s *sqltree.Source) []placement {
	if isSelfReference(s) {
		return nil
	}
	return w.placements(s, func(l joinLink) bool { return l.other.source.In == s.In && w.canPushInto(l.own, l.other) })
}

// perRow returns the edits that put a grouped source under LATERAL where it stands, or nil.
func (w *Rewriter) perRow(s *sqltree.Source) []sqltree.Edit {
	all := w.groupedPlacements(s)
	if all == nil || all[0].moves {
		return nil
	}
	return w.searchedFor(all[0])
}

// searchedFor returns the edits that have a source searched for each of its keys, and by any further terms.
func (w *Rewriter) searchedFor(p placement, further ...string) []sqltree.Edit {
	terms := append(lists.Map(p.links, joinLink.String), further...)
	return w.asLateral(p, "SELECT * FROM "+w.Text(p.source.Span)+where(terms...)+" OFFSET 0")
}
