package propose

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
)

// merge returns a new index that covers both, if wide's keys can be put in an order that suits narrow too.
func merge(wide, narrow catalog.Index) (catalog.Index, bool) {
	if wide.Covers(narrow) {
		return wide, false
	}
	both := wide
	both.Name, both.Keys = "", slices.Clone(wide.Keys)
	place := func(key catalog.Key) int {
		return cmp.Or(slices.IndexFunc(narrow.Keys, key.SearchesLike)+1, len(narrow.Keys)+1)
	}
	slices.SortStableFunc(both.Keys[:min(wide.Equal, len(wide.Keys))], func(a, b catalog.Key) int { return place(a) - place(b) })
	both.Include = slices.Concat(wide.Include, wide.Lacks(narrow))
	if len(both.Include) > len(wide.Include) {
		both.MostBytes += narrow.MostBytes
	}
	return both, both.Covers(narrow) && both.MostBytes <= catalog.MostEntryBytes
}

// differOnlyInInclude reports whether two indexes have the same table, keys and predicate.
func differOnlyInInclude(a, b catalog.Index) bool {
	a.Include, b.Include = nil, nil
	return len(a.Keys) == len(b.Keys) && (a.Covers(b) || b.Covers(a))
}

// mergers returns the indexes that would each stand in for two of a set.
func (w *search) mergers(set []*candidate) (bundles [][]*candidate) {
	for _, wide := range set {
		for _, narrow := range set {
			both, merged := merge(wide.Index, narrow.Index)
			if merged {
				bundles = append(bundles, w.bundle(both))
			}
		}
	}
	return bundles
}

// mergeIncludes puts one index in the place of any two that differ only in INCLUDE, if it has been found to do nearly as well.
func (w *search) mergeIncludes(c choice, set []*candidate) []*candidate {
	for i, a := range set {
		for _, b := range set[:i] {
			if !differOnlyInInclude(a.Index, b.Index) {
				continue
			}
			fitting := lists.Filter(w.candidates, func(both *candidate) bool {
				return both.Covers(a.Index) && both.Covers(b.Index) && c.canReplace(set, a, b, both)
			})
			if len(fitting) > 0 {
				leanest := slices.MinFunc(fitting, func(x, y *candidate) int { return cmp.Compare(x.bytes, y.bytes) })
				return w.mergeIncludes(c, append(without(set, a, b, leanest), leanest))
			}
		}
	}
	return set
}

// supersedes reports whether a proposed index covers an existing B-tree of the same table that enforces nothing.
func supersedes(proposed, old catalog.Index) bool {
	old.Table = proposed.Table
	return !old.Unique && old.IsBTree() && proposed.Covers(old)
}
