package advice

import (
	"slices"

	"example.com/hotleaf/plan/advice/internal/design"
	"example.com/hotleaf/plan/facts"
)

// IndexesFix returns the fix that builds the indexes, or nil for none. It names those that have no name.
func IndexesFix(indexes ...facts.Proposal) *Fix {
	indexes = slices.Clone(indexes)
	for i, index := range indexes {
		if index.Name == "" {
			indexes[i] = named(index)
		}
	}
	return new(review).indexFix(indexes)
}

// named returns the index with a name that is made from its table and keys.
func named(index facts.Proposal) facts.Proposal {
	var words []string
	for _, key := range index.Keys {
		words = append(words, key.Expression)
	}
	index.Name = design.ObjectName(index.Table, words, index.Definition(), "idx")
	return index
}
