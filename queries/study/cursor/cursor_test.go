package cursor

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan/plantest"
)

var twoOriginators = []Originator{{ID: 1, Lowest: 1, Highest: 101}, {ID: 2, Lowest: 1000, Highest: 2000}}

func place(t *testing.T, text string) Set {
	t.Helper()
	d, err := ParseDistribution(text)
	if err != nil {
		t.Fatal(err)
	}
	return d.Place([]string{"a", "b"}, twoOriginators, 1)
}

func TestDistributions(t *testing.T) {
	for text, want := range map[string][]Clock{
		"20%":     {{1: 21, 2: 1200}, {1: 21, 2: 1200}},
		"Mixed":   {{1: 21, 2: 1200}, {1: 81, 2: 1800}},
		"laggard": {{1: 0, 2: 999}, {1: 96, 2: 1950}},
		"100":     {{1: 101, 2: 2000}, {1: 101, 2: 2000}},
	} {
		if got := place(t, text).Clocks; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: clocks %v, want %v", text, got, want)
		}
	}
	for _, text := range []string{"", "101", "-1", "NaN", "half", "uniform:80-20", "uniform:20"} {
		if _, err := ParseDistribution(text); err == nil || !strings.Contains(err.Error(), Forms) {
			t.Errorf("%q should be refused with the accepted forms, got %v", text, err)
		}
	}
}

func TestUniformCursorsRepeatAndStayInRange(t *testing.T) {
	plantest.Check(t, func(t *rapid.T) {
		from := rapid.Int64Range(1, 100).Draw(t, "from")
		to, seed := rapid.Int64Range(from, 100).Draw(t, "to"), rapid.Uint64().Draw(t, "seed")
		d, err := ParseDistribution(fmt.Sprintf("uniform:%d-%d", from, to))
		if err != nil {
			t.Fatal(err)
		}
		set := d.Place(make([]string, 9), twoOriginators, seed)
		if !reflect.DeepEqual(set, d.Place(make([]string, 9), twoOriginators, seed)) {
			t.Fatal("the same seed gave other cursors")
		}
		for _, clock := range set.Clocks {
			if clock[2] < 1000+10*from || clock[2] > 1000+10*to || clock[2] < set.Shared()[2] {
				t.Fatalf("clock %v, shared %v", clock, set.Shared())
			}
		}
	})
}

func TestValuesFollowTheCursorModel(t *testing.T) {
	set := place(t, "mixed")
	if got := set.Values(false, Page{})["cursor_seq_ids"]; got != "{21,1200}" {
		t.Errorf("a shared cursor is %s", got)
	}
	values := set.Values(true, Page{})
	if got := values["cursor_topics"] + values["cursor_node_ids"] + values["cursor_seq_ids"]; got != `{"\\x61","\\x61","\\x62","\\x62"}{1,2,1,2}{21,1200,81,1800}` {
		t.Errorf("per-topic cursors are %s", got)
	}
}

func save(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "list")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return "@" + path
}

func TestCursorFilesReadAlikeAndAreFilled(t *testing.T) {
	for _, content := range []string{
		"2,1500\n", "\ufeff# mine\r\n\r\n2 1500\r\n", "\xff\xfe2\x00\t\x001\x005\x000\x000\x00", `{"2": 1500}`,
		"Cursors\nSequence;Originator;Note\n\"1,500\";2;x\n;;\n",
		" originator_node_id | originator_sequence_id\n---+---\n 2 | 1500\n(1 row)\n",
		"#####\n#TODO: more\n#1,7\n# N/A, 3\n2,1500",
		"```csv\n2,1500\n```\n", "```json\n{\"2\": 1500}\n```\n",
		"61,2,1500\n\\x62,2,1500", `{"61": {"2": 1500}, "62": {"2": "1500"}}`,
	} {
		set := place(t, save(t, content))
		set.Fill(twoOriginators)
		if want := (Clock{1: 0, 2: 1500}); !maps.Equal(set.Clocks[0], want) || !maps.Equal(set.Clocks[1], want) {
			t.Errorf("%q: clocks %v", content, set.Clocks)
		}
	}
	for content, want := range map[string]string{
		"1,5\n2,1.09E+08": `:2: the sequence "1.09E+08"`, "1,5\n1,6": "two different sequence numbers", "": "no cursors",
		"node,seq\n1,1,500": "without commas", "zz,1,2": "not hex", "2;1.500": "whole number",
		"1,5\n#N/A,109001000": `:2: the originator "#N/A"`, "#REF!;5\n1;5": ":1: ", "1\t5\n####\t7": ":2: ", "1,5\n#NV,7": ":2: ",
		"2,5\n11,1,500": ":2: 11 may be an originator", "11 1 500": ":1: 11 may be", "11,1500,00": ":1: 11 may be",
		"node,seq,,\n11,1,500,": ":2: this line has more values", "1,5\nnode,seq\n2,6": ":1: this cursor is above",
		"{\"2\": 5,\n\"11\": null}": `:2: "11" has no sequence`, `{"2": 5, "11": {}}`: "no sequence", `{"61": {"2": [5]}}`: "no sequence",
		`{"2": 5, "2": 6}`: "two different sequence numbers", `{"2": 5}{"1": 6}`: "follows", `{"2": 5`: "broken",
	} {
		if _, err := ParseDistribution(save(t, content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", content, err, want)
		}
	}
}

func TestSubscriptions(t *testing.T) {
	if s, err := ParseSubscription("rank:3,1-4"); err != nil || !slices.Equal(s.Ranks, []int{3, 1, 2, 4}) {
		t.Errorf("ranks %v, error %v", s.Ranks, err)
	}
	if s, err := ParseSubscription(save(t, "Topic\r\n\\x6A\r\n0x62\r\n6a\r\n")); err != nil || !slices.Equal(s.Topics, []string{"j", "b"}) {
		t.Errorf("topics %q, error %v", s.Topics, err)
	}
	for _, text := range []string{"0", "many", "rank:5-1", "rank:1-9999999", "1000000", "@/no/such/file"} {
		if _, err := ParseSubscription(text); err == nil {
			t.Errorf("%q should be refused", text)
		}
	}
}

func TestOriginatorsAreKeptForFiveMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var cache OriginatorCache
		if _, err := cache.Get(func() ([]Originator, error) { return nil, errors.New("down") }); err == nil {
			t.Fatal("the failure was swallowed")
		}
		loads := 0
		for _, step := range []struct {
			wait  time.Duration
			loads int
		}{{0, 1}, {299 * time.Second, 1}, {time.Second, 2}} {
			time.Sleep(step.wait)
			var callers sync.WaitGroup
			for range 8 {
				callers.Go(func() {
					list, err := cache.Get(func() ([]Originator, error) { loads++; return twoOriginators, nil })
					if err != nil || len(list) != 2 {
						t.Errorf("list %v, error %v", list, err)
					}
				})
			}
			callers.Wait()
			if loads != step.loads {
				t.Fatalf("%d loads after a further %s, want %d", loads, step.wait, step.loads)
			}
		}
	})
}
