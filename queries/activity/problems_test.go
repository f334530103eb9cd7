package activity

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

func look(t *testing.T, config *pgx.ConnConfig) *Activity {
	t.Helper()
	e := engine.New(func(context.Context, request.Data, engine.Reporter) (engine.Place, error) {
		return engine.Place{Config: config}, nil
	})
	defer e.Disconnect()
	now, err := Now(t.Context(), e, request.Usual(), engine.Silent)
	if err != nil {
		t.Fatal(err)
	}
	return now
}

func wantProblems(t *testing.T, a *Activity, kinds string, texts ...string) {
	t.Helper()
	var got []string
	var text strings.Builder
	for _, p := range a.Problems() {
		got = append(got, p.kind)
	}
	if err := (doc.Document{a.ProblemBlock()}).Write(&text, doc.FormatText); err != nil || strings.Join(got, " ") != kinds {
		t.Errorf("got %q, want %q (%v):\n%s", got, kinds, err, &text)
	}
	for _, want := range texts {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %q in:\n%s", want, &text)
		}
	}
}

func TestWhatHoldsBackVacuumIsListedForEveryRole(t *testing.T) {
	primary := pgtest.Primary(t, "max_prepared_transactions=1", "wal_level=logical")
	config := primary.Config(t, "postgres")
	pgtest.Exec(t, config, "CREATE TABLE t (id int)", "CREATE ROLE onlooker LOGIN PASSWORD '"+pgtest.Password+"'")
	onlooker := config.Copy()
	onlooker.User = "onlooker"
	wantProblems(t, look(t, config), "", "nothing holds back VACUUM")

	pgtest.Exec(t, config, "SELECT pg_create_logical_replication_slot('forgotten', 'pgoutput')", "BEGIN; INSERT INTO t VALUES (1); PREPARE TRANSACTION 'order 4242'")
	reader, err := pgx.ConnectConfig(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close(t.Context())
	if _, err := reader.Exec(t.Context(), "BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE t"); err != nil {
		t.Fatal(err)
	}
	pgtest.Exec(t, config, fmt.Sprintf("DO $$BEGIN FOR i IN 1..%d LOOP INSERT INTO t VALUES (i); COMMIT; END LOOP; END$$", oldSnapshot))

	// The test ages the transaction, so that it need not wait.
	now := look(t, config)
	now.Sessions[0].TransactionMS = new(float64(time.Minute.Milliseconds()))
	wantProblems(t, now, "long_transaction slot prepared", "open for 60.0 s, and is idle in transaction. It holds back VACUUM by 1,00", "127.0.0.1", "order 4242", "slot forgotten")
	now.Redact()
	var masked strings.Builder
	if err := doc.WriteJSON(&masked, now.JSON); err != nil || strings.Contains(masked.String(), "order 4242") || strings.Contains(masked.String(), `"127.0.0.1"`) {
		t.Errorf("%v:\n%s", err, &masked)
	}
	wantProblems(t, look(t, onlooker), "session slot prepared", "needs pg_read_all_stats")

	pgtest.Exec(t, config, "REVOKE ALL ON pg_replication_slots FROM PUBLIC")
	wantProblems(t, look(t, onlooker), "", "could not check whether anything holds back VACUUM", "can see nothing else")
}
