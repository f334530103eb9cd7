package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// Materialize has a CTE, a subquery or a view that groups or ranks the aim's table worked out once, where a nested loop
// would work it out again for each outer row. A subquery becomes a CTE for that.
func Materialize(w *Rewriter, aim Aim) (all []Rewrite) {
	r := Rewrite{Unpriced: true, Doubtful: aim.Doubtful, Why: "The subquery returns the same rows each time. It may now compute rows that the query does not need, but that cannot raise an error."}
	for _, s := range w.Sources {
		inner := queryOf(s)
		if !w.isGrouped(s, aim) || !w.mayRepeat(s) || !w.canMaterialize(inner) {
			continue
		}
		if s.CTE == nil {
			all = append(all, w.movedToCTE(r, s)...)
			continue
		}
		if !w.isMaterialized(s.CTE) && s == w.readersOf(inner)[0] {
			all = append(all, w.reshaping(r, nil, sqltree.Edit{Span: s.CTE.Mode, Text: " MATERIALIZED"})...)
		}
	}
	return all
}

// mayRepeat reports whether a plan could work a source out more than once.
func (w *Rewriter) mayRepeat(s *sqltree.Source) bool {
	return len(fromItems(s.In.From...)) > 1 || len(w.readersOf(queryOf(s))) > 1 || w.mayRunAgain(s.In)
}

// canMaterialize reports whether a query can be worked out whole, with every column, before its readers' conditions apply.
func (w *Rewriter) canMaterialize(q *sqltree.Query) bool {
	// A recursive CTE may have no end.
	if w.isCorrelated(q) || slices.ContainsFunc(w.outerCTEs(q), w.isRecursive) || slices.ContainsFunc(w.queriesUnder(q), w.hasFallibleTarget) {
		return false
	}
	return w.canComputeWhole(q, nil) && w.isDeterministic(q) && !slices.ContainsFunc(w.readersOf(q), func(s *sqltree.Source) bool {
		return !isPlainSelect(s.In) || w.reliesOnPlan(s.In)
	})
}

func (w *Rewriter) movedToCTE(r Rewrite, s *sqltree.Source) []Rewrite {
	if s.Query.Kind != sqltree.Select || s.Query.With != nil || s.Alias == "" {
		return nil
	}
	name := w.freshName("once_1")
	reader := name + " AS " + sqltext.Identifier(s.Alias)
	if s.Renames != nil {
		reader += " (" + commas(lists.Map(s.Renames, sqltext.Identifier)) + ")"
	}
	return w.withCTEs(r, []newCTE{{s.Query, name, w.Text(s.Query.Span)}}, []sqltree.Edit{{Span: s.Span, Text: reader}})
}
