package workloads

import (
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

const keysSQL = `
CREATE TABLE calls (key text, host inet, live bool, data jsonb, at int) PARTITION BY RANGE (at);
CREATE TABLE calls_old PARTITION OF calls FOR VALUES FROM (0) TO (2000);
CREATE TABLE calls_new PARTITION OF calls DEFAULT;
INSERT INTO calls SELECT 'secret_' || n % 700, '10.9.8.0'::inet + n % 200, n % 2 = 0, jsonb_build_object('k', 'secret_' || n % 300), n FROM generate_series(1, 5000) AS n;
ANALYZE calls;`

func TestABaselineRepeatsWithoutTheDatabasesValues(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, keysSQL)
	folder := folderOf(t, map[string]string{
		"q.sql": `SELECT * FROM calls WHERE key = $1; SELECT * FROM calls WHERE upper(key) LIKE $1; SELECT * FROM calls WHERE key = ANY ($1);
			SELECT * FROM calls WHERE data ->> 'k' = $1; SELECT * FROM calls WHERE host = $1; SELECT * FROM calls WHERE at > $1 AND live = $2;
			SELECT * FROM calls WHERE at = @typed`,
		"s.log": "2025-03-01 10:00:00.000 UTC [7] LOG:  duration: 1.0 ms  execute s: SELECT at FROM calls WHERE key = $1\n" +
			"2025-03-01 10:00:00.000 UTC [7] DETAIL:  parameters: $1 = 'secret_5'\n",
	})
	h, baseline := e2e.OnDatabase(config), filepath.Join(folder, "b.yaml")
	check := []string{"check", filepath.Join(folder, "q.sql"), filepath.Join(folder, "s.log"), "--baseline", baseline, "--format", "json"}
	first := checked(t, h.Output(t, append(check, "--update", "--param", "typed=77")...))
	recorded := e2e.FileText(t, baseline)
	e2e.WantNoText(t, strings.ToLower(recorded), "secret", "10.9.8", "value")

	// Coarser statistics offer other values, as another sample of a large table would.
	pgtest.Exec(t, config, "SET default_statistics_target = 7; ANALYZE calls")
	writeIn(t, folder, "s.log", strings.Replace(e2e.FileText(t, filepath.Join(folder, "s.log")), "secret_5", "secret_699", 1))
	again := checked(t, h.Output(t, append(check, "--update")...))
	for name, q := range again {
		if len(again) != 8 || len(q.Values) == 0 || !maps.Equal(q.Values, first[name].Values) || *q.Rows != *first[name].Rows {
			t.Errorf("%s was %+v, and is %+v", name, first[name], q)
		}
	}
	e2e.WantText(t, e2e.FileText(t, baseline), "typed: '77'")
}

func TestAPinThatLeadsToAnotherValueGivesWayToTheStatistics(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, `CREATE TABLE jobs AS SELECT n AS id, CASE WHEN n % 1000 = 1 THEN 'new' WHEN n % 10 = 0 THEN 'held' ELSE 'done' END AS state, repeat('x', 200) AS pad
		FROM generate_series(1, 9000) AS n; CREATE INDEX ON jobs (state); ANALYZE`)
	h, baseline := e2e.OnDatabase(config), filepath.Join(t.TempDir(), "b.yaml")
	check := []string{"check", e2e.WriteFile(t, "q.sql", "SELECT * FROM jobs WHERE state = $1"), "--baseline", baseline}
	h.Output(t, append(check, "--update")...)
	recorded := e2e.FileText(t, baseline)
	for _, place := range []string{"(0,1)", "(0,2)", "(99999,1)", "no place'"} {
		writeIn(t, filepath.Dir(baseline), "b.yaml", regexp.MustCompile(`ctid: .*`).ReplaceAllString(recorded, "ctid: "+place))
		e2e.WantExit(t, h.Run(t, check...), 0, "1 as in the baseline")
	}
}

func TestAnUpdateCleansABaselineOfFormat1(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, keysSQL))
	entry := ":\n    sql: abc\n    values:\n      key: secret_5\n    buffers: 70\n    plan: |\n      Append\n"
	folder := folderOf(t, map[string]string{
		"a.sql": "SELECT * FROM calls WHERE key = @key", "b.sql": "SELECT at FROM calls WHERE key = @key",
		"b.yaml": "hotleaf_baseline: 1\nqueries:\n  a.sql" + entry + "  b.sql" + entry + "end: true\n",
	})
	baseline := filepath.Join(folder, "b.yaml")
	if q := checked(t, h.Run(t, "check", folder, "--baseline", baseline, "--format", "json").Stdout)["a.sql"]; q.Values["key"] != "secret_5" || q.From != "baseline" {
		t.Errorf("%+v", q)
	}
	e2e.WantText(t, h.Output(t, "check", filepath.Join(folder, "a.sql"), "--baseline", baseline, "--update"), "may be real data, for b.sql")
	if held := strings.Count(e2e.FileText(t, baseline), "secret_5"); held != 1 {
		t.Errorf("only b.sql should keep its value:\n%s", e2e.FileText(t, baseline))
	}
	e2e.WantNoText(t, h.Output(t, "check", folder, "--baseline", baseline, "--update"), "real data")
	e2e.WantNoText(t, e2e.FileText(t, baseline), "secret")
}

func TestASeedWithRandomIDsRepeatsAndShowsALostIndex(t *testing.T) {
	t.Parallel()
	const seed = `CREATE TABLE crews (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), size int); INSERT INTO crews (size) SELECT generate_series(1, 200);
		CREATE TABLE shifts AS SELECT id AS crew, repeat('x', 200) AS pad FROM crews, generate_series(1, 200) AS n WHERE n <= size ORDER BY size, n;`
	const index = "CREATE INDEX ON shifts (crew);"
	folder := folderOf(t, map[string]string{"seed.sql": seed + index, "q.sql": "SELECT (SELECT max(pad) FROM shifts WHERE crew = c.id) FROM crews AS c WHERE id = $1"})
	h, baseline := e2e.Shared(t), filepath.Join(folder, "b.yaml")
	check := []string{"check", folder, "--dataset", filepath.Join(folder, "seed.sql"), "--baseline", baseline, "--format", "json"}
	first := checked(t, h.Output(t, append(check, "--update")...))["q.sql"]
	writeIn(t, folder, "seed.sql", seed+index+"CREATE TABLE other ()")
	if q := checked(t, h.Output(t, check...))["q.sql"]; q.Verdict != "same" || q.Values["1"] == first.Values["1"] {
		t.Errorf("it was %+v, and after another load is %+v", first, q)
	}
	writeIn(t, folder, "seed.sql", seed)
	e2e.WantExit(t, h.Run(t, check...), e2e.ExitCheck, "Buffers rose from")
}
