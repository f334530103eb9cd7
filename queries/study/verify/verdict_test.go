package verify

import (
	"testing"

	"example.com/hotleaf/queries/study/cursor"
)

func TestJudge(t *testing.T) {
	cursors := cursor.Set{Topics: []string{"a", "b"}, Clocks: []cursor.Clock{{1: 0, 2: 0}, {1: 4, 2: 0}}}
	row := func(topic string, node int32, sequence int64) Row {
		return Row{Node: node, Sequence: sequence, Topic: topic}
	}
	a1, a2, b3, b5, a6, other := row("a", 1, 1), row("a", 1, 2), row("b", 1, 3), row("b", 1, 5), row("a", 1, 6), row("a", 2, 1)
	wanted := []Row{a1, a2, b5}
	type counts struct {
		deferred, lost, seen, duplicates int
		short, wrong                     bool
	}
	for name, c := range map[string]struct {
		page     []Row
		perTopic bool
		want     counts
	}{
		"exact":                               {wanted, false, counts{}},
		"skipped under its own cursor":        {[]Row{a1, b5, other}, true, counts{deferred: 1}},
		"skipped under a shared cursor":       {[]Row{a1, b5, other}, false, counts{lost: 1, wrong: true}},
		"passed by its own topic":             {[]Row{a1, b5, a6}, true, counts{lost: 1, wrong: true}},
		"crowded out by a row that was seen":  {[]Row{a1, a2, b3}, false, counts{deferred: 1, seen: 1}},
		"short while rows remain":             {[]Row{a1}, true, counts{deferred: 2, short: true, wrong: true}},
		"empty while rows remain":             {nil, false, counts{deferred: 3, short: true, wrong: true}},
		"a topic that was not asked for":      {[]Row{a1, a2, row("c", 1, 4)}, true, counts{deferred: 1, wrong: true}},
		"the same row twice is not also seen": {[]Row{a1, a1, a2}, true, counts{deferred: 1, duplicates: 1, wrong: true}},
	} {
		v := Judge(c.page, wanted, cursors, c.perTopic, 3)
		if got := (counts{len(v.deferred), len(v.Lost), len(v.alreadySeen), len(v.duplicates), v.ShortPage, v.Fault() != ""}); got != c.want {
			t.Errorf("%s: %+v, want %+v", name, got, c.want)
		}
	}
	if v := Judge(wanted, wanted, cursors, true, 500); v.ShortPage {
		t.Error("the last page is not short")
	}
}
