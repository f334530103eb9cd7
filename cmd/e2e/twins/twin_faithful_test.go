package twins

import (
	"strings"
	"testing"
	"time"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

func testTwinsAreFaithful(t *testing.T, w twinning) {
	w = w.with(t, "air", strings.Split(e2e.FileText(t, "testdata/schema.sql"), "\n\n")...)
	all := strings.Split(strings.TrimSpace(e2e.FileText(t, "testdata/queries.sql")), "\n")
	faithful := 0
	for _, sql := range all {
		got := w.check(t, sql)
		if !got.Twin.Faithful {
			t.Logf("%s\n%s", sql, got.says())
			continue
		}
		faithful++
	}
	t.Logf("%d of %d are faithful", faithful, len(all))
	if faithful*10 < len(all)*9 {
		t.Fail()
	}
	const contentSQL = `SELECT concat_ws(' ',
		(SELECT md5(string_agg(a::text, ',')) FROM air.airports AS a), (SELECT md5(string_agg(p::text, ',')) FROM air.passengers AS p),
		(SELECT md5(string_agg(h::text, ',')) FROM air.holds AS h), (SELECT md5(string_agg(o::text, ',')) FROM air.outbox AS o),
		(SELECT md5(string_agg(s::text, ',')) FROM air.scans_2 AS s), (SELECT md5(string_agg(m::text, ',')) FROM air.manuals AS m),
		(SELECT string_agg(concat(relname, reloptions), ',' ORDER BY relname) FROM pg_class WHERE relnamespace = 'air'::regnamespace AND relname ~ '^(bookings|holds|fares|scans)' AND relkind <> 'S'),
		(SELECT md5(string_agg(concat(attname, n_distinct, most_common_vals, histogram_bounds, correlation), ',' ORDER BY attname)) FROM pg_stats WHERE tablename = 'holds'))`
	if there, here := w.Observe(t)(contentSQL), w.inTwin(t)(contentSQL); there != here {
		t.Errorf("the rows in their order, the options and the statistics are\n%s\non the source, and\n%s\non the twin", there, here)
	}
}

func (w twinning) wantFaithful(t *testing.T, queries ...string) {
	t.Helper()
	for _, sql := range queries {
		if got := w.check(t, sql); !got.Twin.Faithful {
			t.Errorf("%s\n%s", sql, got.says())
		}
	}
}

func testWornTablesAreFaithful(t *testing.T, w twinning) {
	w = w.with(t, "worn", `
		CREATE TABLE thinned AS SELECT n AS id, hashint4(n) % 500 AS kind, md5(n::text) AS note FROM generate_series(1, 20000) AS n;
		CREATE INDEX ON thinned (kind);
		CREATE TABLE refilled AS SELECT n AS id, md5(n::text) AS note FROM generate_series(1, 30000) AS n;
		DELETE FROM refilled WHERE id < 15000 AND id % 5 <> 0; CREATE INDEX ON refilled (id);
		CREATE TABLE sifted (id int PRIMARY KEY, note text);
		INSERT INTO sifted SELECT n, repeat('x', 100) FROM generate_series(1, 40000) AS n;
		DELETE FROM sifted WHERE id % 200 <> 0;
		GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader`, "VACUUM ANALYZE", `
		DELETE FROM thinned WHERE id % 50 = 0;
		UPDATE refilled SET id = -id WHERE id > 28000`)
	w.Observe(t).Await(t, time.Minute, "SELECT pg_stat_get_tuples_updated('refilled'::regclass)::text", "2000")
	w.wantFaithful(t,
		"SELECT max(note) FROM thinned",                               // copies it before any scan has shown its visibility
		"SELECT count(*) FROM thinned WHERE kind BETWEEN 100 AND 120", // visits the pages that have lost rows
		"SELECT count(*) FROM refilled WHERE id BETWEEN -29000 AND 0", // its young rows fill the room at the start
		"SELECT id FROM sifted WHERE id < 20000 ORDER BY id",          // one page would hold all of its index
	)
}

func testOddTablesAreCopied(t *testing.T, w twinning) {
	w = w.with(t, "odd", `
		CREATE TABLE secret AS SELECT 1 AS id;
		CREATE TABLE audits AS SELECT n AS id, 'secret'::regclass AS audited FROM generate_series(1, 200) AS n;
		CREATE TABLE texts (language regconfig, body text COMPRESSION lz4);
		INSERT INTO texts SELECT 'german', repeat(md5(n::text) || n % 7, 200) FROM generate_series(1, 3000) AS n;
		CREATE FUNCTION peek() RETURNS int LANGUAGE sql STABLE SECURITY DEFINER AS 'SELECT id FROM secret';
		CREATE TABLE loose AS SELECT NULL::int AS id;
		CREATE SCHEMA attic; CREATE SCHEMA figures;
		CREATE TABLE moved (id int, price money) PARTITION BY LIST (id); CREATE TABLE attic.moved PARTITION OF moved DEFAULT;
		CREATE STATISTICS figures.moved ON id, price FROM attic.moved; INSERT INTO moved VALUES (1, 2.5);
		ALTER DATABASE odd SET quote_all_identifiers = on;
		GRANT SELECT ON audits, texts, loose, moved TO reader`, "VACUUM ANALYZE")
	if w.Observe(t)("SELECT (current_setting('server_version_num')::int >= 180000)::text") == "true" {
		pgtest.Exec(t, w.Config(t, w.Database), "ALTER TABLE loose ADD NOT NULL id NOT VALID")
	}
	w.wantFaithful(t, "SELECT count(*) FROM audits, texts, loose, moved WHERE audits.id = 1")
	if got := w.inTwin(t)("SELECT DISTINCT concat_ws(' ', language, pg_column_compression(body)) FROM texts"); got != "german lz4" {
		t.Errorf("the language and the compression: %s", got)
	}
	e2e.WantExit(t, w.Run(t, w.args("SELECT peek() FROM audits", "--twin", "--allow-volatile")...), e2e.ExitFailed,
		"the query fails on the twin", "may not read all of public.secret")
}

func testTwinFollowsMigrations(t *testing.T, w twinning) {
	w = w.with(t, "migrated", `
		ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO reader;
		CREATE TABLE logs (id int PRIMARY KEY) PARTITION BY RANGE (id);
		CREATE TABLE logs_1 PARTITION OF logs FOR VALUES FROM (0) TO (1000);
		CREATE TABLE logs_2 PARTITION OF logs FOR VALUES FROM (1000) TO (2000);
		INSERT INTO logs SELECT generate_series(0, 1999); CREATE VIEW latest AS SELECT 1 AS id`)
	w.wantFaithful(t, "SELECT count(*) FROM logs, latest")
	for _, step := range []struct{ migration, table, rows string }{
		{"ALTER TABLE logs DETACH PARTITION logs_2", "logs_2", "1000"},
		{"ALTER TABLE logs_2 RENAME TO old_logs", "old_logs", "1000"},
		{"ALTER TABLE logs ATTACH PARTITION old_logs DEFAULT", "logs", "2000"},
		{"DROP VIEW latest; CREATE TABLE latest AS TABLE logs LIMIT 5", "latest", "5"},
	} {
		pgtest.Exec(t, w.Config(t, w.Database), step.migration)
		w.wantFaithful(t, "TABLE "+step.table)
		if rows := w.inTwin(t)("SELECT count(*)::text FROM " + step.table); rows != step.rows {
			t.Errorf("after %s, the twin's %s has %s rows", step.migration, step.table, rows)
		}
	}
}

func testAnOwnerBringsTheStatisticsOfExpressions(t *testing.T, w twinning) {
	const statisticsSQL = "SELECT concat_ws(' ', n_distinct, most_common_vals) FROM pg_stats WHERE tablename = 'folded'"
	w = w.with(t, "owned", `
		CREATE TABLE names AS SELECT 'Name' || n % 3 AS name FROM generate_series(1, 900) AS n;
		CREATE INDEX folded ON names (lower(name)); ALTER TABLE names OWNER TO reader; ANALYZE names;
		UPDATE names SET name = 'Changed'`)
	w.check(t, "TABLE names")
	if got := w.inTwin(t)(statisticsSQL); got != "3 {name0,name1,name2}" {
		t.Errorf("the twin lacks the source's stale statistics, and has %s", got)
	}
}
