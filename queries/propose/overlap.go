package propose

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
)

func isBTree(method string) bool { return method == "" || method == "btree" }

// covers reports whether one index can do all that another was proposed for.
func covers(wide, narrow catalog.Proposal) bool {
	return leadsWith(wide, narrow) && len(lacking(wide, narrow)) == 0
}

// leadsWith reports whether wide can be searched, and read in order, as narrow would be.
func leadsWith(wide, narrow catalog.Proposal) bool {
	switch {
	case wide.Table != narrow.Table || wide.Predicate != narrow.Predicate || len(wide.Keys) < len(narrow.Keys):
		return false
	case !isBTree(wide.Method) || !isBTree(narrow.Method):
		return wide.Method == narrow.Method && slices.Equal(wide.Keys, narrow.Keys)
	}
	equal := min(narrow.Equal, len(narrow.Keys))
	for _, key := range narrow.Keys[:equal] {
		if position(wide.Keys[:equal], key) < 0 {
			return false
		}
	}
	own, wanted := wide.Keys[equal:len(narrow.Keys)], narrow.Keys[equal:]
	return slices.Equal(own, wanted) || slices.EqualFunc(own, wanted, func(a, b catalog.Key) bool { return backward(a) == b })
}

// position finds a key whatever its direction.
func position(keys []catalog.Key, key catalog.Key) int {
	return slices.IndexFunc(keys, func(other catalog.Key) bool { return other.Expression == key.Expression && other.Class == key.Class })
}

var opposites = map[string]string{"": "DESC", "DESC": "", "NULLS FIRST": "DESC NULLS LAST", "DESC NULLS LAST": "NULLS FIRST"}

func backward(key catalog.Key) catalog.Key {
	key.Order = opposites[key.Order]
	return key
}

// lacking returns the columns that narrow includes and wide does not hold.
func lacking(wide, narrow catalog.Proposal) []string {
	return slices.DeleteFunc(slices.Clone(narrow.Include), func(column string) bool {
		return slices.Contains(wide.Include, column) || position(wide.Keys, catalog.Key{Expression: column}) >= 0
	})
}

// merge returns a new index that covers both, if wide's keys can be put in an order that suits narrow too.
func merge(wide, narrow catalog.Proposal) (catalog.Proposal, bool) {
	if covers(wide, narrow) {
		return wide, false
	}
	both := wide
	both.Name, both.Keys = "", slices.Clone(wide.Keys)
	place := func(key catalog.Key) int {
		return cmp.Or(position(narrow.Keys, key)+1, len(narrow.Keys)+1)
	}
	slices.SortStableFunc(both.Keys[:min(wide.Equal, len(wide.Keys))], func(a, b catalog.Key) int { return place(a) - place(b) })
	both.Include = slices.Concat(wide.Include, lacking(wide, narrow))
	if len(both.Include) > len(wide.Include) {
		both.MostBytes += narrow.MostBytes
	}
	return both, leadsWith(both, narrow) && both.MostBytes <= catalog.MostEntryBytes
}

// supersedes reports whether a proposal does all that an index does that is there already, and that enforces nothing.
func supersedes(proposal catalog.Proposal, old catalog.Index) bool {
	if old.Unique || !isBTree(old.Method) || strings.Join(old.Collations, "") != "" {
		return false
	}
	narrow := catalog.Proposal{Table: proposal.Table, Include: old.Include, Predicate: old.Predicate}
	for i, text := range old.Keys {
		key := catalog.Key{Expression: text}
		for order := range opposites {
			column, ordered := strings.CutSuffix(text, " "+order)
			if ordered && len(order) > len(key.Order) {
				key = catalog.Key{Expression: column, Order: order}
			}
		}
		if i < len(old.Classes) {
			key.Class = old.Classes[i]
		}
		narrow.Keys = append(narrow.Keys, key)
	}
	return covers(proposal, narrow)
}
