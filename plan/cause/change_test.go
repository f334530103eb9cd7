package cause

import (
	"strings"
	"testing"
)

func TestOnlyWhatThePlansDependOnIsALikelyCause(t *testing.T) {
	state := func(table Table) State { return State{Version: 15, Tables: map[string]*Table{"t": &table}} }
	uses := func(name string) map[string]string { return map[string]string{name: "(a)"} }
	withValue := func(s State, value string) State {
		s.Params = map[string]string{"1": value}
		return s
	}
	for _, c := range []struct {
		name          string
		before, after State
		replanned     bool
		want          string
	}{
		{"renamed index", state(Table{Used: uses("old")}), state(Table{Used: uses("new")}), true, ""},
		{"unused index", state(Table{Unused: []string{"a"}}), state(Table{Unused: []string{"b"}}), true, ""},
		{"new index", state(Table{}), state(Table{Used: uses("b")}), true, "The index b on t is new."},
		{"slight growth", state(Table{Pages: 100}), state(Table{Pages: 120}), false, ""},
		{
			"bloat", state(Table{Pages: 128, liveRows: 9}), state(Table{Pages: 512, liveRows: 9}), false,
			"The table t has grown from 1.00 MB to 4.00 MB, without gaining rows.",
		},
		{"lost pruning", state(Table{Partitions: 1}), state(Table{Partitions: 12}), true, "The plan now reads 12 partitions of t. Before, it read 1."},
		{
			"another partition", withValue(state(Table{Pages: 1, Partitions: 1, leaves: 1}), "a"), withValue(state(Table{Pages: 99, Partitions: 1, leaves: 2}), "b"), true,
			"The parameter $1 is b, and was a.",
		},
		{"masked value", withValue(State{}, "'?'"), withValue(State{}, "b"), false, ""},
		{"lost statistics", state(Table{}), state(Table{Unanalyzed: true}), true, "The table t has lost its statistics. Run ANALYZE on it."},
		{"heap fetches", state(Table{}), state(Table{HeapFetches: 5000}), false, "The table t needs VACUUM: an index-only scan now has to read the table for 5,000 rows."},
		{"upgrade", State{Version: 15}, State{Version: 18}, true, "The server is PostgreSQL 18, and was 15."},
		{"plan from a file", State{}, state(Table{Used: uses("b")}), true, ""},
	} {
		if got := strings.Join(Between(c.before, c.after, c.replanned).Sentences(3), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
