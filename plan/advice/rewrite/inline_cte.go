package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/sqltree"
)

// Inline marks the aim's CTE as NOT MATERIALIZED, so that its readers' conditions reach its tables.
func Inline(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, cte := range w.CTEs {
		if !aim.names(cte.Name) || !w.canInline(cte) {
			continue
		}
		r := Rewrite{Doubtful: aim.Doubtful, Why: "The CTE returns the same rows each time. The query's conditions may now run on rows that the CTE would leave out, but they cannot raise an error there."}
		edits := w.inlined(cte)
		marks := len(edits)
		all = append(all, w.reshaping(r, nil, edits...)...)
		// A join's condition does not reach into a grouping even then.
		for _, s := range w.Sources {
			if s.CTE == cte && s.In == cte.Owner && w.isGrouped(s, aim) {
				edits = append(edits, w.perRow(s)...)
			}
		}
		if len(edits) > marks {
			all = append(all, w.reshaping(r, cte.Owner, edits...)...)
		}
	}
	return all
}

func (w *Rewriter) canInline(cte *sqltree.CTE) bool {
	return w.isDeterministic(cte.Query) && !w.guardsReaders(cte)
}

// inlined returns the edits that mark a CTE, and those before it that it reads and that would stay materialized.
func (w *Rewriter) inlined(cte *sqltree.CTE) (edits []sqltree.Edit) {
	reached := []*sqltree.CTE{cte}
	edits = append(edits, sqltree.Edit{Span: cte.Mode, Text: " NOT MATERIALIZED"})
	for _, other := range slices.Backward(cte.Owner.With[:slices.Index(cte.Owner.With, cte)]) {
		readers := w.readersOf(other.Query)
		elsewhere := func(s *sqltree.Source) bool {
			return !slices.ContainsFunc(reached, func(reader *sqltree.CTE) bool { return s.In.Within(reader.Query) })
		}
		if len(readers) == 0 || slices.ContainsFunc(readers, elsewhere) || !w.canInline(other) {
			continue
		}
		reached = append(reached, other)
		if len(readers) > 1 || other.Mode.End > other.Mode.Start {
			edits = append(edits, sqltree.Edit{Span: other.Mode, Text: " NOT MATERIALIZED"})
		}
	}
	return edits
}

// guardsReaders reports whether a condition on a CTE's rows could fail on those that the CTE leaves out.
func (w *Rewriter) guardsReaders(cte *sqltree.CTE) bool {
	if !w.mayLeaveOutRows(cte.Query) {
		return false
	}
	for _, e := range w.Exprs {
		if e.In.Within(cte.Query) || !e.Is(sqltree.Column) || !inCondition(e) {
			continue
		}
		// A column may come by way of other subqueries, so only a table's own is known not to be the CTE's.
		if c := w.column(e); c.source != nil && w.relation(c.source) != nil {
			continue
		}
		term := e
		for term.Parent != nil && !term.Parent.Is(sqltree.And) && !term.Parent.Is(sqltree.Or) {
			term = term.Parent
		}
		if w.mayFail(term) {
			return true
		}
	}
	return false
}
