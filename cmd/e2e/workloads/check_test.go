package workloads

import (
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

const ticketsSQL = `
CREATE TABLE tickets (id int PRIMARY KEY, owner int, state text, opened date, body text);
INSERT INTO tickets SELECT n, n % 4000, CASE WHEN n % 50 = 0 THEN 'open' ELSE 'closed' END, date '2025-01-01' + n / 20, repeat('x', 400)
FROM generate_series(1, 20000) AS n;
CREATE INDEX tickets_owner ON tickets (owner);
CREATE INDEX tickets_opened ON tickets (opened);
ANALYZE tickets;`

const ticketQueries = `-- name: ByID :one
-- params: id = 7
SELECT sqlc.embed(tickets) FROM tickets WHERE id = @id;

-- name: ByOwner :many
SELECT * FROM tickets WHERE owner = $1 ORDER BY id LIMIT $2;

-- name: Between :many
SELECT * FROM tickets WHERE opened >= sqlc.arg(since) AND opened < sqlc.arg(until);

-- name: Close :exec
UPDATE tickets SET state = 'closed' WHERE owner = $1;
`

type checkedQuery struct {
	Name, Verdict string
	Blocks        *float64 `json:"shared_blocks"`
	Values        map[string]string
	From          string `json:"values_from"`
	Calls         float64
	Rows          *float64
	Triggers      *float64 `json:"trigger_blocks"`
}

func checked(t *testing.T, printed string) map[string]checkedQuery {
	t.Helper()
	byName := map[string]checkedQuery{}
	for _, q := range e2e.Decode[struct{ Queries []checkedQuery }](t, printed).Queries {
		byName[q.Name] = q
	}
	return byName
}

func wantVerdicts(t *testing.T, printed string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for name, q := range checked(t, printed) {
		got[name] = q.Verdict
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func folderOf(t testing.TB, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		writeIn(t, folder, name, text)
	}
	return folder
}

func writeIn(t testing.TB, folder, name, text string) {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestCheckHoldsASeedsQueriesToTheirBaseline(t *testing.T) {
	t.Parallel()
	folder := folderOf(t, map[string]string{"seed.sql": ticketsSQL, "db/tickets.sql": ticketQueries})
	h, baseline := e2e.Shared(t), filepath.Join(folder, "hotleaf.yaml")
	check := func(more ...string) uitest.Result {
		return h.Run(t, append([]string{"check", folder, "--dataset", filepath.Join(folder, "seed.sql"), "--baseline", baseline}, more...)...)
	}
	e2e.WantExit(t, check(), e2e.ExitFailed, "Record one with --update")
	e2e.WantExit(t, check("--update"), 0, "4 new", "Parameter values for 2 queries were taken from the tables' data")
	recorded := e2e.FileText(t, baseline)
	e2e.WantExit(t, check("--update"), 0, "4 as in the baseline")
	if e2e.FileText(t, baseline) != recorded {
		t.Errorf("a second update changed the baseline from:\n%s", recorded)
	}
	all := checked(t, check("--format", "json").Stdout)
	if q := all["db/tickets.sql:ByID"]; q.From != "comment" || q.Values["id"] != "7" || *q.Blocks != 3 {
		t.Errorf("%+v", q)
	}
	if q := all["db/tickets.sql:Between"]; q.From != "baseline" || q.Values["since"] >= q.Values["until"] {
		t.Errorf("%+v", q)
	}
	e2e.WantExit(t, h.Run(t, "check", filepath.Join(folder, "db/tickets.sql:ByID"), "--dataset", filepath.Join(folder, "seed.sql"), "--baseline", baseline), 0, "passes: 1 as in")

	writeIn(t, folder, "seed.sql", strings.Replace(ticketsSQL, "CREATE INDEX tickets_owner ON tickets (owner);", "", 1))
	result := check()
	e2e.WantExit(t, result, e2e.ExitCheck, "2 worse", "ByOwner: worse", "Close: worse", "Buffers rose from", "using tickets_owner", "Seq Scan on tickets", "CREATE INDEX")
	// On a slow machine, a line of progress may name any query.
	progress := regexp.MustCompile(`(?m)^Running .*$`)
	e2e.WantNoText(t, result.Stdout+progress.ReplaceAllString(result.Stderr, ""), "ByID", "Between")
	e2e.WantExit(t, check("--format", "markdown"), e2e.ExitCheck, "| worse | db/tickets.sql:ByOwner |", "```diff")
	var junit struct {
		Suite struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
		} `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(check("--format", "junit").Stdout), &junit); err != nil || junit.Suite.Tests != 4 || junit.Suite.Failures != 2 {
		t.Errorf("%+v: %v", junit, err)
	}
	if e2e.FileText(t, baseline) != recorded {
		t.Error("a check changed the baseline")
	}
}

func TestAllowedWritesLeaveASeedAsItWas(t *testing.T) {
	t.Parallel()
	folder := folderOf(t, map[string]string{
		"seed.sql": "CREATE TABLE visits AS SELECT 1 AS id UNION SELECT 2; ALTER TABLE visits ADD UNIQUE (id)",
		"add.sql":  "INSERT INTO visits SELECT generate_series(3, 5000)", "all.sql": "TABLE visits",
		"clash.sql": "INSERT INTO visits SELECT id FROM visits WHERE id = $1", // the value is hotleaf's, and so is the fault
	})
	h, check := e2e.Shared(t), []string{"check", folder, "--dataset", filepath.Join(folder, "seed.sql"), "--allow-writes", "--baseline", filepath.Join(folder, "b.yaml")}
	h.Output(t, append(check, "--update")...)
	e2e.WantText(t, h.Output(t, check...), "3 as in the baseline")
}

func TestAQueryThatFailsIsARow(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, ticketsSQL, "CREATE SEQUENCE numbers")
	folder := folderOf(t, map[string]string{
		"typo.sql": "SELECT * FORM tickets", "unclosed.sql": "SELECT 'secret", "gone.sql": "SELECT * FROM nowhere", "slow.sql": "SELECT pg_sleep(60)",
		"bad value.sql": "-- params: 1 = 'secret'\nSELECT * FROM tickets WHERE id = $1", "write.sql": "DELETE FROM tickets WHERE id = 1",
		"volatile.sql": "SELECT nextval('numbers')", "lacking.sql": "SELECT area($1::circle)", "scan.sql": "SELECT * FROM tickets WHERE body = 'secret'",
		"windows.sql": "\ufeffSET enable_indexscan = off;\r\nSELECT * FROM tickets WHERE id = 1;\r\n", "empty.sql": "-- nothing yet", "notes.txt": "no SQL",
		"<&>\x1b[31m.sql": "SELECT 1",
	})
	h := e2e.OnDatabase(config)
	result := h.Run(t, "check", folder, "--timeout", "1s", "--format", "json", "--redact")
	e2e.WantExit(t, result, e2e.ExitCheck, "the check fails for 5 queries", "it needs a value for $1 (circle)")
	e2e.WantNoText(t, result.Stdout+result.Stderr, "secret", "\x1b")
	wantVerdicts(t, result.Stdout, map[string]string{
		"typo.sql": "failed", "unclosed.sql": "failed", "gone.sql": "failed", "bad value.sql": "failed", "slow.sql": "timeout",
		"write.sql": "planned", "volatile.sql": "planned", "lacking.sql": "planned", "scan.sql": "finding", "windows.sql:2": "ok", "<&>\x1b[31m.sql": "ok",
	})
	wantVerdicts(t, h.Output(t, "check", filepath.Join(folder, "write.sql"), "--allow-writes", "--format", "json"), map[string]string{"write.sql": "ok"})
	e2e.Observe(t, config).Await(t, 0, "SELECT count(*) || ' ' || (SELECT is_called FROM numbers) FROM tickets", "20000 false")
	e2e.WantExit(t, h.Run(t, "check", filepath.Join(folder, "scan.sql"), "--fail-on", "findings"), e2e.ExitCheck, "has no index on body")
	e2e.WantExit(t, h.Run(t, "check", filepath.Join(folder, "empty.sql")), e2e.ExitFailed, "there is no query in")
	e2e.WantExit(t, h.Run(t, "check"), e2e.ExitUsage, "no queries were given")

	s := h.Start(t, "check", filepath.Join(folder, "scan.sql"), filepath.Join(folder, "gone.sql"))
	s.WaitFor("Check of 2 queries", "1 failed, 1 with findings")
	s.Press("down", "enter")
	s.WaitFor("Seq Scan tickets")
	s.Press("esc")
	s.WaitFor("Check of 2 queries")
	s.Press("U")
	s.WaitFor("Proposed indexes", "help 1 of 1 query")
	s.Quit()
}

func TestValuesSuitTheWayInWhichAColumnIsTested(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, `CREATE TABLE cards AS SELECT 'a_b' AS code, '{"k": "v", "n": 5}'::jsonb AS data FROM generate_series(1, 9); ANALYZE`))
	wanted := map[string]string{
		"SELECT * FROM cards WHERE code LIKE $1":                         `a\_b%`,
		"SELECT * FROM cards WHERE code ILIKE '%' || $1 || '%'":          "a_b",
		"SELECT * FROM cards WHERE data ->> 'k' = $1":                    "v",
		"SELECT * FROM cards WHERE (data ->> 'n')::int = $1":             "5",
		"SELECT coalesce(sum(length(code)), $1) FROM cards":              "1",
		"SELECT CASE WHEN code > 'a' THEN $1 END FROM cards":             "1",
		"SELECT CASE WHEN $1 THEN (SELECT count(*) FROM cards) END":      "true",
		"SELECT * FROM cards WHERE point(1, length(code)) <@ $1::circle": "",
	}
	queries := slices.Sorted(maps.Keys(wanted))
	all := checked(t, h.Output(t, "check", e2e.WriteFile(t, "q.sql", strings.Join(queries, ";\n")), "--format", "json"))
	for i, sql := range queries {
		if q := all[fmt.Sprint("q.sql:", i+1)]; q.Values["1"] != wanted[sql] || (q.Verdict == "planned") != (wanted[sql] == "") {
			t.Errorf("%s gives %+v", sql, q)
		}
	}
}

func TestAWriteThatLosesItsIndexIsWorseByItsCost(t *testing.T) {
	t.Parallel()
	// The table is too small for a finding.
	config := pgtest.Empty(t, "CREATE TABLE seats AS SELECT generate_series(1, 5000) AS id; CREATE INDEX seat ON seats (id); ANALYZE")
	check := []string{"check", e2e.WriteFile(t, "q.sql", "DELETE FROM seats WHERE id = $1"), "--baseline", filepath.Join(t.TempDir(), "b.yaml")}
	h := e2e.OnDatabase(config)
	e2e.WantExit(t, h.Run(t, append(check, "--update")...), e2e.ExitCheck, "Recorded in", "no query was run, so nothing was measured")
	e2e.WantExit(t, h.Run(t, append(check, "--no-analyze")...), 0, "1 as in the baseline", "Measured 0 of 1")
	pgtest.Exec(t, config, "DROP INDEX seat")
	e2e.WantExit(t, h.Run(t, check...), e2e.ExitCheck, "the estimated cost rose from 8 to ")
}

func TestAReaderSkipsTheWrites(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, ticketsSQL)
	reader := config.Copy()
	reader.User = "reader_" + config.Database
	pgtest.Exec(t, config, "CREATE ROLE "+reader.User+" LOGIN", "GRANT SELECT ON tickets TO "+reader.User)
	t.Cleanup(func() { pgtest.Exec(t, config, "DROP OWNED BY "+reader.User, "DROP ROLE "+reader.User) })
	folder := folderOf(t, map[string]string{
		"find.sql": "SELECT * FROM tickets WHERE body = 'a'", "lock.sql": "SELECT * FROM tickets WHERE id = 1 FOR UPDATE",
		"add.sql": "-- calls: 5000\nINSERT INTO tickets (id) VALUES ($1)",
	})
	h, baseline := e2e.OnDatabase(reader), filepath.Join(folder, "b.yaml")
	wantVerdicts(t, h.Output(t, "check", folder, "--format", "json"), map[string]string{"find.sql": "finding", "lock.sql": "skipped", "add.sql": "skipped"})
	e2e.WantText(t, h.Output(t, "indexes", "--propose", folder), "No index is proposed", "updating it for 5,000 written rows")
	e2e.OnDatabase(config).Output(t, "check", folder, "--baseline", baseline, "--update")
	e2e.WantExit(t, h.Run(t, "check", folder, "--baseline", baseline), e2e.ExitCheck, "2 failed", "permission denied")
}

func TestABaselineFollowsItsQueries(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, ticketsSQL))
	folder := folderOf(t, map[string]string{"a.sql": "SELECT * FROM tickets WHERE id = @v", "b.sql": "SELECT 1", "c.sql": "SELECT 2"})
	baseline := filepath.Join(folder, "hotleaf.yaml")
	check := func(more ...string) uitest.Result {
		return h.Run(t, append([]string{"check", folder, "--baseline", baseline}, more...)...)
	}
	e2e.WantExit(t, check("--update"), 0)
	writeIn(t, folder, "a.sql", "SELECT * FROM tickets WHERE opened = @v") // which does not take the recorded value
	writeIn(t, folder, "b.sql", "SELECT 'unclosed")
	writeIn(t, folder, "d.sql", "SELECT 3")
	if err := os.Remove(filepath.Join(folder, "c.sql")); err != nil {
		t.Fatal(err)
	}
	e2e.WantExit(t, check(), e2e.ExitCheck, "1 failed", "1 new", "Its SQL has changed", "that no longer exist: c.sql")
	e2e.WantExit(t, check("--update"), e2e.ExitCheck, "Removed from the baseline")
	e2e.WantText(t, e2e.FileText(t, baseline), "tickets_opened", "b.sql", "d.sql")
	e2e.WantNoText(t, e2e.FileText(t, baseline), "c.sql")

	other := e2e.WriteFile(t, "other.sql", "SELECT 4")
	e2e.WantExit(t, h.Run(t, "check", other, "--baseline", baseline), e2e.ExitCheck, "nothing was compared")
	e2e.WantExit(t, h.Run(t, "check", other, filepath.Join(folder, "d.sql"), "--baseline", baseline, "--fail-on", "new"), e2e.ExitCheck, "This query is not in the baseline")
}

func TestUpdatesOfSeparateFoldersKeepEachOthersEntries(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t))
	const slowly = "SELECT pg_sleep(0.2), "
	folder := folderOf(t, map[string]string{"a/q.sql": slowly + "1; SELECT 4", "b/q.sql": slowly + "2", "c/d/r.sql": "SELECT 3"})
	check := func(part string, more ...string) []string {
		return append([]string{"check", filepath.Join(folder, part), "--baseline", filepath.Join(folder, "b.yaml")}, more...)
	}
	a, b := h.Start(t, check("a", "--update")...), h.Start(t, check("b", "--update")...)
	a.WaitFor("Recorded in")
	b.WaitFor("Recorded in")
	h.Output(t, check("c/d/r.sql", "--update")...)
	wantVerdicts(t, h.Output(t, check(".", "--format", "json")...), map[string]string{"a/q.sql:1": "same", "a/q.sql:2": "same", "b/q.sql": "same", "c/d/r.sql": "same"})
	e2e.WantText(t, h.Output(t, check("b")...), "1 as in the baseline")
}

func TestABaselineKnowsItsFolderAmongOthersAndInACopy(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t))
	folder := folderOf(t, map[string]string{"a/q.sql": "SELECT 1", "b/r.sql": "SELECT 2", "copy/q.sql": "SELECT 1"})
	check := func(more ...string) string {
		return h.Output(t, append([]string{"check", "--baseline", filepath.Join(folder, "b.yaml"), "--format", "json"}, more...)...)
	}
	check(filepath.Join(folder, "a"), "--update")
	wantVerdicts(t, check(filepath.Join(folder, "a"), filepath.Join(folder, "b")), map[string]string{"a/q.sql": "same", "b/r.sql": "new"})
	wantVerdicts(t, check(filepath.Join(folder, "copy")), map[string]string{"q.sql": "same"})
}

func TestAnInterruptedCheckPrintsWhatIsDone(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t)
	folder := folderOf(t, map[string]string{"a.sql": "SELECT 1", "b.sql": "SELECT pg_sleep(60)", "c.sql": "SELECT 2"})
	baseline := filepath.Join(folder, "hotleaf.yaml")
	s := e2e.OnDatabase(config).Start(t, "check", folder, "--baseline", baseline, "--update")
	const sleeping = "SELECT count(*)::text FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'"
	e2e.Observe(t, config).Await(t, time.Minute, sleeping, "1")
	s.Press("ctrl+c")
	e2e.WantInterrupted(t, s)
	e2e.WantText(t, s.Screen(), "Stopped with 2 queries to go", "a.sql", "The baseline was not changed")
	e2e.Observe(t, config).Await(t, time.Minute, sleeping, "0")
	if left, _ := os.ReadDir(folder); len(left) != 3 {
		t.Errorf("it left %v", left)
	}
}

func TestCheckTakesALogAndTheServersStatistics(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, ticketsSQL, "CREATE EXTENSION pg_stat_statements",
		"SELECT pg_stat_statements_reset(0, oid, 0) FROM pg_database WHERE datname = current_database()",
		"SELECT count(1), (SELECT pg_sleep(0.2)) FROM tickets", "SELECT count(1) FROM tickets WHERE owner = 5", "SELECT count(1) FROM tickets WHERE owner = 6"))
	found := false
	for _, q := range checked(t, h.Output(t, "check", "--top", "10", "--format", "json")) {
		found = found || q.Calls == 2 && q.Verdict == "ok" && q.From == "rows"
	}
	if !found {
		t.Errorf("no count by owner was run:\n%s", h.Output(t, "check", "--top", "10"))
	}
	const prefix = "2025-03-01 10:00:00.000 UTC [7] "
	log := e2e.WriteFile(t, "postgresql.log",
		prefix+"LOG:  duration: 1.0 ms  execute <unnamed>: SELECT * FROM tickets\n\tWHERE id = $1\n"+prefix+"DETAIL:  parameters: $1 = '3'\n"+
			prefix+"LOG:  duration: 9.0 ms  execute s1: SELECT * FROM tickets WHERE id = $1\n"+prefix+"DETAIL:  Parameters: $1 = '4'\n"+
			prefix+"LOG:  statement: COMMIT\n")
	logged := checked(t, h.Output(t, "check", log, "--format", "json"))
	for _, q := range logged {
		if len(logged) != 1 || q.Calls != 2 || q.Values["1"] != "4" || q.From != "log" || q.Verdict != "ok" {
			t.Errorf("want the slower of two calls, got %+v", logged)
		}
	}

	const explained = prefix + "LOG:  duration: 2.0 ms  plan:\n\tQuery Text: SELECT * FROM tickets WHERE id = wanted\n\tResult  (cost=0.00..1.00 rows=1 width=4)\n"
	const inFunction = prefix + "CONTEXT:  SQL statement \"SELECT * FROM tickets WHERE id = wanted\"\n\tPL/pgSQL function f(integer) line 1 at SQL statement\n"
	e2e.WantExit(t, h.Run(t, "check", e2e.WriteFile(t, "nested.log", explained+inFunction)), 0, "1 without findings", "WHERE id = $1")
	e2e.WantExit(t, h.Run(t, "check", e2e.WriteFile(t, "plain.log", explained)), e2e.ExitCheck, `column "wanted" does not exist`)
}
