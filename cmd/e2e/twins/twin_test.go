package twins

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/fixtures/server"
	"example.com/hotleaf/fixtures/twin"
	"example.com/hotleaf/ui/uitest"
)

const (
	visitsSQL = `
CREATE TABLE visits (id int PRIMARY KEY, page int NOT NULL, note text);
INSERT INTO visits SELECT n, n % 2000, md5(n::text) FROM generate_series(1, 20000) AS n;
CREATE TABLE pages AS SELECT n AS id, md5(n::text) AS title FROM generate_series(1, 2000) AS n;
GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader`
	byPage = "SELECT * FROM visits WHERE page = 7"

	// databaseSQL covers the schema, the files and the planner's view of them, and every row with its marks.
	databaseSQL = `SELECT concat_ws(' ',
  (SELECT string_agg(concat_ws(' ', relname, relfilenode, reloptions, relpages, reltuples, relallvisible, pg_relation_size(oid)), ', ' ORDER BY oid)
   FROM pg_class WHERE oid >= 16384),
  (SELECT md5(string_agg(s::text, ',' ORDER BY tablename, attname)) FROM pg_stats AS s WHERE schemaname = 'public'),
  (SELECT count(*) FROM pg_extension), (SELECT count(*) FROM pg_statistic_ext),
  (SELECT md5(string_agg(concat_ws(' ', ctid, xmin, v), ',')) FROM visits AS v))`
)

// twinTests share a source, and a private server for their twins.
var twinTests = map[string]func(*testing.T, twinning){
	"kept":           testTwinIsKeptAndGrows,
	"stale":          testStaleTwinIsCopiedAgain,
	"over the limit": testStaleTwinOverTheLimitSaysSo,
	"busy":           testBusySourceGetsAnAnswer,
	"role":           testOtherRowsAreNotFaithful,
	"timeout":        testTwinOfAQueryThatTimesOut,
	"checks":         testRowsLoadWhateverTheirChecksSay,
	"second set":     testTwinsAreFaithful,
	"worn tables":    testWornTablesAreFaithful,
	"odd tables":     testOddTablesAreCopied,
	"migrations":     testTwinFollowsMigrations,
	"owner":          testAnOwnerBringsTheStatisticsOfExpressions,
	"candidates":     testCandidatesLeaveTheTwin,
	"dead entries":   testDeadEntriesPointToVacuum,
	"writes":         testTwinOfAWrite,
	"inside":         testStatementsInsideAreFixedOnTheTwinAlone,
	"sealed":         testNothingReachesOutOfATwin,
	"offered":        testExplorerOffersTheTwinForAWrite,
	"parent grant":   testGrantOnTheParentSuffices,
	"rewrites":       testTwinHasTheTablesOfRewrites,
	"explorer":       testExplorerAsksBeforeCopying,
	"pages":          testPagesOnATwin,
	"refusals":       testTwinRefusals,
	"untrusted":      testSourceCodeRunsWithoutPrivileges,
	"stopping":       testStoppedCopy,
	"clone":          testCloneAndStandby,
}

// A twinning is a source with a home folder for its twins.
type twinning struct {
	e2e.Staging
	uitest.Hotleaf
	private *server.Server
}

func newTwinning(t testing.TB) twinning {
	t.Helper()
	w := twinning{Staging: e2e.NewStaging(t), Hotleaf: uitest.Hotleaf{Home: uitest.NewHome(t)}}
	pgtest.Exec(t, w.Config(t, w.Database), "CREATE ROLE reader LOGIN PASSWORD '"+pgtest.Password+"'")
	var err error
	w.private, err = server.Start(t.Context(), server.Options{Home: w.Home})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.private.Close() })
	return w
}

func TestTwins(t *testing.T) {
	t.Parallel()
	w := newTwinning(t)
	t.Run("each", func(t *testing.T) {
		for name, test := range twinTests {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t, w)
			})
		}
	})
	if len(twin.List(w.Home)) == 0 {
		return
	}
	e2e.WantText(t, w.Output(t, "db", "reset"), "the twin of ")
	left := e2e.Observe(t, w.private.Config("postgres"))(`SELECT concat_ws(' ',
		(SELECT count(*) FROM pg_database WHERE datname LIKE 'hotleaf%'), (SELECT count(*) FROM pg_roles WHERE rolname LIKE 'hotleaf_twin%'))`)
	if left != "0 0" || len(twin.List(w.Home)) > 0 {
		t.Errorf("db reset left databases and roles: %s, and %v", left, twin.List(w.Home))
	}
}

func (w twinning) with(t testing.TB, name string, setup ...string) twinning {
	t.Helper()
	w.Staging = w.NewDatabase(t, name, setup...)
	return w
}

func (w twinning) args(sql string, flags ...string) []string {
	return append([]string{"try", "--dsn", w.URL("reader", w.Database), "-c", sql}, flags...)
}

type twinned struct {
	e2e.TryResult
	Twin struct {
		Faithful bool
		Source   int64 `json:"source_blocks"`
		Here     int64 `json:"twin_blocks"`
		Copied   int64 `json:"copied_bytes"`
	}
}

func (got twinned) says() string { return strings.Join(got.Verdict, "\n") }

func (w twinning) try(t testing.TB, sql string, flags ...string) twinned {
	t.Helper()
	return e2e.Decode[twinned](t, w.Output(t, w.args(sql, append([]string{"--format", "json"}, flags...)...)...))
}

// check makes the twin and compares it with its source, and spares the search.
func (w twinning) check(t testing.TB, sql string, flags ...string) twinned {
	t.Helper()
	return w.try(t, sql, append(flags, "--twin", "--rewrite", e2e.WriteFile(t, "other.sql", "SELECT nothing"))...)
}

func (w twinning) kept() (twin.Kept, bool) {
	for _, kept := range twin.List(w.Home) {
		if strings.HasSuffix(kept.Source, fmt.Sprintf(":%d/%s", w.Port, w.Database)) {
			return kept, true
		}
	}
	return twin.Kept{}, false
}

func (w twinning) inTwin(t *testing.T) e2e.Observer {
	t.Helper()
	kept, _ := w.kept()
	return e2e.Observe(t, w.private.Config(kept.Database))
}

func testTwinIsKeptAndGrows(t *testing.T, w twinning) {
	w = w.with(t, "kept", visitsSQL, "VACUUM ANALYZE")
	source := w.Observe(t)
	before := source(databaseSQL)
	first := w.try(t, byPage, "--twin")
	cure := first.Cures[0]
	if !first.Twin.Faithful || first.Twin.Copied == 0 || !cure.Measured || cure.After*10 > cure.Before || cure.Bytes == 0 || first.Inserts.With <= first.Inserts.Without {
		t.Errorf("the first try: %+v", first)
	}
	e2e.WantText(t, first.SQL, "ON public.visits (page)")
	if again := w.check(t, byPage); again.Twin.Copied != 0 || !again.Twin.Faithful {
		t.Errorf("the second try: %+v", again.Twin)
	}
	joined := w.check(t, "SELECT title FROM visits JOIN pages ON pages.id = page WHERE visits.id < 9")
	if fmt.Sprint(joined.Twin.Copied) != source("SELECT pg_total_relation_size('pages')::text") {
		t.Errorf("a join with one new table: %+v", joined.Twin)
	}
	if after := source(databaseSQL); after != before {
		t.Errorf("the source changed from %s to %s", before, after)
	}
	e2e.WantText(t, w.Output(t, "db", "status"), "/kept", "public.pages and public.visits")
	kept, _ := w.kept()
	info, err := os.Stat(filepath.Join(w.private.Dir(), "twins", kept.Database+".json"))
	if err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the manifest: %v, %v", info, err)
	}

	pgtest.Exec(t, w.Config(t, w.Database), "INSERT INTO visits SELECT id + 20000, page, note FROM visits")
	if renewed := w.try(t, byPage, "--twin", "--finding", "1"); !renewed.Twin.Faithful || !renewed.Measured || renewed.Twin.Copied <= first.Twin.Copied {
		t.Errorf("on a twin that had half the rows: %+v", renewed)
	}
	if fresh := w.check(t, byPage, "--refresh-twin"); !fresh.Twin.Faithful || fresh.Twin.Copied <= first.Twin.Copied {
		t.Errorf("after a refresh: %+v", fresh.Twin)
	}
	pgtest.Exec(t, w.Config(t, w.Database), first.SQL)
	if cured := w.check(t, byPage); !cured.Twin.Faithful || cured.Twin.Copied == 0 || cured.Twin.Here > 30 {
		t.Errorf("once the source has the index: %+v", cured.Twin)
	}
}

func testCandidatesLeaveTheTwin(t *testing.T, w twinning) {
	w = w.with(t, "candidates", visitsSQL, `
		CREATE TABLE carts AS SELECT n AS id, repeat(md5(n::text), 6) AS body FROM generate_series(1, 40000) AS n;
		DELETE FROM carts WHERE id % 100 <> 0`, "VACUUM ANALYZE", `
		CREATE TABLE alerts AS SELECT n % 50 AS shop, repeat(md5(n::text), 6) AS body FROM generate_series(1, 40000) AS n;
		CREATE INDEX ON alerts (shop); ANALYZE alerts; GRANT SELECT ON alerts, carts TO reader`)
	const unseen = "SELECT count(*) FROM alerts WHERE shop = 7"
	w.check(t, "SELECT FROM visits, carts, alerts LIMIT 0")
	look := w.inTwin(t)
	before := look(databaseSQL)
	for sql, cure := range map[string]string{
		unseen:                        "VACUUM public.alerts",
		"SELECT max(body) FROM carts": "VACUUM (FULL",
		"SELECT id FROM visits WHERE note LIKE '%c4ca4%'": "gin_trgm_ops",
	} {
		got := w.try(t, sql, "--twin", "--finding", "1")
		c := got.FixWith(t, cure)
		if !c.Measured || c.After*5 > c.Before || got.Twin.Copied > 0 {
			t.Errorf("%s: %+v", sql, got)
		}
		if after := look(databaseSQL); after != before {
			t.Errorf("%s changed the twin from\n%s\nto\n%s", cure, before, after)
		}
	}
	if again := w.check(t, unseen); !again.Twin.Faithful {
		t.Errorf("the candidate's VACUUM has lasted: %s", again.says())
	}
}

func testDeadEntriesPointToVacuum(t *testing.T, w twinning) {
	w = w.with(t, "pruned", `
		CREATE TABLE notes (topic int, body text); CREATE INDEX ON notes (topic);
		INSERT INTO notes SELECT n % 200, repeat('x', 200) FROM generate_series(1, 20000) AS n;
		GRANT SELECT ON notes TO reader`, "VACUUM ANALYZE", "DELETE FROM notes WHERE topic < 100")
	got := w.try(t, "SELECT * FROM notes WHERE topic IN (3, 23, 43, 63)", "--twin", "--set", "enable_indexscan=off")
	if got.Twin.Faithful || got.Measured || !strings.HasPrefix(got.SQL, "VACUUM") || got.Twin.Here*10 > got.Twin.Source {
		t.Errorf("%+v", got)
	}
	e2e.WantText(t, got.says(), "does not match your database", "dead index entries", "VACUUM")
}

func testTwinOfAWrite(t *testing.T, w twinning) {
	w = w.with(t, "writes", visitsSQL, `
		INSERT INTO pages VALUES (0, ''); ALTER TABLE pages ADD PRIMARY KEY (id);
		ALTER TABLE visits ADD FOREIGN KEY (page) REFERENCES pages ON DELETE CASCADE;
		CREATE TABLE trail (id serial, n int GENERATED ALWAYS AS IDENTITY, visit int);
		CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO trail (visit) VALUES (OLD.id); RETURN OLD; END $$;
		CREATE TRIGGER note BEFORE DELETE ON visits FOR EACH ROW EXECUTE FUNCTION note()`, "VACUUM ANALYZE")
	got := w.try(t, "DELETE FROM pages WHERE id < 60", "--twin", "--dsn", w.DSN(), "--allow-writes", "--allow-volatile", "--index", "CREATE INDEX ON visits (page)")
	if !got.Twin.Faithful || !got.Cures[0].Measured {
		t.Errorf("%+v", got)
	}
	if state := w.inTwin(t)("SELECT concat_ws(' ', (SELECT count(*) FROM visits), (SELECT count(*) FROM trail), nextval('trail_id_seq') > 1200)"); state != "20000 0 f" {
		t.Errorf("visits, trail and whether the trigger left its sequence advanced in the twin: %s", state)
	}
}

func testGrantOnTheParentSuffices(t *testing.T, w twinning) {
	w = w.with(t, "parent", fmt.Sprintf(e2e.LeavesSQL, 4), "VACUUM ANALYZE", "GRANT SELECT ON events TO reader")
	if got := w.check(t, "SELECT * FROM events WHERE kind = 3"); !got.Twin.Faithful {
		t.Error(got.says())
	}
	if rows := w.inTwin(t)("SELECT count(*)::text FROM events_3"); rows != "20" {
		t.Errorf("a partition has %s rows", rows)
	}
}

func testTwinHasTheTablesOfRewrites(t *testing.T, w twinning) {
	w = w.with(t, "groups", `CREATE TABLE sites (id int PRIMARY KEY); INSERT INTO sites SELECT generate_series(1, 10);
		CREATE TABLE hits (id int PRIMARY KEY, site int NOT NULL REFERENCES sites, at int NOT NULL, note text);
		INSERT INTO hits SELECT n, 1 + n % 10, n, md5(n::text) FROM generate_series(1, 60000) AS n;
		GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader`, "VACUUM ANALYZE")
	got := w.try(t, "SELECT DISTINCT ON (site) site, note FROM hits ORDER BY site, at DESC", "--twin")
	if !got.Measured || !strings.Contains(got.Query, "sites") {
		t.Errorf("want a measured rewrite that takes its groups from sites: %+v", got.Cures)
	}
}

func testExplorerAsksBeforeCopying(t *testing.T, w twinning) {
	w = w.with(t, "explorer", visitsSQL, "VACUUM ANALYZE")
	w.Width = 160
	s := w.Start(t, "run", "--dsn", w.URL("reader", w.Database), "-c", byPage)
	s.WaitFor("Seq Scan")
	s.Press("t")
	s.WaitFor("Measure the fixes on a twin?", "Copy 1.", "public.visits", "not yet")
	s.Press("down", "enter")
	s.WaitFor("Not tried")
	if _, made := w.kept(); made {
		t.Fatal("a twin was made without a yes")
	}
	s.Press("M")
	s.WaitFor("Copy 1.")
	s.Press("enter")
	s.WaitFor("Buffers fell", "The twin matches your database", "bytes of WAL")
	header, _, _ := strings.Cut(s.Screen(), "\n")
	e2e.WantText(t, header, "twin of", "copied just now")
	s.Press("M")
	s.WaitFor("Use the twin", "Refresh the twin", "copied just now")
	s.Quit()
}

func testPagesOnATwin(t *testing.T, w twinning) {
	const someVisits = "SELECT * FROM visits WHERE id BETWEEN 500 AND 509"
	w = w.with(t, "pages", visitsSQL, "VACUUM ANALYZE")
	s := w.Start(t, "run", "--dsn", w.URL("reader", w.Database), "-c", someVisits)
	s.WaitFor("Index Scan")
	s.Press("B")
	s.WaitFor("only on its private server")
	if _, made := w.kept(); made {
		t.Fatal("a twin was made without a yes")
	}
	w.check(t, someVisits)
	s.Press("B")
	s.WaitFor("10 entries read, 10 returned, 10 heap visits")
	s.Quit()
}
