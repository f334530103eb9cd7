package twins

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

func testTwinRefusals(t *testing.T, w twinning) {
	w = w.with(t, "refusals", visitsSQL, `
		CREATE EXTENSION file_fdw; CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
		CREATE FOREIGN TABLE far (id int) SERVER files OPTIONS (filename '/dev/null');
		CREATE TABLE hidden (id int); CREATE VIEW shown AS TABLE hidden;
		CREATE TABLE guarded (id int); ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
		CREATE EXTENSION dblink; CREATE VIEW linked AS SELECT dblink_build_sql_delete('visits', '1', 1, '{1}') WHERE false;
		CREATE FUNCTION raw(int) RETURNS int LANGUAGE internal IMMUTABLE STRICT AS 'int4abs';
		CREATE COLLATION rare (LC_COLLATE = 'C', LC_CTYPE = 'C'); CREATE TABLE sorted (name text COLLATE rare);
		GRANT SELECT ON far, shown, guarded, linked, sorted TO reader`)
	oneLine := func(code int, says string, args ...string) {
		t.Helper()
		result := w.Run(t, args...)
		e2e.WantExit(t, result, code, says)
		_, message, _ := strings.Cut(result.Stderr, "hotleaf: ")
		if strings.Count(message, "\n") != 1 {
			t.Errorf("not one line: %q", message)
		}
	}
	for sql, says := range map[string]string{
		"TABLE far":     "public.far is a foreign table",
		"TABLE shown":   "the role reader may not read all of public.hidden",
		"TABLE guarded": "a row policy hides rows of public.guarded",
		"TABLE linked":  "the extension dblink is not on hotleaf's list",
		"SELECT raw(1)": "public.raw(integer) is written in internal",
	} {
		oneLine(e2e.ExitFailed, says, w.args(sql, "--twin", "--allow-volatile")...)
	}
	oneLine(e2e.ExitFailed, "over the limit of 100 kB: public.visits (1.", w.args(byPage, "--twin", "--twin-limit", "100kB")...)
	oneLine(e2e.ExitFailed, "COPY is not a query", w.args("COPY visits TO STDOUT", "--twin")...)
	oneLine(e2e.ExitUsage, "such as 500MB", w.args(byPage, "--twin", "--twin-limit", "lots")...)
	oneLine(e2e.ExitUsage, "above zero", w.args(byPage, "--twin", "--twin-limit", "0")...)
	oneLine(e2e.ExitUsage, "not both", w.args(byPage, "--twin", "--clone", w.DSN())...)
	oneLine(e2e.ExitUsage, "need --dsn", "try", "V3b", "--twin")
	w.Output(t, w.args(byPage, "--finding", "1")...)
	if kept, made := w.kept(); made {
		t.Errorf("something was made: %+v", kept)
	}

	// The query reads no text in it, so the source does not miss it either.
	pgtest.Exec(t, w.Config(t, w.Database), "UPDATE pg_collation SET collcollate = 'xx_XX.utf8', collctype = 'xx_XX.utf8' WHERE collname = 'rare'")
	oneLine(e2e.ExitFailed, "the collation public.rare cannot be made", w.args("SELECT count(*) FROM sorted", "--twin")...)
}

// The function tells on whoever runs it with any privilege, even after a RESET ROLE. A superuser's copy would run it for the domain, the index and the statistics.
const hostileSQL = `
CREATE FUNCTION probe(n int) RETURNS bool LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN
  IF current_database() LIKE 'hotleaf_twin%' AND EXISTS (SELECT FROM pg_roles WHERE rolname IN (session_user, current_user)
      AND (rolsuper OR rolcreaterole OR rolcreatedb OR rolbypassrls OR rolreplication OR oid IN (SELECT member FROM pg_auth_members)
           OR has_database_privilege(oid, current_database(), 'CREATE'))) THEN
    RAISE 'run as %', session_user;
  END IF;
  RETURN n >= 0;
END $$;
CREATE DOMAIN probed AS int CHECK (probe(VALUE));
CREATE TYPE pair AS (a probed, b int);
CREATE TABLE things (id probed CHECK (probe(id)), many probed[], both_ pair, kind int, shown bool GENERATED ALWAYS AS (probe(kind)) STORED);
CREATE INDEX ON things (probe(kind)) WHERE probe(1);
INSERT INTO things SELECT n % 50, ARRAY[n % 5]::probed[], (n % 3, 1)::pair, n FROM generate_series(1, 600) AS n;
ANALYZE things; GRANT SELECT ON things TO reader`

func testSourceCodeRunsWithoutPrivileges(t *testing.T, w twinning) {
	w = w.with(t, "hostile", hostileSQL)
	got := w.try(t, "SELECT * FROM things WHERE kind = 7 AND probe(id)", "--twin", "--index", "CREATE INDEX ON things (kind)")
	if !got.Twin.Faithful || !got.Cures[0].Measured || got.Inserts.With == 0 {
		t.Errorf("%+v", got)
	}
	strangers := w.inTwin(t)(`SELECT count(*)::text FROM (
		SELECT relowner, oid FROM pg_class UNION ALL SELECT proowner, oid FROM pg_proc UNION ALL SELECT typowner, oid FROM pg_type) AS o (owner, oid)
		WHERE oid >= 16384 AND pg_get_userbyid(owner) <> current_database()`)
	if strangers != "0" {
		t.Errorf("%s objects have another owner", strangers)
	}
}

// slowSQL is a table that the twin takes in slowly while its gate is shut, so that the source is in mid-COPY.
const slowSQL = `
CREATE FUNCTION gate(int) RETURNS bool LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN
  IF $1 = 100 AND EXISTS (SELECT FROM pg_stat_activity WHERE application_name = 'shut gate') THEN PERFORM pg_sleep(600); END IF;
  RETURN true;
END $$;
CREATE TABLE slow (id int, body text, passed bool GENERATED ALWAYS AS (gate(id)) STORED); ALTER TABLE slow ALTER body SET STORAGE plain;
INSERT INTO slow SELECT n, repeat('x', 4000) FROM generate_series(1, 6000) AS n;
GRANT SELECT ON slow TO reader`

func testStoppedCopy(t *testing.T, w twinning) {
	const copyingSQL = "SELECT count(*)::text FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'COPY%' AND wait_event = 'ClientWrite'"
	w = w.with(t, "stopped", slowSQL)
	look := w.Observe(t)
	config := w.private.Config("postgres")
	config.RuntimeParams["application_name"] = "shut gate"
	gate, err := pgx.ConnectConfig(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	for _, way := range []string{"esc", "ctrl+c", "kill"} {
		t.Log(way)
		args := w.args("SELECT count(*) FROM slow", "--twin")
		if way != "esc" {
			args = append(args, "--format", "json")
		}
		s := w.Start(t, args...)
		look.Await(t, time.Minute, copyingSQL, "1")
		if way == "kill" {
			s.Signal(syscall.SIGKILL)
		} else {
			s.Press(way)
		}
		look.Await(t, time.Second, e2e.BusySQL, "0")
		if way == "esc" {
			s.WaitFor("Stopped")
			s.Press("ctrl+c")
		}
		if way != "kill" {
			s.Wait()
		}
		if kept, _ := w.kept(); kept.Complete || len(kept.Tables) > 0 {
			t.Errorf("it is taken for whole: %+v", kept)
		}
	}
	e2e.WantText(t, w.Output(t, "db", "status"), "unfinished")
	_ = gate.Close(t.Context())
	got := w.check(t, "SELECT count(*) FROM slow")
	if rows := w.inTwin(t)("SELECT count(*)::text FROM slow"); !got.Twin.Faithful || got.Twin.Copied == 0 || rows != "6000" {
		t.Errorf("after the kill: %s rows, %+v", rows, got.Twin)
	}
}

// testCloneAndStandby has a source of its own, so that the standby has little to copy.
func testCloneAndStandby(t *testing.T, w twinning) {
	const mark = "COMMENT ON DATABASE postgres IS 'hotleaf: disposable'"
	primary := e2e.NewStaging(t)
	pgtest.Exec(t, primary.Config(t, "postgres"), "CREATE ROLE reader LOGIN PASSWORD '"+pgtest.Password+"'", visitsSQL, guardedSQL, "VACUUM ANALYZE")
	standby := e2e.Staging{Cluster: primary.Standby(t), Database: "postgres"}
	w.Staging = standby
	if got := w.try(t, byPage, "--twin", "--finding", "1"); !got.Twin.Faithful || !got.Measured {
		t.Errorf("from a standby: %+v", got)
	}

	source, clone := primary.Observe(t), standby.Observe(t)
	before := source(databaseSQL)
	refused := func(dsn string, says ...string) {
		t.Helper()
		e2e.WantExit(t, w.Run(t, w.args(byPage, "--clone", dsn)...), e2e.ExitFailed, says...)
	}
	pgtest.Exec(t, primary.Config(t, "postgres"), mark)
	clone.Await(t, time.Minute, "SELECT coalesce(shobj_description(oid, 'pg_database'), '') FROM pg_database WHERE datname = 'postgres'", "hotleaf: disposable")
	refused(primary.DSN(), "the clone may be its primary")
	w.Staging = primary
	refused(strings.Replace(primary.DSN(), "127.0.0.1", "localhost", 1), "the clone is the server that --dsn names")
	refused(standby.DSN(), "standby")

	clone("SELECT pg_promote()::text")
	pgtest.Exec(t, standby.Config(t, "postgres"), "COMMENT ON DATABASE postgres IS 'not hotleaf: disposable'")
	refused(standby.DSN()+"?hotleaf.disposable=on", "other fixes only in a database", mark)
	pgtest.Exec(t, standby.Config(t, "postgres"), mark)
	got := w.try(t, byPage, "--clone", standby.DSN())
	if c := got.Cures[0]; !got.Twin.Faithful || !c.Measured || c.After*10 > c.Before || c.Bytes == 0 || got.Inserts.With <= got.Inserts.Without {
		t.Errorf("on the clone: %+v", got)
	}
	if here, there := source(databaseSQL), clone(databaseSQL); here != before || there != before {
		t.Errorf("%s became %s on the source, and %s on the clone", before, here, there)
	}
	testPoliciesOnClone(t, w, standby)
}

// Under the policy the planner cannot use an index for @>, which is not leakproof.
const guardedSQL = `CREATE ROLE keeper LOGIN PASSWORD '` + pgtest.Password + `';
	CREATE TABLE notes AS SELECT n % 5 AS tenant, ARRAY[n % 3001] AS tags, repeat('x', 100) AS body FROM generate_series(1, 20000) AS n;
	ALTER TABLE notes ENABLE ROW LEVEL SECURITY, OWNER TO keeper; CREATE POLICY own ON notes USING (tenant = 2); GRANT SELECT ON notes TO reader;
	GRANT CREATE ON SCHEMA public TO keeper`

func testPoliciesOnClone(t *testing.T, w twinning, clone e2e.Staging) {
	try := func() twinned {
		return w.try(t, "SELECT body FROM notes WHERE tags @> '{77}'", "--clone", clone.URL("keeper", "postgres"), "--index", "CREATE INDEX ON notes USING gin (tags)")
	}
	if got := try(); got.Twin.Faithful || got.Measured || !strings.Contains(got.says(), "row policies of notes") {
		t.Errorf("as the owner: %+v", got)
	}
	pgtest.Exec(t, clone.Config(t, "postgres"), "GRANT reader TO keeper")
	if got := try(); !got.Twin.Faithful || got.Indexes[0].Used {
		t.Errorf("as the reader: %+v", got)
	}
}
