//go:build services

package study

import (
	"errors"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/db"
)

func TestTryEstimatesWithHypoPG(t *testing.T) {
	config := pgtest.Empty(t, e2e.UnindexedSQL)
	ask := e2e.Observe(t, config)
	if !e2e.AddHypoPG(t, config) {
		wantOnlyTheScript(t, config)
		return
	}
	got := e2e.TryOf(t, e2e.OnDatabase(config), "-c", e2e.OneOrder)
	e2e.WantText(t, strings.Join(got.Verdict, " "), "An estimate", "cost fell")
	if got.Measured || !got.Indexes[0].Used || ask(noIndexes) != "0" {
		t.Errorf("want an estimate that uses the index, and none built: %+v", got)
	}
	e2e.WantText(t, e2e.OnDatabase(config).Output(t, "try", "-c", e2e.OneOrder, "--index", "CREATE INDEX ON orders USING gin (to_tsvector('simple', note))"),
		"HypoPG cannot estimate", "CONCURRENTLY")

	conn := db.New(config)
	defer conn.Close()
	index, _ := sqltree.ParseCreateIndex("CREATE INDEX ON orders (customer)")
	failure := conn.Do(t.Context(), db.Policy{}, func(tx *db.Tx) error {
		return tx.WithHypothetical(t.Context(), []sqltree.CreateIndex{index}, func([]db.Hypothetical) error {
			_, err := db.Select(t.Context(), tx, pgx.RowTo[int], "SELECT 1 / 0")
			return err
		})
	})
	var left []string
	err := conn.Do(t.Context(), db.Policy{}, func(tx *db.Tx) (err error) {
		left, err = db.Select(t.Context(), tx, pgx.RowTo[string], "SELECT indexname FROM hypopg()")
		return err
	})
	if failure == nil || !strings.Contains(failure.Error(), "division by zero") || err != nil || len(left) > 0 {
		t.Errorf("after %v, the session still has %q", errors.Join(failure, err), left)
	}
}
