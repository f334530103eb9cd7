package twins

import (
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

const insideSQL = `
CREATE TABLE trail (id serial, hits bigint);
CREATE FUNCTION hits(p int) RETURNS bigint LANGUAGE plpgsql STABLE AS $$ BEGIN RETURN (SELECT count(*) FROM visits WHERE page = p); END $$;
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO trail (hits) VALUES (hits(NEW.id)); RETURN NEW; END $$;
CREATE TRIGGER note AFTER UPDATE ON pages FOR EACH ROW EXECUTE FUNCTION note();
CREATE FUNCTION forget(p int) RETURNS void LANGUAGE sql AS $$ DELETE FROM visits WHERE page = p; INSERT INTO trail (hits) VALUES (0) $$;
CREATE VIEW shown AS TABLE pages;
CREATE FUNCTION untitle(p int) RETURNS void LANGUAGE sql BEGIN ATOMIC UPDATE pages SET title = '' WHERE id < p; END;
ALTER TABLE pages ADD PRIMARY KEY (id); GRANT SELECT ON trail, shown TO reader`

// tracesSQL shows whether a write has run, even if it was rolled back.
const tracesSQL = `SELECT concat_ws(' ', (SELECT count(*) FROM visits WHERE xmax::text <> '0'), (SELECT count(*) FROM pages WHERE xmax::text <> '0'),
	pg_relation_size('trail'), (SELECT last_value FROM trail_id_seq), (SELECT count(*) FROM pg_database WHERE datname = current_database() || '_spare'))`

func testStatementsInsideAreFixedOnTheTwinAlone(t *testing.T, w twinning) {
	w = w.with(t, "inside", visitsSQL, insideSQL, "VACUUM ANALYZE")
	before := w.Observe(t)(tracesSQL)
	var inTwin string
	for _, c := range []struct {
		sql, says string
		flags     []string
	}{
		{"UPDATE pages SET title = '' WHERE id < 9", "lacks a privilege", nil},
		{"UPDATE pages SET title = '' WHERE id < 9", "the same plan, and a cost of", []string{"--dsn", w.DSN(), "--allow-writes"}},
		{"UPDATE shown SET title = '' WHERE id < 9", "lacks a privilege", []string{"--refresh-twin"}},
		{"SELECT untitle(9)", "ran only on the twin", []string{"--refresh-twin"}},
		{"SELECT forget(7)", "ran only on the twin", nil},
		{"SELECT hits(id) FROM pages WHERE id < 9", "buffers compared with your database's", nil},
	} {
		got := w.try(t, c.sql, append(c.flags, "--twin")...)
		if !strings.Contains(got.SQL, "ON public.visits (page") || !got.Cures[0].Measured || strings.Contains(got.says(), "is not used") {
			t.Errorf("%s: %+v", c.sql, got)
		}
		e2e.WantText(t, got.says(), c.says)
		if inTwin == "" {
			inTwin = w.inTwin(t)(tracesSQL)
		}
	}
	if after := w.Observe(t)(tracesSQL); after != before {
		t.Errorf("the source went from %q to %q", before, after)
	}
	if !strings.HasPrefix(inTwin, "0 0 0 ") || !strings.HasSuffix(inTwin, " 0") {
		t.Errorf("the write left traces in the twin: %q", inTwin)
	}
}

func testNothingReachesOutOfATwin(t *testing.T, w twinning) {
	w = w.with(t, "sealed", `CREATE EXTENSION dblink; CREATE TABLE t (id int);
		CREATE FUNCTION link() RETURNS text LANGUAGE plpgsql AS $$ BEGIN RETURN dblink_get_connections()::text; END $$;
		CREATE FUNCTION shell() RETURNS void LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN COPY t TO PROGRAM 'true'; END $$`)
	for sql, says := range map[string]string{
		"SELECT link()":                     "the extension dblink is not on hotleaf's list",
		"SELECT shell()":                    "COPY to or from an external program",
		"SELECT pg_read_file('PG_VERSION')": "permission denied for function pg_read_file",
	} {
		e2e.WantExit(t, w.Run(t, w.args(sql, "--twin", "--dsn", w.DSN())...), e2e.ExitFailed, "fails on the twin", says)
	}
}

func testExplorerOffersTheTwinForAWrite(t *testing.T, w twinning) {
	w = w.with(t, "offered", visitsSQL, insideSQL, "VACUUM ANALYZE")
	pgtest.Exec(t, w.Config(t, w.Database), "GRANT UPDATE ON pages TO reader")
	s := w.Start(t, "run", "--dsn", w.URL("reader", w.Database), "-c", "UPDATE pages SET title = '' WHERE id < $1")
	s.WaitFor("not safe on your database. Press t", "a twin, a local copy")
	s.Press("t")
	s.WaitFor("Parameter 1")
	s.Type("9")
	s.Press("enter")
	s.WaitFor("on a twin?")
	s.Press("enter")
	s.WaitFor("ran only on the twin", "CREATE INDEX")
	s.Press("enter")
	s.WaitFor("Statement", "hits()")
	s.Quit()
}
