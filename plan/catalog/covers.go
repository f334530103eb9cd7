package catalog

import "slices"

// Covers reports whether the index can serve every search, order and index-only scan that the other one can.
// It compares only definitions. Whether either is valid, and whether the other enforces a constraint, is for the caller to check.
// Predicates must be the same text, since only the planner can prove that one implies another.
func (i Index) Covers(other Index) bool {
	return i.Table == other.Table && i.Predicate == other.Predicate && i.startsWith(other) && len(i.Lacks(other)) == 0
}

// Lacks returns the other index's columns that this one does not hold.
func (i Index) Lacks(other Index) []string {
	held := i.Columns()
	return slices.DeleteFunc(other.Columns(), func(column string) bool { return slices.Contains(held, column) })
}

// startsWith reports whether the index's first keys can be searched, and read in order, as the other's keys can.
func (i Index) startsWith(other Index) bool {
	if !i.IsBTree() || !other.IsBTree() {
		return i.Method == other.Method && slices.Equal(i.Keys, other.Keys)
	}
	if len(i.Keys) < len(other.Keys) {
		return false
	}
	equal := min(other.Equal, len(other.Keys))
	for _, key := range other.Keys[:equal] {
		if !slices.ContainsFunc(i.Keys[:equal], key.SearchesLike) {
			return false
		}
	}
	// A B-tree can be read backward, which reverses all its keys at once.
	own, wanted := i.Keys[equal:len(other.Keys)], other.Keys[equal:]
	return slices.Equal(own, wanted) || slices.EqualFunc(own, wanted, func(a, b Key) bool { return a.Reversed() == b })
}

// SearchesLike reports whether two keys serve the same conditions, whatever their orders.
func (k Key) SearchesLike(other Key) bool {
	k.Order = other.Order
	return k == other
}
