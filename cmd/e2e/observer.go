package e2e

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// An Observer is a session of its own, that answers a query of one text value.
type Observer func(sql string) string

// Observe opens a session that lasts for the test. It prepares no statement, so it also works through a pooler.
func Observe(t testing.TB, config *pgx.ConnConfig) Observer {
	t.Helper()
	conn, err := pgx.ConnectConfig(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(t.Context())) })
	return func(sql string) (answer string) {
		t.Helper()
		if err := conn.QueryRow(t.Context(), sql, pgx.QueryExecModeSimpleProtocol).Scan(&answer); err != nil {
			t.Fatalf("%s: %v", sql, err)
		}
		return answer
	}
}

// Await repeats a query until it gives the wanted answer.
func (o Observer) Await(t testing.TB, within time.Duration, sql, want string) {
	t.Helper()
	for deadline := time.Now().Add(within); ; time.Sleep(10 * time.Millisecond) {
		late := time.Now().After(deadline)
		if got := o(sql); got == want {
			return
		} else if late {
			t.Fatalf("after %s, %s gives %q and not %q", within, sql, got, want)
		}
	}
}

// BusySQL counts hotleaf's sessions that are not idle.
const BusySQL = "SELECT count(*)::text FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'hotleaf' AND state <> 'idle'"

// SessionSQL leaves out application_name, which PgBouncer sets for each client.
const SessionSQL = `SELECT concat_ws(' ', pg_backend_pid(),
  (SELECT count(*) FROM pg_prepared_statements), (SELECT count(*) FROM pg_class WHERE relpersistence = 't'),
  (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()),
  (SELECT md5(string_agg(setting, ',' ORDER BY name)) FROM pg_settings WHERE name <> 'application_name'))`
