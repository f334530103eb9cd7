package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/sqltree"
)

// CorrelateIn has the grouped subquery of an IN work out only the group of the value that is tested, and if it can, only that group's first rows.
func CorrelateIn(w *Rewriter, aim Aim) (all []Rewrite) {
	const why = "The rows that the subquery now skips could never make IN true."
	for _, e := range w.Exprs {
		if !e.Is(sqltree.InQuery) || !isFilter(e) || !w.canCorrelate(e, aim) {
			continue
		}
		terms := w.correlations(e)
		if terms == nil {
			continue
		}
		next := w.restated(w.Reshape(e.Query, addToWhere(e.Query, terms...)...))
		if next == nil {
			continue
		}
		for _, r := range TopRowsOfEachGroup(next, aim) {
			// The subquery now runs for each row, and only the planner's estimate says how often that is.
			r.Why, r.Unpriced = why+" "+r.Why, false
			all = append(all, r)
		}
		all = append(all, Rewrite{SQL: next.Source, Why: why, Doubtful: aim.Doubtful})
	}
	return all
}

func (w *Rewriter) canCorrelate(in *sqltree.Expr, aim Aim) bool {
	q := in.Query
	// A DISTINCT ON among ties chooses within each group, and so may be worked out group by group.
	readsOneGrouping := len(q.From) == 1 && w.isGrouped(q.From[0], aim) && w.exprsOf(q, hasQuery) == nil
	isSafe := w.isRepeatable(q) || readsOneGrouping && !w.reliesOnPlan(q)
	readsAllGroups := isPlainSelect(q) && !hasLimit(q) && q.From != nil
	if !isSafe || !readsAllGroups || !w.reads(q, aim) {
		return false
	}
	groups := w.groups(q) || q.DistinctOn != nil || w.hasGroupedSource(q, aim)
	keepsGroupsApart := !q.GroupingSets && !w.hasWindow(q) && !slices.ContainsFunc(q.Targets, isStar)
	return groups && keepsGroupsApart && !w.mayFail(in) && !w.reliesOnPlan(in.In)
}

// correlations returns an equality for each column that an IN tests against a key of its subquery's groups.
func (w *Rewriter) correlations(in *sqltree.Expr) (terms []string) {
	q, tested := in.Query, testedValues(in)
	if len(tested) != len(q.Targets) {
		return nil
	}
	for i, e := range tested {
		outer, own := w.column(e), w.column(q.Targets[i].Expr)
		if !own.isOf(q) || !outer.isOf(in.In) {
			continue
		}
		isOwn := func(key *sqltree.Expr) bool { return w.column(key).is(own) }
		isGroupKey := !w.groups(q) || slices.ContainsFunc(w.groupKeys(q), isOwn)
		isDistinctKey := q.DistinctOn == nil || slices.ContainsFunc(distinctKeys(q), isOwn)
		isHidden := slices.ContainsFunc(fromItems(q.From...), hasName(outer.source.Name()))
		hasNames := !isHidden && outer.source.Name() != "" && own.source.Name() != ""
		picksWholeGroups := isGroupKey && isDistinctKey && compareAlike(own, outer)
		if picksWholeGroups && hasNames && w.canPushInto(own, outer) {
			terms = append(terms, joinLink{own: own, other: outer}.String())
		}
	}
	return terms
}
