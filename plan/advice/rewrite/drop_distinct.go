package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

var selectDistinct = lazyregexp.New(`(?i)^SELECT(\s+DISTINCT)\b`)

// DropDistinct takes out a DISTINCT over rows that a key tells apart already. A LIMIT can then stop before the other rows are made.
func DropDistinct(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, q := range w.Queries {
		isPlainDistinct := q.Distinct && q.DistinctOn == nil && !w.returnsSets(q)
		// Without its DISTINCT, a subquery is merged with the queries around it, whose conditions then meet other rows.
		isExposed := q != w.Top && (w.hasFallibleTarget(q) || slices.ContainsFunc(w.Queries, w.hasFallibleCondition))
		isCandidate := isPlainDistinct && w.reads(q, aim) && w.hasPlainJoins(q)
		mayRaiseError := isExposed || w.reliesOnPlan(q)
		if !isCandidate || mayRaiseError || !w.showsKey(q) {
			continue
		}
		if at := selectDistinct().FindStringSubmatchIndex(w.Text(q.Span)); at != nil {
			word := sqltree.Edit{Span: sqltree.Span{Start: q.Start + at[2], End: q.Start + at[3]}}
			all = append(all, w.reshaping(Rewrite{Slight: true, Why: "The result includes a unique key, so no two rows are the same."}, q, word)...)
		}
	}
	return all
}

// showsKey reports whether the columns of a query's result tell all its rows apart.
func (w *Rewriter) showsKey(q *sqltree.Query) bool {
	shown := lists.Filter(w.selected(q), func(c column) bool { return c.isOf(q) && w.isTable(c.source) })
	settled := w.settledBy(q, shown)
	if !w.groups(q) {
		return len(settled) == len(fromItems(q.From...))
	}
	return !q.GroupingSets && lists.Every(w.groupColumns(q), func(c column) bool {
		return slices.Contains(settled, c.source) || slices.ContainsFunc(shown, c.is)
	})
}
