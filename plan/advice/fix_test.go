package advice_test

import (
	"testing"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
)

func TestARewriteKeepsItsSourceWhenItsIndexesChange(t *testing.T) {
	index := advice.IndexesFix(catalog.Index{Table: catalog.Name{Name: "t"}, Keys: []catalog.Key{{Expression: "a"}, {Expression: "b"}}})
	rewrite := &advice.Fix{Query: "SELECT 2", Replaces: "SELECT 1"}
	both := rewrite.And(index)
	for name, fix := range map[string]*advice.Fix{
		"added": both, "added to": index.And(rewrite), "slimmed": both.Slimmer()[0], "removed": both.WithIndexes(nil),
	} {
		if fix.Query != rewrite.Query || fix.Replaces != rewrite.Replaces {
			t.Errorf("%s: %q replaces %q", name, fix.Query, fix.Replaces)
		}
	}
}
