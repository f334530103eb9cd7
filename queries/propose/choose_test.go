package propose

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/workload"
)

// on makes an index from keys such as "a", "b DESC". The first equal of them may come in any order.
func on(equal int, keys ...string) catalog.Index {
	index := catalog.Index{Table: catalog.Name{Name: "t"}, Equal: equal}
	for _, key := range keys {
		column, order, _ := strings.Cut(key, " ")
		index.Keys = append(index.Keys, catalog.Key{Expression: column, Order: order})
	}
	return index
}

func including(index catalog.Index, columns ...string) catalog.Index {
	index.Include = columns
	return index
}

func TestOverlappingIndexesAreMerged(t *testing.T) {
	for _, c := range []struct {
		wide, narrow catalog.Index
		want         string // "" if no one index does for both
	}{
		{on(1, "a", "b"), on(1, "a"), "(a, b)"},
		{on(2, "a", "b"), on(1, "b"), "(b, a)"},
		{on(2, "a", "b"), on(1, "b", "a"), "(b, a)"},
		{on(1, "a", "b"), on(1, "b"), ""},
		{on(0, "a DESC", "b DESC"), on(0, "a", "b"), "(a DESC, b DESC)"},
		{on(0, "a DESC", "b"), on(0, "a", "b"), ""},
		{including(on(1, "a", "b"), "c"), including(on(1, "a"), "b", "d"), "(a, b) INCLUDE (c, d)"},
	} {
		both, merged := merge(c.wide, c.narrow)
		got := both.Definition()
		if !merged && !c.wide.Covers(c.narrow) {
			got = ""
		}
		if got != c.want {
			t.Errorf("%s with %s gives %q, want %q", c.wide.Definition(), c.narrow.Definition(), got, c.want)
		}
	}
}

func TestAMergedIndexCoversBoth(t *testing.T) {
	index := rapid.Custom(func(t *rapid.T) catalog.Index {
		columns := rapid.Permutation([]string{"a", "b", "c", "d"}).Draw(t, "columns")
		keys := rapid.IntRange(1, 3).Draw(t, "keys")
		return including(on(rapid.IntRange(0, keys).Draw(t, "equal"), columns[:keys]...), columns[keys:rapid.IntRange(keys, 4).Draw(t, "held")]...)
	})
	plantest.Check(t, func(t *rapid.T) {
		wide, narrow := index.Draw(t, "wide"), index.Draw(t, "narrow")
		if both, merged := merge(wide, narrow); merged && (!both.Covers(wide) || !both.Covers(narrow)) {
			t.Fatalf("%s does not cover both", both.Definition())
		}
	})
}

func TestOnlyAnIndexWithNoDutyIsSuperseded(t *testing.T) {
	wide := on(1, "a", "b")
	for want, all := range map[bool][]catalog.Index{
		true: {{Keys: on(0, "a").Keys}, {Keys: on(0, "a DESC").Keys}, {Keys: on(0, "a").Keys, Include: []string{"b"}}},
		false: {
			{Keys: on(0, "a").Keys, Unique: true}, {Keys: on(0, "b").Keys}, {Keys: on(0, "a").Keys, Predicate: "c"}, {Keys: on(0, "a").Keys, Method: "hash"},
			{Keys: []catalog.Key{{Expression: "a", Class: "text_pattern_ops"}}}, {Keys: on(0, "a DESC NULLS LAST").Keys}, {Keys: on(0, "a").Keys, Include: []string{"c"}},
		},
	} {
		for _, old := range all {
			if supersedes(wide, old) != want {
				t.Errorf("%+v: want %t", old, want)
			}
		}
	}
}

func TestTheChoice(t *testing.T) {
	sized := func(name string, bytes int64, upkeep float64) []*candidate {
		return []*candidate{{Index: catalog.Index{Name: name}, bytes: bytes, upkeep: upkeep}}
	}
	lean, wide, other, costly := sized("lean", 10, 0), sized("wide", 30, 0), sized("other", 25, 0), sized("costly", 10, 5000)
	asking := func(calls float64, options ...option) *demand {
		return &demand{calls: calls, base: 1000, options: options}
	}
	large, covering := sized("large", 500*pageBytes, 0), sized("covering", 500*pageBytes, 0)
	covering[0].Include = []string{"a"}
	report := &demand{calls: 1, base: 1e9}
	timedOut := &demand{calls: 1, base: 12, options: []option{{costly, 9}}, mustGain: true}
	misled := asking(1, option{lean, 10}, option{other, 3000})
	misled.prefer(preference{other, slices.Concat(lean, other)})
	for name, c := range map[string]struct {
		demands []*demand
		budget  int64
		want    []string
	}{
		"lean where that does nearly as well":   {[]*demand{asking(1, option{lean, 12}, option{wide, 10})}, 0, []string{"lean"}},
		"wide in place of lean":                 {[]*demand{asking(1, option{lean, 10}, option{wide, 11}), asking(1, option{wide, 5})}, 0, []string{"wide"}},
		"by calls within the budget":            {[]*demand{asking(1, option{lean, 10}), asking(2, option{other, 10})}, 30, []string{"other"}},
		"two that help only together":           {[]*demand{asking(1, option{slices.Concat(lean, other), 10})}, 0, []string{"lean", "other"}},
		"none that writes outweigh":             {[]*demand{asking(4, option{costly, 10})}, 0, nil},
		"one that outweighs its writes":         {[]*demand{asking(6, option{costly, 10})}, 0, []string{"costly"}},
		"none that the set hardly misses":       {[]*demand{report, asking(1, option{covering, 10}), asking(1, option{large, 500})}, 0, nil},
		"a large one for many calls":            {[]*demand{report, asking(20, option{covering, 10})}, 0, []string{"covering"}},
		"no INCLUDE for a modest gain":          {[]*demand{report, asking(10, option{covering, 10})}, 0, nil},
		"a large one for most of the work":      {[]*demand{asking(1, option{covering, 10})}, 0, []string{"covering"}},
		"a plainly missing one beside a report": {[]*demand{report, asking(1, option{large, 10})}, 0, []string{"large"}},
		"no second one for what is fixed":       {[]*demand{report, asking(10, option{lean, 10}), asking(10, option{lean, 90}, option{large, 10})}, 0, []string{"lean"}},
		"the fix of a timeout at any price":     {[]*demand{report, timedOut}, 0, []string{"costly"}},
		"the fix of a timeout first":            {[]*demand{timedOut, asking(100, option{lean, 10})}, 10, []string{"costly"}},
		"none that the planner wrongly prefers": {[]*demand{misled, asking(1, option{other, 10})}, 0, []string{"lean"}},
		"none that harms more than it helps":    {[]*demand{asking(1, option{lean, 10}), asking(1, option{lean, 3000})}, 0, nil},
	} {
		var got []string
		for _, x := range newChoice(c.demands, c.budget).best() {
			got = append(got, x.Name)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAChoiceKeepsToItsBudgetAndNeverCostsMore(t *testing.T) {
	plantest.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) *candidate {
			return &candidate{bytes: rapid.Int64Range(1, 100).Draw(t, "bytes"), upkeep: rapid.Float64Range(0, 500).Draw(t, "upkeep")}
		}), 1, 6).Draw(t, "candidates")
		demands := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) *demand {
			d := &demand{calls: rapid.Float64Range(1, 10).Draw(t, "calls"), base: 1000}
			for range 3 {
				uses := rapid.SliceOfNDistinct(rapid.SampledFrom(all), 1, min(2, len(all)), rapid.ID).Draw(t, "uses")
				d.options = append(d.options, option{uses, rapid.Float64Range(1, 2000).Draw(t, "cost")})
			}
			return d
		}), 1, 6).Draw(t, "demands")
		budget := rapid.Int64Range(1, 300).Draw(t, "budget")
		set, exact := newChoice(demands, budget).best(), choice{demands: demands, floors: make([]float64, len(demands))}
		if size(set) > budget || exact.score(set).total > exact.score(nil).total {
			t.Fatalf("%d bytes take the cost from %g to %g", size(set), exact.score(nil).total, exact.score(set).total)
		}
	})
}

func TestIndexesThatDifferOnlyInIncludeBecomeOne(t *testing.T) {
	for cost, want := range map[float64]int{30: 1, 900: 2} {
		w := &search{Proposal: &Proposal{}}
		b, c, both := w.bundle(including(on(0, "a"), "b")), w.bundle(including(on(0, "a"), "c")), w.bundle(including(on(0, "a"), "c", "b"))
		for _, own := range [][]*candidate{b, c} {
			w.queries = append(w.queries, &query{Outcome: &workload.Outcome{Run: &engine.Run{}}, demand: demand{calls: 100, base: 1000, options: []option{{own, 10}, {both, cost}}}})
		}
		if set := w.choose(0); len(set) != want {
			t.Errorf("where the merged index leaves %g of 1,000, the set is %s", cost, describe(set))
		}
	}
}

func TestARejectedCandidateHasARowWithItsReason(t *testing.T) {
	w := &search{Proposal: &Proposal{}}
	set := w.bundle(on(0, "a"), on(0, "b"), on(0, "c"))
	assignFault(set, errors.New("index row size exceeds the maximum for index "+set[1].Name))
	slow := &workload.Outcome{Item: workload.Item{Name: "slow.sql"}, Err: &db.TimeoutError{}}
	w.harms = []harm{{&query{}, set[2:], slow}}
	w.findRejected()
	var rows []string
	for _, o := range w.leftOut {
		rows = append(rows, o.Definition()+": "+o.reason)
	}
	if want := []string{"(b): it could not be built", "(c): it makes slow.sql time out"}; !slices.Equal(rows, want) {
		t.Errorf("got %q", rows)
	}
}
