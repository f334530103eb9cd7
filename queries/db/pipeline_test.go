package db_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
)

// inSeries explains the statements, each after a warm-up, and returns a word for what came of each.
func inSeries(ctx context.Context, t *testing.T, conn *db.Conn, timeout time.Duration, starts func(int), statements ...string) (outcomes []string, err error) {
	var reads []db.Read
	var asks []db.Queued
	for _, sql := range statements {
		parsed, err := queries.Parse("q.sql", sql, nil)
		if err != nil {
			t.Fatal(err)
		}
		read, _ := db.AsRead(db.Call{Query: parsed[0]})
		reads, asks = append(reads, read), append(asks, db.Queued{Call: read.Call, Warmups: 1})
	}
	err = conn.Do(ctx, db.Policy{Timeout: timeout}, func(tx *db.Tx) error {
		series, err := tx.Series(ctx)
		err = errors.Join(err, series.Clear(ctx, reads))
		return errors.Join(err, series.Explain(ctx, asks, starts, func(i int, plan []byte, fault error) {
			word := db.Status(fault)
			if fault == nil {
				word = fmt.Sprint(strings.Contains(string(plan), fmt.Sprintf("'query %d'", i)))
			}
			outcomes = append(outcomes, word)
		}))
	})
	return outcomes, err
}

func TestEachQueryOfASeriesHasItsOwnTimeAndFault(t *testing.T) {
	t.Parallel()
	var statements, want []string
	for i := range 300 {
		from, outcome := "", "true"
		switch {
		case i < 3:
			from = "FROM pg_sleep(0.25)" // together over the limit
		case i == 3:
			from, outcome = "FROM pg_sleep(60)", "timeout"
		case i%100 == 99 || i == 4:
			from, outcome = "FROM nowhere", "error"
		}
		statements, want = append(statements, fmt.Sprintf("SELECT 'query %d' %s", i, from)), append(want, outcome)
	}
	got, err := inSeries(t.Context(), t, connect(t, pgtest.Empty(t)), time.Second, func(int) {}, statements...)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, error %v", got, err)
	}
}

func TestACancelStopsTheQueriesThatWereSentAhead(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	starts := func(i int) {
		if i == 1 {
			cancel()
		}
	}
	config := pgtest.Empty(t)
	got, err := inSeries(ctx, t, connect(t, config), time.Minute, starts, "SELECT 'query 0'", "SELECT pg_sleep(50)", "SELECT pg_sleep(51)")
	if !errors.Is(err, context.Canceled) || len(got) != 2 || got[0] != "true" {
		t.Errorf("got %v, error %v", got, err)
	}
	if count, err := ask(t.Context(), connect(t, config), db.Policy{}, sleepers); count != "0" {
		t.Errorf("%s still sleeping, error %v", count, err)
	}
}
