package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
)

// writeSet makes a set of the given files, whose names are relative to it.
func writeSet(t *testing.T, files map[string]string) string {
	t.Helper()
	set := t.TempDir()
	if err := os.Mkdir(filepath.Join(set, "cases"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(set, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return set
}

const (
	header = "name\tkind\tbuffers_before\tbuffers_after\n"
	schema = `CREATE TABLE items (id int PRIMARY KEY, code int, shelf int, pad text);
INSERT INTO items SELECT i, i, i / 4000, repeat('x', 200) FROM generate_series(1, 20000) i;
VACUUM ANALYZE items;`
	byCode = "SELECT id FROM items WHERE code = 7 AND shelf = 0"
	byID   = "SELECT id FROM items WHERE id < 4"
)

func TestEachOutcome(t *testing.T) {
	t.Parallel()
	pgtest.SkipIfShort(t)
	db, err := startDatabase(t.Context(), filepath.Join(writeSet(t, map[string]string{"schema.sql": schema}), "schema.sql"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.stop(); err != nil {
			t.Error(err)
		}
	})
	const index = "CREATE INDEX ON items (code);"
	for _, c := range []struct {
		name, kind, query string
		advice            advice
		want              outcome
	}{
		{"an index", slow, byCode, advice{fix: fix{SQL: index}}, fixed},
		{"a poor index, without the one before", slow, byCode, advice{fix: fix{SQL: "CREATE INDEX ON items (shelf)"}}, weak},
		{"a planner setting", slow, byCode, advice{fix: fix{SQL: index + "SET enable_seqscan = off"}}, steered},
		{"a rewrite", slow, byCode, advice{fix: fix{Query: "SELECT id FROM items WHERE id = 7;"}}, fixed},
		{"a rewrite with other rows", slow, byCode, advice{fix: fix{Query: "SELECT id FROM items WHERE id = 8"}}, harmful},
		{"a rewrite with more buffers", trap, byID, advice{fix: fix{Query: "SELECT id FROM items WHERE code < 4"}}, harmful},
		{"another order", trap, byID + " ORDER BY id", advice{fix: fix{Query: byID + " ORDER BY id DESC"}}, harmful},
		{"an order that nobody asked for", trap, byID, advice{fix: fix{Query: byID + " ORDER BY id DESC"}}, safe},
		{"a trap left alone", trap, byID, advice{findings: []string{"a-rule"}}, safe},
		{"a finding without a fix", slow, byCode, advice{findings: []string{"a-rule"}}, wordsOnly},
		{"no finding", slow, byCode, advice{}, silent},
		{"a healthy query", healthy, byID, advice{}, quiet},
		{"a finding on a healthy query", healthy, byID, advice{findings: []string{"a-rule"}}, falseAlarm},
		{"a fix for a healthy query", healthy, byID, advice{fix: fix{SQL: index}}, falseAlarm},
	} {
		got, err := judge(db, testCase{kind: c.kind, query: c.query, referenceBefore: 600, referenceAfter: 3}, c.advice)
		if err != nil || got.outcome != c.want {
			t.Errorf("%s: %v, %v; want %s", c.name, got, err, c.want)
		}
	}
	if _, err := judge(db, testCase{kind: slow, query: byCode}, advice{fix: fix{SQL: "CREATE INDEX ON gone (id)"}}); err == nil {
		t.Error("a fix that fails was judged")
	}
}

func TestASetIsScoredAndHeldToItsThreshold(t *testing.T) {
	t.Parallel()
	pgtest.SkipIfShort(t)
	set := writeSet(t, map[string]string{
		"schema.sql": schema, "cases/by_code.sql": byCode, "cases/by_id.sql": byID,
		"index.tsv": header + "by_code\tsick\t600\t3\nby_id\thealthy\n",
	})
	var out strings.Builder
	err := run(t.Context(), &out, options{need: 2}, []string{set})
	if err == nil || !strings.Contains(err.Error(), "1 cured, and --need is 2") {
		t.Errorf("the error is %v", err)
	}
	if want := "1 of 1 cured; 0 steered, 0 weak, 0 words only, 0 silent, 0 false alarm, 0 harmful, 0 error\n"; !strings.HasSuffix(out.String(), want) {
		t.Errorf("no %q in:\n%s", want, &out)
	}
}

func TestWhatFailsASet(t *testing.T) {
	t.Parallel()
	for o, fails := range map[outcome]bool{harmful: true, falseAlarm: true, failed: true, silent: true, weak: false, wordsOnly: false, steered: false} {
		if err := (tally{counts: map[outcome]int{fixed: 1, o: 1}}).check(1, 0); (err != nil) != fails {
			t.Errorf("one %s: %v", o, err)
		}
	}
}

func TestABadIndexIsRefusedWithItsLine(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"a\tslow\t9\t3": `index.tsv:2: the kind is "slow"`,
		"a\tsick\t9":    "index.tsv:2: buffers_before and buffers_after",
		"b\thealthy":    "b.sql: no such file",
	} {
		set := writeSet(t, map[string]string{"index.tsv": header + line, "cases/a.sql": byID})
		if _, err := readCases(set, regexp.MustCompile("")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", line, err, want)
		}
	}
}

func TestEveryQueryOfTheProjectsSetsIsListed(t *testing.T) {
	t.Parallel()
	for _, set := range []string{"../../fixtures/cases/clinic", "../../fixtures/cases/field", "../../fixtures/cases/reported"} {
		cases, err := readCases(set, regexp.MustCompile(""))
		files, _ := filepath.Glob(filepath.Join(set, "cases", "*.sql")) // the pattern is valid
		if err != nil || len(cases) != len(files) {
			t.Errorf("%s lists %d of %d queries: %v", set, len(cases), len(files), err)
		}
	}
}
