package workload

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan/plantest"
)

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func mustRead(t *testing.T, o Options, paths ...string) *Set {
	t.Helper()
	set, err := Read(t.Context(), paths, o)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func names(set *Set) (all []string) {
	for _, it := range set.Items {
		all = append(all, it.Name)
	}
	return all
}

func TestAFoldersQueriesAreNamedFromIt(t *testing.T) {
	folder := folderOf(t, map[string]string{
		"a/get.sql": "SELECT 1", "b/get.SQL": "CREATE TABLE t (); SELECT 1; SELECT 2", "b/named.sql": "-- name: One :one\nSELECT 1;\n-- name: One :one\nSELECT 2",
		".git/x.sql": "SELECT 1", "seed/1.sql": "INSERT INTO t DEFAULT VALUES", "README.md": "words",
	})
	set := mustRead(t, Options{Except: []string{filepath.Join(folder, "seed")}}, folder, filepath.Join(folder, "a/get.sql"))
	if want := []string{"a/get.sql", "b/get.SQL:2", "b/get.SQL:3", "b/named.sql:One", "b/named.sql:One (2)"}; !slices.Equal(names(set), want) {
		t.Errorf("got %q", names(set))
	}
	if len(set.Notices) != 1 || !strings.Contains(set.Notices[0], "1 command, because hotleaf runs only queries: CREATE") {
		t.Errorf("got the notices %q", set.Notices)
	}
	part := mustRead(t, Options{Known: []string{"a/get.sql"}}, filepath.Join(folder, "a"))
	if !slices.Equal(names(part), []string{"a/get.sql"}) || !part.Covers("a/gone.sql") || part.Covers("b/get.SQL") {
		t.Errorf("a part of the folder has %q", names(part))
	}
}

func TestCommentsGiveValuesAndCalls(t *testing.T) {
	const sql = "\nSELECT $1, @state, '-- params: 1 = 0'"
	for comment, want := range map[string]map[string]string{
		"-- params: 1 = 42, state = 'it''s, a = b'":       {"1": "42", "state": "it's, a = b"},
		"/* Parameters: $1 = '', @state = NULL */":        {"1": "", "state": `\N`},
		"-- $1 = {1,2}\n-- param state=2025-01-01 10:00":  {"1": "{1,2}", "state": "2025-01-01 10:00"},
		"-- params: 1 = 5 -- a busy one":                  {"1": "5", "state": "flag"},
		`-- params: 1 = '{1}'::int[], state = "a -- b"`:   {"1": "{1}", "state": "a -- b"},
		"-- state = open is what most rows have":          {"state": "flag"},
		"-- params: 1 = 5, other = 6\r\n-- calls: 1,000 ": {"1": "5", "state": "flag"},
	} {
		it := mustRead(t, Options{Params: map[string]string{"state": "flag"}}, folderOf(t, map[string]string{"q.sql": comment + sql})).Items[0]
		if !maps.Equal(it.Values, want) || (it.Calls == 1000 && len(it.Notices) == 1) != strings.Contains(comment, "calls") {
			t.Errorf("%s gives %q, %g calls and %q", comment, it.Values, it.Calls, it.Notices)
		}
	}
}

func TestACommentThatCannotBeReadIsSaidToBeSo(t *testing.T) {
	for _, comment := range []string{"-- params: 42, 7", "-- calls: 5k", "-- params: 1 = 'a' and 2 = 'b'"} {
		it := mustRead(t, Options{}, folderOf(t, map[string]string{"q.sql": comment + "\nSELECT $1, $2"})).Items[0]
		if len(it.Notices) != 1 || !strings.Contains(it.Notices[0], "could not be read") {
			t.Errorf("%s gives %q", comment, it.Notices)
		}
	}
}

func TestASettingLastsAsItWouldInASession(t *testing.T) {
	const sql = `SET work_mem = '1MB'; BEGIN; SET LOCAL work_mem TO '2MB'; SET jit = off; SELECT 1; COMMIT; SELECT 2;
		RESET jit; SELECT 3; RESET ALL; SELECT 4`
	var got []string
	for _, it := range mustRead(t, Options{}, folderOf(t, map[string]string{"q.sql": sql})).Items {
		got = append(got, fmt.Sprint(it.Query.Settings))
	}
	if want := []string{"map[jit:off work_mem:2MB]", "map[jit:off work_mem:1MB]", "map[work_mem:1MB]", "map[]"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAChangedQueryRecallsOnlyNamedValues(t *testing.T) {
	recorded := map[string]string{"1": "7", "state": "open"}
	same := mustRead(t, Options{}, folderOf(t, map[string]string{"q.sql": "SELECT $1, @state"})).Items[0]
	changed := same
	same.Recall(recorded, same.Digest())
	changed.Recall(recorded, "another")
	if !maps.Equal(same.Values, recorded) || !maps.Equal(changed.Values, map[string]string{"state": "open"}) {
		t.Errorf("got %q and %q", same.Values, changed.Values)
	}
}

func TestAnyLoggedValueIsReadBack(t *testing.T) {
	plantest.Check(t, func(t *rapid.T) {
		want := map[string]string{}
		var logged []string
		for i, value := range rapid.SliceOf(rapid.StringMatching(`[a$2=', \n\\é]*`)).Draw(t, "values") {
			want[fmt.Sprint(i+1)] = value
			logged = append(logged, fmt.Sprintf("$%d = '%s'", i+1, strings.ReplaceAll(value, "'", "''")))
		}
		if got, unread := parseValues(strings.Join(logged, ", ")); !maps.Equal(got, want) || unread != "" {
			t.Fatalf("got %q", got)
		}
	})
}

func TestATextOfSeveralQueriesCountsOnceForEach(t *testing.T) {
	const entry = "LOG:  duration: 2.0 ms  plan:\n\tQuery Text: BEGIN; TABLE a; TABLE b\n\tSeq Scan on a  (cost=0.00..1.00 rows=1 width=4)\n"
	set := mustRead(t, Options{}, folderOf(t, map[string]string{"two.log": entry + entry}))
	if len(set.Items) != 2 || set.Items[0].Calls != 1 || set.Items[1].Calls != 1 {
		t.Errorf("got %+v", set.Items)
	}
}

func TestEveryFormOfLogGivesTheSameCalls(t *testing.T) {
	const prefix = "2025-03-01 10:00:00.000 UTC [7] app@shop "
	stderr := prefix + "LOG:  duration: 0.1 ms  parse <unnamed>: SELECT * FROM t WHERE a = $1\n" +
		prefix + "LOG:  duration: 2.0 ms  execute <unnamed>: SELECT *\n\tFROM t WHERE a = $1\n" + prefix + "DETAIL:  parameters: $1 = 'it''s'\n" +
		prefix + "ERROR:  division by zero\n" + prefix + "STATEMENT:  SELECT 1/0\n"
	explained := prefix + "LOG:  duration: 2.0 ms  plan:\n\tQuery Text: SELECT * FROM t WHERE a = $1\n\tQuery Parameters: $1 = 'it''s'\n" +
		"\tSeq Scan on t  (cost=0.00..1.00 rows=1 width=4)\n"
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	if _, err := zipper.Write([]byte(stderr + stderr)); err != nil || zipper.Close() != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"stderr.log": stderr + stderr, "windows.log": strings.ReplaceAll(stderr+stderr, "\n", "\r\n"), "old.log.gz": zipped.String(),
		"untabbed.log": strings.ReplaceAll(stderr+stderr, "\t", ""), "docker.log": "db-1  | " + strings.ReplaceAll(stderr+stderr, "\n", "\ndb-1  | "),
		"syslog.log":    strings.ReplaceAll(stderr+stderr, "\n\t", "\nMar  1 10:00:00 db postgres[7]: [5-2] #011"),
		"explained.log": explained + explained, "both.log": stderr + explained + stderr + explained,
		"server.csv": strings.Repeat(`2025-03-01 10:00:00.000 UTC,"app","shop",7,"[local]",1.1,1,"SELECT",2025-03-01 10:00:00 UTC,3/1,0,LOG,00000,`+
			`"execute s: SELECT *`+"\n"+`FROM t WHERE a = $1","parameters: $1 = 'it''s'",,,,,,,,"app","client backend",,0`+"\n", 2),
		"events.json": fmt.Sprintf("{\"events\": [\n {\"stream\": \"db\", \"message\": %q},\n {\n  \"message\": %[1]q\n }\n]}", stderr),
		"server.json": strings.Repeat(`{"error_severity":"LOG","message":"execute s: SELECT * FROM t WHERE a = $1","detail":"Parameters: $1 = 'it''s'"}`+"\n", 2),
	} {
		set := mustRead(t, Options{}, folderOf(t, map[string]string{name: text}))
		if it := set.Items[0]; len(set.Items) != 1 || it.Calls != 2 || it.Values["1"] != "it's" || !strings.HasSuffix(it.Query.Source, "FROM t WHERE a = $1") {
			t.Errorf("%s gives %+v", name, set.Items)
		}
	}
	cut := mustRead(t, Options{}, folderOf(t, map[string]string{"cut.log": strings.Replace(stderr, "it''s", "it...", 1) + prefix + "LOG:  statement: SELECT 'unclo"}))
	if !strings.Contains(fmt.Sprint(cut.Items[0].Notices), "cut it short") || !strings.Contains(fmt.Sprint(cut.Notices), "cut short") {
		t.Errorf("a log that is cut gives %+v", cut)
	}
}

func TestAStatementFromBothASavedAndALiveTopHasTwoNames(t *testing.T) {
	const sql = "SELECT * FROM t WHERE a = $1"
	set := mustRead(t, Options{}, folderOf(t, map[string]string{"top.csv": "query,calls\n" + sql + ",5\n"}))
	set.addCounted(map[string]int{}, sql, Item{Calls: 7})
	if all := names(set); len(all) != 2 || all[0] == all[1] {
		t.Errorf("got %q", all)
	}
}

func TestALogThatCannotBeReadToItsEndSaysSo(t *testing.T) {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	if _, err := zipper.Write([]byte("LOG:  statement: SELECT 1\nLOG:  statement: TABLE t\n")); err != nil || zipper.Flush() != nil {
		t.Fatal(err)
	}
	set := mustRead(t, Options{}, folderOf(t, map[string]string{"a.log.gz": zipped.String()}))
	if !strings.Contains(fmt.Sprint(set.Notices), "could not be read to its end") {
		t.Errorf("got %q", set.Notices)
	}
}

func TestAVeryLongLineOfALogIsReadInFewSteps(t *testing.T) {
	steps := 0
	lines := bufio.NewScanner(interruptible{t.Context(), iotest.OneByteReader(strings.NewReader(strings.Repeat("x", 1<<20)))})
	lines.Buffer(nil, longestLine)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		steps++
		return bufio.ScanLines(data, atEOF)
	})
	if !lines.Scan() || steps > 20 {
		t.Errorf("the line was searched %d times: %v", steps, lines.Err())
	}
}
