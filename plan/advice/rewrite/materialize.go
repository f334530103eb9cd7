package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// Materialize has a CTE, a subquery or a view that groups or ranks the aim's table worked out once, where a nested loop
// would work it out again for each outer row. A subquery becomes a CTE for that.
func Materialize(w *Rewriter, aim Aim) (all []Rewrite) {
	r := Rewrite{Unpriced: true, Doubtful: aim.Doubtful, Why: "The subquery gives the same rows each time, and nothing in it can raise an error on a row that was not needed."}
	for _, s := range w.Sources {
		inner := queryOf(s)
		if !w.isGrouped(s, aim) || !w.mayRepeat(s) || !w.canMaterialize(inner) {
			continue
		}
		if s.CTE == nil {
			all = append(all, w.movedToCTE(r, s)...)
			continue
		}
		mode, readers := w.Text(s.CTE.Mode), w.readersOf(inner)
		isInlined := mode == "" && len(readers) == 1 || strings.Contains(strings.ToUpper(mode), "NOT")
		if isInlined && s == readers[0] {
			all = append(all, w.reshaping(r, nil, sqltree.Edit{Span: s.CTE.Mode, Text: " MATERIALIZED"})...)
		}
	}
	return all
}

// mayRepeat reports whether a plan could work a source out more than once.
func (w *Rewriter) mayRepeat(s *sqltree.Source) bool {
	return len(leaves(s.In.From...)) > 1 || len(w.readersOf(queryOf(s))) > 1 || w.mayRunAgain(s.In)
}

// canMaterialize reports whether a query can be worked out whole, with every column, before its readers' conditions apply.
func (w *Rewriter) canMaterialize(q *sqltree.Query) bool {
	hasRisk := func(inner *sqltree.Query) bool { return inner.Within(q) && w.hasFallibleTarget(inner) }
	// A recursive CTE may have no end.
	if w.isCorrelated(q) || slices.ContainsFunc(w.outerCTEs(q), w.isRecursive) || slices.ContainsFunc(w.Queries, hasRisk) {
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
	name := w.newNamer().next("once")
	reader := name + " AS " + sqltext.Identifier(s.Alias)
	if s.Renames != nil {
		var renames []string
		for _, column := range s.Renames {
			renames = append(renames, sqltext.Identifier(column))
		}
		reader += " (" + strings.Join(renames, ", ") + ")"
	}
	return w.withCTEs(r, []newCTE{{s.Query, name, w.Text(s.Query.Span)}}, []sqltree.Edit{{Span: s.Span, Text: reader}})
}
