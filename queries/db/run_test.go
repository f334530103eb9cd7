package db_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries/db"
)

func connect(t *testing.T, config *pgx.ConnConfig) *db.Conn {
	conn := db.New(config)
	t.Cleanup(conn.Close)
	return conn
}

func ask(ctx context.Context, conn *db.Conn, policy db.Policy, sql string, args ...string) (answer string, err error) {
	err = conn.Do(ctx, policy, func(tx *db.Tx) error {
		rows, err := db.Select(ctx, tx, pgx.RowTo[string], sql, args...)
		answer = strings.Join(rows, "|")
		return err
	})
	return answer, err
}

const sleepers = "SELECT count(*)::text FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'"

func TestTimeoutSaysHowToRaiseItAndKeepsTheConnection(t *testing.T) {
	conn := connect(t, pgtest.Empty(t))
	_, err := ask(t.Context(), conn, db.Policy{Timeout: 200 * time.Millisecond}, "SELECT pg_sleep(60)::text")
	if _, ok := errors.AsType[*db.TimeoutError](err); !ok || !strings.Contains(err.Error(), "--timeout") {
		t.Fatalf("error %v", err)
	}
	if got, err := ask(t.Context(), conn, db.Policy{}, "SELECT current_setting('transaction_read_only')"); got != "on" {
		t.Errorf("afterwards: %q, %v", got, err)
	}
}

func TestCancelReachesTheServer(t *testing.T) {
	config := pgtest.Empty(t)
	conn, watcher := connect(t, config), connect(t, config)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error)
	go func() {
		_, err := ask(ctx, conn, db.Policy{}, "SELECT pg_sleep(60)::text")
		done <- err
	}()
	for count, err := "0", error(nil); count == "0"; count, err = ask(t.Context(), watcher, db.Policy{}, sleepers) {
		if err != nil {
			t.Fatal(err)
		}
	}
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
	if count, err := ask(t.Context(), watcher, db.Policy{}, sleepers); count != "0" {
		t.Errorf("%s still sleeping, error %v", count, err)
	}
}

func TestSettingsLastOneTransaction(t *testing.T) {
	conn := connect(t, pgtest.Empty(t))
	const sql = "SELECT current_setting('work_mem')"
	during, err := ask(t.Context(), conn, db.Policy{Settings: map[string]string{"work_mem": "77MB"}}, sql)
	if after, _ := ask(t.Context(), conn, db.Policy{}, sql); err != nil || during != "77MB" || after != "4MB" {
		t.Errorf("during %q, after %q, error %v", during, after, err)
	}
}

func TestArrayElementsStayText(t *testing.T) {
	values := []string{`a"b`, `c\`, "NULL", "", "{x,y}", "'; --"}
	conn := connect(t, pgtest.Empty(t))
	for sql, array := range map[string]string{
		"SELECT unnest($1::text[])":                        db.Texts(values),
		"SELECT convert_from(unnest($1::bytea[]), 'UTF8')": db.Byteas(values),
	} {
		if got, err := ask(t.Context(), conn, db.Policy{}, sql, array); got != strings.Join(values, "|") {
			t.Errorf("%s gave %q, %v", sql, got, err)
		}
	}
}
