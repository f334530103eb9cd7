package propose

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan/catalog"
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

// supersedes reports whether a proposed index covers an existing B-tree of the same table that enforces nothing.
func supersedes(proposed, old catalog.Index) bool {
	old.Table = proposed.Table
	return !old.Unique && old.IsBTree() && proposed.Covers(old)
}
