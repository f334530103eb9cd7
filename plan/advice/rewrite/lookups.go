package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// Lookups makes the planner search a table's index for each row that is joined to it, where it would rather read the table whole.
// That is far slower if the rows are many, so the rewrite is doubtful unless the plan shows them to be few.
func Lookups(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, s := range w.Sources {
		if !w.passesRowsOn(s) {
			continue
		}
		for _, p := range w.placements(s, func(l joinLink) bool {
			return l.other.source.In == s.In && aim.isTable(l.own.table) && !w.columnMayFail(l.own)
		}) {
			r, indexed := w.lookingUp(s, p.links, aim)
			if indexed {
				r.Why = onlyRepeated
				all = append(all, w.reshaping(r, s.In, w.searchedFor(p, w.testedEarly(p)...)...)...)
			}
		}
	}
	return all
}

// LookupsForExists keeps the planner from making a join of an EXISTS, so that it searches the aim's table for each row.
func LookupsForExists(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, e := range w.Exprs {
		q := e.Query
		if !e.Is(sqltree.Exists) || !w.listsAllRows(q) || w.reliesOnPlan(e.In) {
			continue
		}
		for _, s := range fromItems(q.From...) {
			links := lists.Filter(w.directLinks(s), func(l joinLink) bool { return l.other.source.In != q && aim.isTable(l.own.table) })
			if r, indexed := w.lookingUp(s, links, aim); indexed {
				r.Why = "OFFSET 0 skips no rows. It only stops the planner from turning the subquery into a join."
				all = append(all, w.reshaping(r, q, insert(q.End, " OFFSET 0"))...)
			}
		}
	}
	return all
}

// passesRowsOn reports whether a source is a table, or a subquery that the planner merges with its reader, so that an index can serve it.
func (w *Rewriter) passesRowsOn(s *sqltree.Source) bool {
	if s.Query == nil {
		return w.relation(s) != nil && !w.isView(s)
	}
	return w.listsAllRows(s.Query) && lists.Every(fromItems(s.Query.From...), w.passesRowsOn)
}

// lookingUp starts a rewrite that searches a source by some links. It reports false if no index can be searched by them.
func (w *Rewriter) lookingUp(s *sqltree.Source, links []joinLink, aim Aim) (r Rewrite, indexed bool) {
	const rowsASearch = 4 // a search takes about as many buffers as to fetch this many rows
	if len(links) == 0 {
		return r, false
	}
	linked := lists.Map(links, func(l joinLink) string { return l.own.Name })
	fixed := append(w.equalColumns(s, w.filtersOf(s)), linked...)
	least := 0.0
	for _, keys := range indexOrders(links[0].own.table) {
		fetched, searched := aim.Kept, false
		leading, _ := splitKeys(keys, fixed)
		for _, l := range links {
			if slices.Contains(leading, l.own.Name) {
				searched = true
			} else {
				fetched *= max(1, l.own.Distinct) // the rows are fetched before this link is tested
			}
		}
		if searched && (!indexed || fetched < least) {
			least, indexed = fetched, true
		}
	}
	areFew := aim.Joined+least/rowsASearch <= aim.Searches && aim.isSearchedFrom(links)
	return Rewrite{Unpriced: true, Searches: true, Doubtful: aim.Doubtful || !areFew}, indexed
}

// testedEarly returns the terms besides its links that a placement's source can be searched by. OFFSET 0 keeps the planner from moving them in.
func (w *Rewriter) testedEarly(p placement) (terms []string) {
	s := p.source
	for _, term := range w.filtersOf(s) {
		namesOnlyIt := lists.Every(w.columnsIn(term), func(c column) bool { return c.source == s })
		isOwn := namesOnlyIt && !isConstant(term) && !term.HasFunc(hasQuery)
		meetsNoNulls := !mayBeMissing(s) || term.Join != nil && term.Join == s.Parent
		if isOwn && meetsNoNulls {
			terms = append(terms, w.terms(term)...)
		}
	}
	return terms
}
