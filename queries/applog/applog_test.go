package applog

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

var update = flag.Bool("update", false, "rewrite what the sample logs must give")

// divider parts a sample's log from what it must give.
const divider = "\n======== gives ========\n"

func mustRead(t testing.TB, text string) *Log {
	t.Helper()
	if !Is(text) {
		t.Fatalf("not taken for a log:\n%s", text)
	}
	log, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func describe(log *Log) string {
	var out strings.Builder
	for _, q := range log.Queries {
		fmt.Fprintf(&out, "-- calls: %d, slowest: %g ms, open: %v\n%s%s\n\n", q.Calls, q.MS, q.Open, q.Comment(), q.SQL)
	}
	fmt.Fprintf(&out, "commands: %v, cached: %d, unread: %d\n", log.Commands, log.cached, log.unread)
	return out.String()
}

func samples(t testing.TB) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.txt")
	all := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[path] = string(data)
	}
	if len(all) < len(readers) {
		t.Fatalf("%d samples for %d readers", len(all), len(readers))
	}
	return all
}

func TestEachFrameworksSample(t *testing.T) {
	for path, sample := range samples(t) {
		log, want, _ := strings.Cut(sample, divider)
		got := describe(mustRead(t, log))
		if *update {
			err := os.WriteFile(path, []byte(log+divider+got), 0o644)
			if err != nil {
				t.Fatal(err)
			}
		} else if got != want {
			t.Errorf("%s:\n%s", path, udiff.Unified("want", "got", want, got))
		}
	}
}

func TestWhatACollectorAddsChangesNothing(t *testing.T) {
	around := func(before, after string) func(string) string {
		return func(line string) string { return before + line + after }
	}
	for name, wrap := range map[string]func(string) string{
		"CRLF":           around("", "\r\n"),
		"CR":             around("", "\r"),
		"colours":        around("\x1b[1m\x1b[36m", "\x1b[0m\n"),
		"compose":        around("\x1b[32mweb-1  | \x1b[0m", "\ncache-1  | 1:M * Ready to accept connections\n"),
		"compose, timed": around("web_1      | 2026-12-30T10:00:00.123456789Z ", "\n"),
		"kubectl":        around("[pod/web-5d/app] ", "\n"),
		"Heroku":         around("2026-12-30T10:00:00.123456+00:00 app[web.1]: ", "\n"),
		"journal":        around("Dec 30 10:00:00 host shop[411]: ", "\n"),
		"CI":             around("2026-12-30T10:00:00.1234567Z ", "\n"),
		"Docker Desktop": around("2026-12-30 10:00:00 web-1  | ", "\n"),
		"Docker's JSON":  func(line string) string { return `{"log":` + jsonText(line+"\n") + `,"stream":"stdout"}` + "\n" },
	} {
		for path, sample := range samples(t) {
			log, want, _ := strings.Cut(sample, divider)
			var wrapped strings.Builder
			for line := range strings.SplitSeq(log, "\n") {
				wrapped.WriteString(wrap(line))
			}
			if got := describe(mustRead(t, wrapped.String())); got != want {
				t.Errorf("%s with %s:\n%s", path, name, udiff.Unified("want", "got", want, got))
			}
		}
	}
}

// However a log is cut off, each value that is read is one that the whole log has.
func TestALogThatIsCutOffGivesNoFragmentOfAValue(t *testing.T) {
	for _, log := range logsWith("first value") {
		for end := range len(log) {
			read, err := Read(strings.NewReader(log[:end]))
			if err != nil {
				t.Fatal(err)
			}
			for _, q := range read.Queries {
				if value, has := q.Values["1"]; has && value != "first value" {
					t.Errorf("%q gives %q", log[:end], value)
				}
			}
		}
	}
}

func TestSQLIsNoLog(t *testing.T) {
	for _, text := range []string{
		"", "SELECT 1", "Duration: 3ms",
		"-- Hibernate: select 1\nSELECT 1",
		"/*\n  User Load (0.3ms)  SELECT 1\n*/ SELECT 1",
		"SELECT * FROM lines WHERE text = '\nprisma:query SELECT 1'",
		"SELECT * FROM t TABLESAMPLE SYSTEM (0.001) \nWHERE a IN (SELECT 1)",
		`SELECT p0."id" FROM "parcels" AS p0 WHERE p0."ids" && ARRAY [1, 2]`,
		"2026-12-30 10:00:00 UTC [4] LOG:  duration: 1.0 ms  plan:\n\tQuery Text: SELECT 1",
	} {
		if Is(text) {
			t.Errorf("taken for a log: %q", text)
		}
	}
}

func TestARecordOfJSONIsReadByItsMessage(t *testing.T) {
	for _, log := range []string{
		`{"logger_name":"org.hibernate.SQL","thread_name":"main","message":"\n    select id\n    from t where a=?"}` + "\n" +
			`{"logger_name":"org.hibernate.orm.jdbc.bind","thread_name":"main","message":"binding parameter (1:INTEGER) <- [7]"}`,
		`{"level":30,"query":"SELECT id FROM t WHERE a = $1","params":"[7]","duration":2}`,
	} {
		if read := mustRead(t, log); len(read.Queries) != 1 || read.Queries[0].Values["1"] != "7" {
			t.Errorf("%s gives\n%s", log, describe(read))
		}
	}
}

func TestATimeBeforeEveryLineDoesNotCutAStatement(t *testing.T) {
	log := mustRead(t, tagged("2026-12-30T10:00:00.123Z ", "INFO sqlalchemy.engine.Engine SELECT id\nFROM t\nWHERE a = %(a)s\nINFO sqlalchemy.engine.Engine {'a': 7}\nINFO Done\n"))
	if len(log.Queries) != 1 || log.Queries[0].SQL != "SELECT id\nFROM t\nWHERE a = $1" || log.Queries[0].Values["1"] != "7" {
		t.Errorf("got\n%s", describe(log))
	}
}

func TestHibernatesSlowQueriesAreReadAndCountOnce(t *testing.T) {
	for _, text := range []string{
		"INFO org.hibernate.SQL_SLOW : SlowQuery: 32 milliseconds. SQL: 'HikariProxyPreparedStatement@1 wrapping select id from t where a='x''",
		"Hibernate: select id from t where a='x'\nINFO org.hibernate.SQL_SLOW : Slow query took 32 milliseconds [select id from t where a='x']",
	} {
		log := mustRead(t, text)
		if q := log.Queries[0]; len(log.Queries) != 1 || q.Calls != 1 || q.MS != 32 || q.SQL != "select id from t where a='x'" {
			t.Errorf("%s gives\n%s", text, describe(log))
		}
	}
}

func BenchmarkRead(b *testing.B) {
	log := strings.Repeat(railsRequest("", 20)+"  Rendered parcels/_parcel.html.erb (Duration: 0.4ms | GC: 0.0ms)\n", 200)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		mustRead(b, log)
	}
}
