package advice

import (
	"slices"

	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/catalog"
)

// IndexesFix returns the fix that builds the indexes, or nil for none. It names those that have no name.
func IndexesFix(indexes ...catalog.Index) *Fix {
	indexes = slices.Clone(indexes)
	for i, index := range indexes {
		if index.Name == "" {
			indexes[i] = named(index)
		}
	}
	return new(review).indexFix(indexes)
}

// named returns the index with a name that is made from its table and keys.
func named(index catalog.Index) catalog.Index {
	index.Name = indexing.ObjectName(index.Table, index.KeyExpressions(), index.Definition(), "idx")
	return index
}
