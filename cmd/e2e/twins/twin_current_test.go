package twins

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

const (
	// roomySQL leaves room in each page, so that an update does not change what a full scan takes.
	roomySQL = `
CREATE TABLE tickets (id int, status text, note text) WITH (fillfactor = 45, autovacuum_enabled = off);
INSERT INTO tickets SELECT n, CASE WHEN n % 1000 = 0 THEN 'open' ELSE 'done' END, repeat('x', 80) FROM generate_series(1, 10000) AS n;
CREATE TABLE flags (id int); GRANT SELECT ON tickets, flags TO reader`
	openTickets = "SELECT * FROM tickets WHERE status = 'open'"
	byStatus    = "CREATE INDEX ON tickets (status)"
	openMore    = "UPDATE tickets SET status = 'open' WHERE id % 40 = 0"
)

// change runs a statement on the source, and has the server count its writes at once.
func (w twinning) change(t *testing.T, sql string) {
	t.Helper()
	pgtest.Exec(t, w.Config(t, w.Database), sql, "SELECT pg_stat_force_next_flush()", "VACUUM ANALYZE")
}

func (w twinning) sameRows(t *testing.T, sql, rewrite string, flags ...string) bool {
	t.Helper()
	type answer struct {
		Cures []struct {
			Same bool `json:"same_rows"`
		}
	}
	flags = append(flags, "--twin", "--format", "json", "--rewrite", e2e.WriteFile(t, "rewrite.sql", rewrite))
	return e2e.Decode[answer](t, w.Output(t, w.args(sql, flags...)...)).Cures[0].Same
}

func testStaleTwinIsCopiedAgain(t *testing.T, w twinning) {
	w = w.with(t, "stale")
	w.change(t, roomySQL)
	w.check(t, "SELECT FROM tickets, flags")
	for _, c := range []struct {
		change, sql string
		copies      bool
	}{
		{"UPDATE tickets SET note = 'unread' WHERE id = 1", openTickets, false},
		{"UPDATE tickets SET note = 'read' WHERE id = 1000", openTickets, true},
		{openMore, "SELECT max(id) FROM tickets WHERE status = 'open'", true}, // the same result, from more rows
		{"INSERT INTO flags VALUES (7)", "TABLE flags", true},
		{"UPDATE tickets SET note = 'other' WHERE id = 1000", "SELECT note, random() FROM tickets WHERE id = 1000", true},
		{"SELECT", "SELECT note, random() FROM tickets WHERE id = 1000", false},
	} {
		w.change(t, c.change)
		got := w.try(t, c.sql, "--twin", "--index", byStatus)
		if !got.Twin.Faithful || (got.Twin.Copied > 0) != c.copies {
			t.Errorf("%s, after %s, copied %d bytes: %s", c.sql, c.change, got.Twin.Copied, got.says())
		}
	}
	pgtest.Exec(t, w.Config(t, w.Database), "CREATE TABLE unseen WITH (autovacuum_enabled = off) AS TABLE tickets; GRANT SELECT ON unseen TO reader", "SELECT pg_stat_force_next_flush()")
	for _, when := range []string{"before", "after"} {
		if got := w.try(t, "SELECT * FROM unseen WHERE status = 'done'", "--twin", "--index", "CREATE INDEX ON unseen (status)"); got.Twin.Copied == 0 {
			t.Errorf("%s the first ANALYZE: %s", when, got.says())
		}
		w.change(t, "SELECT")
	}
	const undone = "SELECT * FROM tickets WHERE status <> 'done'"
	if !w.sameRows(t, openTickets, undone) {
		t.Error("the rewrite is right while there are only two states")
	}
	w.change(t, "UPDATE tickets SET status = 'held' WHERE id = 3")
	if w.sameRows(t, openTickets, undone) {
		t.Error("a row that only the rewrite reads was missed")
	}
}

func testStaleTwinOverTheLimitSaysSo(t *testing.T, w twinning) {
	w = w.with(t, "limited", roomySQL, "VACUUM ANALYZE")
	w.check(t, openTickets)
	w.change(t, openMore)
	got := w.try(t, openTickets, "--twin", "--twin-limit", "100kB", "--index", byStatus)
	if got.Twin.Faithful || got.Measured || got.Twin.Copied > 0 {
		t.Errorf("%+v", got)
	}
	e2e.WantText(t, got.says(), "out of date", "--twin-limit")
	if w.sameRows(t, openTickets, openTickets+" AND id % 1000 = 0", "--twin-limit", "100kB") {
		t.Error("a rewrite that loses 240 rows was passed by the old copy")
	}
}

func testBusySourceGetsAnAnswer(t *testing.T, w twinning) {
	w = w.with(t, "busy", roomySQL, "CREATE INDEX ON tickets (id)", "VACUUM ANALYZE")
	writer, err := pgx.ConnectConfig(t.Context(), w.Config(t, w.Database))
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	var writing sync.WaitGroup
	writing.Go(func() {
		for id := 1; ctx.Err() == nil; id++ {
			_, _ = writer.Exec(ctx, fmt.Sprintf("UPDATE tickets SET status = 'open' WHERE id = %d; SELECT pg_sleep(0.01)", id)) // it ends by being cancelled
		}
	})
	defer writing.Wait()
	defer stop()
	for range 2 {
		if got := w.try(t, openTickets, "--twin", "--index", byStatus); !got.Twin.Faithful || !got.Measured || got.Twin.Copied == 0 {
			t.Errorf("%+v: %s", got.Twin, got.says())
		}
	}
}

// The twin's login has another name, so the same scan finds other rows there.
func testOtherRowsAreNotFaithful(t *testing.T, w twinning) {
	w = w.with(t, "roles", roomySQL, "UPDATE tickets SET status = 'reader' WHERE id % 10 = 1", "VACUUM ANALYZE")
	const mine = "SELECT * FROM tickets WHERE status = current_user"
	got := w.try(t, mine, "--twin", "--index", byStatus)
	if got.Twin.Faithful || got.Measured {
		t.Errorf("%+v", got)
	}
	e2e.WantText(t, got.says(), "returns 0 rows, but on your database that node returns 1,000", "the role")
}

func testTwinOfAQueryThatTimesOut(t *testing.T, w twinning) {
	w = w.with(t, "endless")
	w.change(t, roomySQL)
	const endless = "SELECT count(*) FROM tickets AS a, tickets AS b, tickets AS c WHERE a.id + b.id > c.id"
	for _, c := range []struct {
		change string
		copies bool
	}{{"SELECT", true}, {"SELECT", false}, {openMore, true}} {
		w.change(t, c.change)
		if got := w.check(t, endless, "--timeout", "200ms"); !got.Twin.Faithful || (got.Twin.Copied > 0) != c.copies {
			t.Errorf("after %s: %+v: %s", c.change, got.Twin, got.says())
		}
	}
}

func testRowsLoadWhateverTheirChecksSay(t *testing.T, w twinning) {
	w = w.with(t, "checks", `
		ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO reader;
		CREATE FUNCTION fits(int) RETURNS bool LANGUAGE sql AS 'SELECT true';
		CREATE DOMAIN fitting AS int CHECK (fits(VALUE)); CREATE TYPE pair AS (a fitting, b int);
		CREATE TABLE first AS SELECT 1::fitting AS id;
		CREATE TABLE later AS SELECT 1::fitting AS id, ARRAY[2]::fitting[] AS many, (3, 4)::pair AS two;
		CREATE TABLE parted (id int CHECK (fits(id))) PARTITION BY LIST (id); CREATE TABLE part PARTITION OF parted DEFAULT;
		CREATE TABLE elder (id int, kind int); CREATE TABLE heir (CHECK (id < 5), CHECK (fits(id))) INHERITS (elder);
		INSERT INTO parted VALUES (1); INSERT INTO heir VALUES (1, NULL);
		CREATE TABLE searches AS SELECT ''::tsquery AS query, ''::int2vector AS places;
		CREATE TYPE letter AS ENUM ('a', 'b'); CREATE TABLE hashed (l letter) PARTITION BY HASH (l);
		CREATE OR REPLACE FUNCTION fits(int) RETURNS bool LANGUAGE sql AS 'SELECT false'`)
	onlyTheParent := "ALTER TABLE ONLY elder ALTER kind SET NOT NULL"
	if w.Observe(t)("SELECT (current_setting('server_version_num')::int >= 180000)::text") == "true" {
		onlyTheParent = "ALTER TABLE elder ADD NOT NULL kind NO INHERIT"
	}
	w.change(t, onlyTheParent)
	w.wantFaithful(t,
		"TABLE first",
		"SELECT * FROM later, parted, searches", // the twin has the domain already
		"SELECT * FROM elder WHERE id = 9",      // the planner rules the heir out by its check
	)
	if got := w.inTwin(t)("SELECT concat_ws(' ', later, part, heir, searches) FROM later, part, heir, searches"); got != `(1,{2},"(3,4)") (1) (1,) ("","")` {
		t.Errorf("the twin has %s", got)
	}
	kept, _ := w.kept()
	conn, err := pgx.ConnectConfig(t.Context(), w.private.Config(kept.Database))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	for _, sql := range []string{"SELECT 1::fitting", "INSERT INTO parted VALUES (2)"} {
		_, err = conn.Exec(t.Context(), sql)
		e2e.WantText(t, fmt.Sprint(err), "violates check constraint")
	}
	e2e.WantExit(t, w.Run(t, w.args("TABLE hashed", "--twin")...), e2e.ExitFailed, "the hash of an enum", "--clone")
}
