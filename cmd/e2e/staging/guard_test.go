package staging

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/uitest"
)

const guardedSQL = `
CREATE TABLE items (id serial PRIMARY KEY, name text);
INSERT INTO items (name) VALUES ('a'), ('b');
CREATE MATERIALIZED VIEW copied AS TABLE items;
CREATE VIEW counting AS SELECT nextval('items_id_seq');
CREATE VIEW locking AS SELECT * FROM items FOR UPDATE;
CREATE FUNCTION wipe() RETURNS void LANGUAGE sql AS 'DELETE FROM items';
CREATE FUNCTION mislabelled() RETURNS bigint STABLE LANGUAGE plpgsql AS $$ BEGIN RETURN setval('items_id_seq', 99); END $$;
CREATE PROCEDURE wipe_all() LANGUAGE sql AS 'DELETE FROM items';
CREATE ROLE guarded_writer;
GRANT ALL ON ALL TABLES IN SCHEMA public TO guarded_writer;
GRANT ALL ON items_id_seq TO guarded_writer`

// stateSQL covers the data, with the marks that a row lock or a dead row leaves, and the schema, sequences and locks.
const stateSQL = `SELECT concat_ws(E'\n',
  (SELECT string_agg(concat_ws(' ', ctid, xmin, xmax, i), ',') FROM items AS i),
  (SELECT string_agg(concat_ws(' ', relname, relfilenode, relnatts, relacl, xmin, xmax, pg_relation_size(oid)), ',' ORDER BY oid) FROM pg_class WHERE oid >= 16384),
  (SELECT count(*) FROM pg_proc), (SELECT count(*) FROM pg_largeobject_metadata), (SELECT count(*) FROM pg_replication_slots WHERE slot_name = 'kept'),
  (SELECT last_value || ' ' || is_called FROM items_id_seq),
  (SELECT count(*) FROM pg_locks WHERE pid <> pg_backend_pid() AND (locktype = 'advisory' OR relation >= 16384)
     AND database = (SELECT oid FROM pg_database WHERE datname = current_database())))`

func testGuardChangesNothing(t *testing.T, s e2e.Staging) {
	s = s.NewDatabase(t, "guarded", guardedSQL)
	look := s.Observe(t)
	before := look(stateSQL)
	try := func(sql string, code int, says string, flags ...string) {
		t.Helper()
		e2e.WantExit(t, s.RunSQL(t, sql, flags...), code, says)
		if after := look(stateSQL); after != before {
			t.Fatalf("%s changed\n%s\ninto\n%s", sql, before, after)
		}
	}
	for says, statements := range map[string][]string{
		"--allow-writes": {
			"INSERT INTO items (name) VALUES ('c')", "UPDATE items SET name = 'z'", "DELETE FROM items", "EXPLAIN ANALYZE DELETE FROM items",
			"MERGE INTO items USING copied ON items.id = copied.id WHEN MATCHED THEN DELETE",
			"WITH gone AS (DELETE FROM items RETURNING id) SELECT * FROM gone",
		},
		"is not a query": {
			"TRUNCATE items", "DROP TABLE items CASCADE", "ALTER TABLE items ADD note text", "CREATE TABLE more AS TABLE items",
			"CREATE INDEX ON items (name)", "REFRESH MATERIALIZED VIEW copied", "VACUUM FULL items", "LOCK items", "CALL wipe_all()",
			"DO $$ BEGIN DELETE FROM items; END $$", "GRANT ALL ON items TO PUBLIC", "ALTER SEQUENCE items_id_seq RESTART",
			"COPY items FROM STDIN", "SET transaction_read_only = off",
		},
		"creates a table":       {"SELECT * INTO more FROM items"},
		"lock rows":             {"SELECT * FROM items FOR UPDATE", "SELECT * FROM (SELECT * FROM items FOR KEY SHARE) AS i"},
		"read-only transaction": {"TABLE locking"},
		"--allow-volatile": {
			"SELECT nextval('items_id_seq')", "SELECT setval('items_id_seq', 99)", "SELECT pg_advisory_lock(1)", "SELECT lo_create(0)",
			"SELECT wipe()", "SELECT mislabelled()", "TABLE counting", "SELECT set_config('transaction_read_only', 'off', true)",
			"SELECT pg_create_physical_replication_slot('kept')", "SELECT query_to_xml('SELECT wipe()', true, true, '')",
			fmt.Sprintf("SELECT pg_terminate_backend(%s)", look("SELECT pg_backend_pid()::text")),
		},
	} {
		for _, sql := range statements {
			try(sql, e2e.ExitFailed, says)
			try(sql, e2e.ExitFailed, says, "--role", "guarded_writer", "--set", "app.tenant_id=1", "--allow-function", "mislabelled,random")
		}
	}
	try("SELECT wipe()", e2e.ExitFailed, "read-only transaction", "--allow-function", "wipe")
	try("SELECT nextval('items_id_seq')", e2e.ExitFailed, "read-only transaction", "--allow-function", "nextval")
	try("SELECT 1", e2e.ExitUsage, "does not accept set_config", "--allow-function", "set_config")
	try("SELECT 1 / (current_user = current_setting('app.who'))::int", 0, "as guarded_writer", "--role", "guarded_writer", "--set", "app.who=guarded_writer")
	try("COMMIT; DELETE FROM items", e2e.ExitUsage, "one at a time")
	for _, setting := range []string{"transaction_read_only=off", "default_transaction_read_only=off", "statement_timeout=0", "role=none", "row_security=off"} {
		try("TABLE locking", e2e.ExitUsage, "cannot be set", "--set", setting)
	}
	try("INSERT INTO items (name) VALUES ('c')", 0, "Insert", "--no-analyze")

	e2e.WantExit(t, s.RunSQL(t, "INSERT INTO items (name) VALUES ('c')", "--allow-writes"), 0, "dead rows", "sequence")
	if got := look("SELECT count(*) || ' rows, last id ' || (SELECT last_value FROM items_id_seq) FROM items"); got != "2 rows, last id 3" {
		t.Errorf("after --allow-writes: %s", got)
	}
}

const (
	longSleep   = "SELECT pg_sleep(600)"
	sleepingSQL = "SELECT count(*)::text FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'"
)

func testStoppedQueriesLeaveTheServer(t *testing.T, s e2e.Staging) {
	s = s.NewDatabase(t, "stopping")
	look := s.Observe(t)
	for way, stop := range map[string]func(*uitest.Terminal){
		"esc":                   func(s *uitest.Terminal) { s.Press("esc") },
		"ctrl+c":                func(s *uitest.Terminal) { s.Press("ctrl+c") },
		"SIGTERM":               func(s *uitest.Terminal) { s.Signal(syscall.SIGTERM) },
		"ctrl+c --format json":  func(s *uitest.Terminal) { s.Press("ctrl+c") },
		"SIGTERM --format json": func(s *uitest.Terminal) { s.Signal(syscall.SIGTERM) },
	} {
		t.Log(way)
		terminal := uitest.Hotleaf{}.Start(t, append([]string{"run", "--dsn", s.DSN(), "-c", longSleep}, strings.Fields(way)[1:]...)...)
		look.Await(t, time.Minute, sleepingSQL, "1")
		stop(terminal)
		look.Await(t, time.Second, e2e.BusySQL, "0")
		if way == "esc" {
			terminal.WaitFor("Stopped")
			terminal.Press("ctrl+c")
		}
		terminal.Wait()
	}
	e2e.WantExit(t, s.RunSQL(t, longSleep, "--timeout", "200ms"), e2e.ExitFailed, "timed out")
	look.Await(t, time.Second, e2e.BusySQL, "0")
}
