package advice

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
)

// ScanCandidates are the indexes that might make one scan cheaper. Each is safe to build, but only a measurement shows whether it helps.
type ScanCandidates struct {
	Scan  *plan.Node // the costliest, where the partitions of one table are scanned together
	Share float64    // the scan's part of the whole plan's work
	Fixes []*Fix     // the likeliest first; each builds one index, or one for each arm of an OR
}

// IndexCandidates designs indexes for the costly scans of a plan, the costliest first. A finding names an index only where
// the estimates promise a clear gain. Here they rule nothing out, so the scans of a healthy query have candidates too.
func IndexCandidates(in Input) (all []ScanCandidates) {
	r := newReview(in)
	r.groupScans()
	for _, g := range r.costly {
		c := r.caseOf(g)
		scan := ScanCandidates{Scan: g.costliest, Share: r.share(&g.work)}
		for _, candidate := range indexCandidates(c) {
			scan.Fixes = append(scan.Fixes, r.indexFix(c.onEachChild(candidate.Indexes)))
		}
		if scan.Fixes != nil {
			all = append(all, scan)
		}
	}
	return all
}

// textbookRequirements are the widest, less the join conditions that may raise an error.
// Another join may discard the bad rows first, so a query that ran does not show an index on those to be safe.
func textbookRequirements(c *scanCase) *indexing.Requirements {
	needs := widestRequirements(c)
	for i := len(c.needs.Clauses); i < len(needs.Clauses); i++ {
		join := &needs.Clauses[i]
		join.Terms = slices.DeleteFunc(join.Terms, func(term *indexing.Term) bool { return c.table.FailingPart(term.Expr) != nil })
	}
	return needs
}

// requirementsAsRead are the scan's own, with the order of its index if that is read for its order alone.
func requirementsAsRead(c *scanCase) *indexing.Requirements {
	needs := *c.needs
	if c.searched == nil {
		needs.Order, needs.Limit = c.table.OrderOf(c.costliest.Index), c.rows/max(1, c.starts)
	}
	return &needs
}

// indexCandidates leads with the best index for each access path that would avoid waste. The others for those paths follow,
// with the textbook indexes: those for the scan's own conditions, and for the joins and the sort above it.
func indexCandidates(c *scanCase) (all []*indexing.Candidate) {
	if c.needs == nil {
		return nil
	}
	var leaders []*indexing.Candidate
	others := slices.Concat(c.needs.Candidates(), textbookRequirements(c).Candidates())
	for _, path := range accessPaths(c) {
		for _, needs := range append([]*indexing.Requirements{path.needs}, path.others...) {
			if found := needs.Candidates(); found != nil {
				leaders, others = append(leaders, found[0]), append(others, found[1:]...)
			}
		}
	}
	for _, used := range c.costliest.Indexes() {
		if covering := requirementsAsRead(c).Covering(used); covering != nil {
			others = append(others, covering)
		}
	}
	byBlocks := func(a, b *indexing.Candidate) int { return cmp.Compare(a.Blocks, b.Blocks) }
	slices.SortStableFunc(leaders, byBlocks)
	slices.SortStableFunc(others, byBlocks)
	for _, candidate := range slices.Concat(leaders, others) {
		if !slices.ContainsFunc(all, candidate.BuildsSameAs) {
			all = append(all, candidate)
		}
	}
	return all
}
