package advice

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan/advice/rewrite"
)

// A RewriteCandidate is the statement in other words that keep its rows. Only a measurement shows whether it helps.
type RewriteCandidate struct {
	Name string // a few words for its kind; two candidates may share them
	Fix  *Fix   // has the Query, and builds the index that it needs, if any
}

// RewriteCandidates returns the safe rewrites of a statement, whether or not a finding asks for them. Those that
// spare the costliest table come first. There are none without the Server's Schema, and the server has yet to describe and plan each.
func RewriteCandidates(in Input) (all []RewriteCandidate) {
	const mostCandidates = 16
	r := newReview(in)
	r.groupScans()
	w := rewriter(r)
	if w == nil {
		return nil
	}
	for _, aim := range openAims(r) {
		for _, kind := range rewrite.Kinds {
			for _, found := range w.Rewrites(kind.Kind, aim) {
				needed, safe := designNeeded(r, found.Index)
				query := r.mask(found.SQL)
				if !safe || slices.ContainsFunc(all, func(c RewriteCandidate) bool { return c.Fix.Query == query }) {
					continue
				}
				all = append(all, RewriteCandidate{kind.Name, r.rewriteFix(w.Source, found, needed)})
				if len(all) == mostCandidates {
					return all
				}
			}
		}
	}
	return all
}

// openAims returns an aim for each of the costliest tables. They name no column, and rule nothing out by the plan's figures.
func openAims(r *review) (aims []rewrite.Aim) {
	const mostTables = 6
	groups := slices.Clone(r.groups)
	slices.SortStableFunc(groups, func(a, b *scanGroup) int { return cmp.Compare(b.blocks, a.blocks) })
	for _, g := range groups {
		aim := r.aimAt(g, "")
		seen := slices.ContainsFunc(aims, func(other rewrite.Aim) bool { return slices.Equal(other.Tables, aim.Tables) })
		if !seen && len(aims) < mostTables {
			aims = append(aims, aim.Open())
		}
	}
	return aims
}
