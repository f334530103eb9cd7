package ui

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
)

func TestARegressionLeadsTheSummaryAndOneKeyShowsItsDiff(t *testing.T) {
	config := pgtest.Empty(t, "CREATE TABLE sale AS SELECT g AS shop, repeat('x', 200) AS pad FROM generate_series(1, 5000) AS g",
		"CREATE INDEX sale_by_shop ON sale (shop)", "ANALYZE sale")
	o := onDatabase(t, config)
	o.Screen = "Start"
	start(t, o, 80, 24).finish().runSQL("SELECT * FROM sale WHERE shop = 7").expectNot("Worse than")
	pgtest.Exec(t, config, "DROP INDEX sale_by_shop")

	const cause = "The index sale_by_shop on sale is gone."
	e := start(t, o, 80, 24).finish().runSQL("SELECT * FROM sale WHERE shop = 8")
	e.expect("Worse than an earlier run", cause, "Press 8 for the diff")
	e.finish("r").expect("Worse than an earlier run", cause)
	e.press("8").expect("Before: 2", cause, "shop 7 8")

	// The newer run reopens with its headline, and is not made the "before" of the older one.
	e = start(t, Options{Archive: o.Archive, Screen: "Runs"}, 80, 24).press("enter").expect(cause)
	e.press("H", "down", "down", "enter").expect("Index Scan").expectNot("±")
}

func TestTheServerTabOpensOnABlockerWithoutPgStatStatements(t *testing.T) {
	config := pgtest.Empty(t, "CREATE TABLE orders (id int)")
	o := onDatabase(t, config)
	o.Screen = "Start"
	e := start(t, o, 120, 24).finish().finish("5").expect("No session is blocked", "CREATE EXTENSION pg_stat_statements").expectNot("✗")

	app := config.Copy()
	app.RuntimeParams["application_name"] = "billing"
	session := func() *pgx.Conn {
		conn, err := pgx.ConnectConfig(t.Context(), app)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close(context.Background()) })
		return conn
	}
	holder, waiter := session(), session()
	if _, err := holder.Exec(t.Context(), "BEGIN; LOCK orders"); err != nil {
		t.Fatal(err)
	}
	waited := make(chan error)
	go func() {
		_, err := waiter.Exec(t.Context(), "TABLE orders")
		waited <- err
	}()
	pgtest.Exec(t, config, fmt.Sprintf("DO $$BEGIN WHILE pg_blocking_pids(%d) = '{}' LOOP PERFORM pg_sleep(0.01); END LOOP; END$$", waiter.PgConn().PID()))

	blocker := fmt.Sprint(holder.PgConn().PID())
	e.finish("r").expect("Session "+blocker+" blocks 1 other", "is blocked", "billing", "local")
	e.expectSelected("blocks 1 session")
	e.press("down", "enter").await("What runs now").expectSelected("blocked")
	e.press("up", "X").expect("Copied, not run: SELECT pg_terminate_backend(" + blocker + ")")

	_, copied, _ := strings.Cut(e.terminal.String(), "\x1b]52;c;")
	sql, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(copied, "\x07"))
	if err != nil || holder.Ping(t.Context()) != nil {
		t.Fatalf("%v in %q, or the session has ended", err, copied)
	}
	pgtest.Exec(t, config, string(sql))
	if err := <-waited; err != nil {
		t.Error(err)
	}
}
