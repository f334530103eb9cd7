package catalog_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
)

// keys reads a list such as "a, b DESC".
func keys(list string) (all []catalog.Key) {
	for key := range strings.SplitSeq(list, ", ") {
		expression, order, _ := strings.Cut(key, " ")
		all = append(all, catalog.Key{Expression: expression, Order: order})
	}
	return all
}

func TestCovers(t *testing.T) {
	type index = catalog.Index
	patterns, bytewise := []catalog.Key{{Expression: "a", Class: "text_pattern_ops"}}, []catalog.Key{{Expression: "a", Collation: `"C"`}}
	for _, c := range []struct {
		name         string
		wide, narrow index
		want         bool
	}{
		{"the same keys", index{Keys: keys("a")}, index{Keys: keys("a"), Method: "btree"}, true},
		{"a prefix", index{Keys: keys("a, b")}, index{Keys: keys("a")}, true},
		{"more keys", index{Keys: keys("a"), Include: []string{"b"}}, index{Keys: keys("a, b")}, false},
		{"a later key", index{Keys: keys("a, b")}, index{Keys: keys("b")}, false},
		{"all keys reversed", index{Keys: keys("a DESC, b")}, index{Keys: keys("a, b DESC")}, true},
		{"one key reversed", index{Keys: keys("a DESC, b")}, index{Keys: keys("a, b")}, false},
		{"NULLs at the other end", index{Keys: keys("a DESC NULLS LAST")}, index{Keys: keys("a")}, false},
		{"NULLs reversed too", index{Keys: keys("a DESC NULLS LAST")}, index{Keys: keys("a NULLS FIRST")}, true},
		{"equal keys in any order", index{Keys: keys("b DESC, a, c")}, index{Keys: keys("a, b, c DESC"), Equal: 2}, true},
		{"a sorted key among the equal ones", index{Keys: keys("b, a"), Equal: 2}, index{Keys: keys("a, b"), Equal: 1}, false},
		{"included as a key", index{Keys: keys("a, b"), Include: []string{"c"}}, index{Keys: keys("a"), Include: []string{"c", "b"}}, true},
		{"not included", index{Keys: keys("a, b")}, index{Keys: keys("a"), Include: []string{"c"}}, false},
		{"another class", index{Keys: patterns}, index{Keys: keys("a"), Equal: 1}, false},
		{"another collation", index{Keys: bytewise}, index{Keys: keys("a"), Equal: 1}, false},
		{"the same predicate", index{Keys: keys("a, b"), Predicate: "c"}, index{Keys: keys("a"), Predicate: "c"}, true},
		{"fewer rows", index{Keys: keys("a"), Predicate: "c"}, index{Keys: keys("a")}, false},
		{"more rows to pass over", index{Keys: keys("a")}, index{Keys: keys("a"), Predicate: "c"}, false},
		{"another table", index{Keys: keys("a"), Table: catalog.Name{Name: "t"}}, index{Keys: keys("a"), Table: catalog.Name{Name: "u"}}, false},
		{"another method", index{Keys: keys("a")}, index{Keys: keys("a"), Method: "hash"}, false},
		{"the same GiST", index{Keys: keys("a"), Method: "gist"}, index{Keys: keys("a"), Method: "gist"}, true},
		{"a GiST's prefix", index{Keys: keys("a, b"), Method: "gist"}, index{Keys: keys("a"), Method: "gist"}, false},
	} {
		if got := c.wide.Covers(c.narrow); got != c.want {
			t.Errorf("%s: %s covers %s is %t", c.name, c.wide.Definition(), c.narrow.Definition(), got)
		}
	}
}

var columns = []string{"a", "b", "c"}

// A row has a value for each of the columns: 1, 2, or 0 for NULL.
type row [3]int

// scan returns what a B-tree gives for a search in which the fixed columns are 1, and whether those entries lie together.
func scan(index catalog.Index, fixed []string) (found []row, together bool) {
	var entries []row
	for n := range 27 {
		entries = append(entries, row{n % 3, n / 3 % 3, n / 9})
	}
	ranks := map[string][3]int{"": {2, 0, 1}, "DESC": {0, 2, 1}, "NULLS FIRST": {0, 1, 2}, "DESC NULLS LAST": {2, 1, 0}}
	slices.SortStableFunc(entries, func(x, y row) int {
		for _, key := range index.Keys {
			if at := slices.Index(columns, key.Expression); x[at] != y[at] {
				return ranks[key.Order][x[at]] - ranks[key.Order][y[at]]
			}
		}
		return 0
	})
	var places []int
	for place, entry := range entries {
		if !slices.ContainsFunc(fixed, func(name string) bool { return entry[slices.Index(columns, name)] != 1 }) {
			found, places = append(found, entry), append(places, place)
		}
	}
	return found, places[len(places)-1]-places[0] == len(places)-1
}

func TestAnIndexCoversAnotherIfAScanOfItGivesTheSame(t *testing.T) {
	index := rapid.Custom(func(t *rapid.T) (index catalog.Index) {
		names := rapid.Permutation(columns).Draw(t, "columns")
		count := rapid.IntRange(1, 3).Draw(t, "keys")
		for _, name := range names[:count] {
			order := rapid.SampledFrom([]string{"", "DESC", "NULLS FIRST", "DESC NULLS LAST"}).Draw(t, "order")
			index.Keys = append(index.Keys, catalog.Key{Expression: name, Order: order})
		}
		index.Equal, index.Include = rapid.IntRange(0, count).Draw(t, "equal"), names[count:rapid.IntRange(count, 3).Draw(t, "held")]
		return index
	})
	var covered int
	plantest.Check(t, func(t *rapid.T) {
		narrow := index.Draw(t, "narrow")
		fixed, keys := narrow.KeyExpressions()[:narrow.Equal], narrow.KeyExpressions()
		want, _ := scan(narrow, fixed)
		sameKeys := func(x, y row) bool {
			return !slices.ContainsFunc(keys, func(name string) bool { return x[slices.Index(columns, name)] != y[slices.Index(columns, name)] })
		}
		for _, wide := range rapid.SliceOfN(index, 30, 30).Draw(t, "wide") {
			forward, together := scan(wide, fixed)
			backward := slices.Clone(forward)
			slices.Reverse(backward)
			// Entries that tie are in no order, so only keys count.
			inOrder := slices.EqualFunc(forward, want, sameKeys) || slices.EqualFunc(backward, want, sameKeys)
			holds := func(own, names []string) bool {
				return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(own, name) })
			}
			serves := together && inOrder && holds(wide.KeyExpressions(), keys) && holds(wide.Columns(), narrow.Include)
			if wide.Covers(narrow) != serves {
				t.Fatalf("%s serves %s with %d equal keys: %t, but Covers says otherwise", wide.Definition(), narrow.Definition(), narrow.Equal, serves)
			}
			if serves {
				covered++
			}
		}
	})
	if covered == 0 {
		t.Error("no index covered another")
	}
}
