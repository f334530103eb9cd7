package advice_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries/db"
)

func shopAt(t *testing.T, config *pgx.ConnConfig) shop {
	s := shop{config, db.New(config)}
	t.Cleanup(s.conn.Close)
	return s
}

// session opens a connection of its own, and leaves it as the statement does.
func session(t *testing.T, config *pgx.ConnConfig, sql string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.ConnectConfig(t.Context(), config)
	if err == nil {
		t.Cleanup(func() { _ = conn.PgConn().Conn().Close() })
		_, err = conn.Exec(t.Context(), sql)
	}
	if err != nil {
		t.Fatal(err)
	}
	return conn
}

func await(t *testing.T, config *pgx.ConnConfig, condition string) {
	t.Helper()
	conn := session(t, config, "SELECT")
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		var holds bool
		if err := conn.QueryRow(t.Context(), "SELECT "+condition).Scan(&holds); err != nil || time.Now().After(deadline) {
			t.Fatalf("waiting for %s: %v", condition, err)
		}
		if holds {
			return
		}
	}
}

// mostlyDeadTable makes a table of which nine rows in ten have died, and vacuums it.
func mostlyDeadTable(t *testing.T, config *pgx.ConnConfig, table string) query {
	pgtest.Exec(t, config, "CREATE TABLE "+table+" AS SELECT n, repeat('x', 80) AS pad FROM generate_series(1, 30000) AS n",
		"GRANT SELECT ON "+table+" TO PUBLIC", "DELETE FROM "+table+" WHERE n % 10 > 0", flush, "VACUUM ANALYZE "+table)
	return query{sql: "SELECT sum(n) FROM " + table}
}

func (s shop) wantHolder(t *testing.T, q query, named string) {
	t.Helper()
	a := s.analyze(t, q)
	if f := want(t, a, "old-snapshot"); !strings.Contains(f.Message, named) || f.Fix != nil || find(a, "bloat") != nil {
		t.Errorf("want %q and no fix:%s", named, describe(a))
	}
}

func TestHeldRowsAreNotBloat(t *testing.T) {
	t.Parallel()
	primary := pgtest.Primary(t)
	config := primary.Config(t, "postgres")
	pgtest.Exec(t, config, "CREATE ROLE reader LOGIN PASSWORD '"+pgtest.Password+"'", "CREATE DATABASE other", "ALTER SYSTEM SET max_prepared_transactions = 1")
	limited := config.Copy()
	limited.User = "reader"
	owner, reader := shopAt(t, config), shopAt(t, limited)
	const snapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1"

	session(t, primary.Config(t, "other"), snapshot)
	emptied := mostlyDeadTable(t, config, "emptied")
	old := session(t, config, snapshot)
	held := mostlyDeadTable(t, config, "held")
	for _, s := range []shop{owner, reader} {
		s.wantHolder(t, held, fmt.Sprintf("Session %d, of the role admin,", old.PgConn().PID()))
		want(t, s.analyze(t, emptied), "bloat")
	}
	if _, err := old.Exec(t.Context(), "ROLLBACK"); err != nil {
		t.Fatal(err)
	}
	want(t, owner.analyze(t, held), "bloat")

	standby := primary.Standby(t).Config(t, "postgres")
	pgtest.Exec(t, config, "SELECT pg_create_physical_replication_slot('reports')")
	pgtest.Exec(t, standby, "ALTER SYSTEM SET primary_slot_name = reports", "ALTER SYSTEM SET hot_standby_feedback = on",
		"ALTER SYSTEM SET wal_receiver_status_interval = 1", "SELECT pg_reload_conf()")
	session(t, standby, snapshot)
	await(t, config, "xmin IS NOT NULL FROM pg_replication_slots")
	reader.wantHolder(t, mostlyDeadTable(t, config, "replicated"), "The replication slot reports")

	// Only the standby has started with room for a prepared transaction.
	pgtest.Exec(t, standby, "SELECT pg_promote()", "CREATE DATABASE promoted")
	standby.Database = "promoted"
	pgtest.Exec(t, standby, "BEGIN; SELECT pg_current_xact_id(); PREPARE TRANSACTION 'order 7'")
	shopAt(t, standby).wantHolder(t, mostlyDeadTable(t, standby, "prepared"), "The prepared transaction 'order 7'")
}
