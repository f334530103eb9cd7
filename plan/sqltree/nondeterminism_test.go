package sqltree

import (
	"slices"
	"strings"
	"testing"
)

func TestNondeterminismIsWhatAQueryLeavesOpen(t *testing.T) {
	for sql, want := range map[string]Nondeterminism{
		"SELECT a FROM t":                                   {},
		"SELECT a FROM":                                     {},
		"SELECT a FROM t ORDER BY a OFFSET 3":               {Ordered: true, Cut: true},
		"SELECT * FROM (SELECT a FROM t ORDER BY a) s":      {},
		"SELECT * FROM (SELECT a FROM t LIMIT 1) s":         {Picks: true, PicksAny: true},
		"SELECT DISTINCT a FROM t":                          {},
		"SELECT DISTINCT ON (a) a, b FROM t ORDER BY a":     {Ordered: true, Picks: true},
		"SELECT row_number() OVER (ORDER BY a) FROM t":      {Picks: true},
		"SELECT array_agg(a) FROM t":                        {Gathers: true},
		"SELECT string_agg(a, ',' ORDER BY a), 1 FROM t, u": {},
	} {
		want.sql = sql
		if got := NondeterminismOf(sql); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestAPageHasAllThatTies(t *testing.T) {
	page, written := NondeterminismOf("SELECT a, b AS c FROM t ORDER BY c, d + 1, 1 LIMIT $1 OFFSET $2").WithTies([]string{"a", "c"}, 5)
	if !written || page.More != 1 || !slices.Equal(page.Keys, []int{1, 2, 0}) || page.Skipped != "SELECT $2" || !strings.HasSuffix(page.SQL, "+ 5) ROWS WITH TIES") {
		t.Errorf("got %+v", page)
	}
	// Written out, this would lose its brackets, and mean something else.
	if page, written = NondeterminismOf("SELECT (a AND b) IS NULL FROM t LIMIT 1").WithTies([]string{"x"}, 1); written {
		t.Errorf("got %+v", page)
	}
}

func TestTiesAreBrokenBothWays(t *testing.T) {
	l := NondeterminismOf("SELECT DISTINCT ON (a) a, row_number() OVER (ORDER BY b) FROM t ORDER BY a")
	up, down := l.TiesBroken(false), l.TiesBroken(true)
	if !strings.HasSuffix(up, "a, 1 ASC, 2 ASC") || !strings.HasSuffix(down, "a, 1 DESC, 2 DESC") || !strings.Contains(down, "rank()") {
		t.Errorf("got\n%s\n%s", up, down)
	}
}

func TestOnlyParametersAreRenumbered(t *testing.T) {
	if got := Renumbered("SELECT $1, '$1', $10 -- $2", 3); got != "SELECT $4, '$1', $13 -- $2" {
		t.Errorf("got %s", got)
	}
}
