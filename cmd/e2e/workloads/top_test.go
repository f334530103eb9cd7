package workloads

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

type printedStatement struct {
	Query string
	Calls int
	Share float64
}

type printedTop struct {
	Statements, Nested []printedStatement
	Notices            []string
}

func TestTopCountsEachMillisecondOnce(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, e2e.ShopSQL, "CREATE EXTENSION pg_stat_statements", `
		CREATE FUNCTION nap(wanted int) RETURNS void LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.1) FROM orders WHERE id = wanted; END';
		CREATE PROCEDURE chore() LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.3); END'`,
		"SELECT pg_stat_statements_reset(0, oid, 0) FROM pg_database WHERE datname = current_database()",
		"SET pg_stat_statements.track = 'all'", "SELECT nap(1)", "CALL chore()", "TABLE orders", "TABLE orders", "TABLE orders")
	h := e2e.OnDatabase(config)
	h.Output(t, "run", "-c", "SELECT pg_sleep(0.2), max(shop) FROM orders WHERE id = $1", "--param", "1=1", "--generic")
	h.Output(t, "run", "-c", "SELECT pg_sleep(0.2), min(shop) FROM orders")
	printed := h.Output(t, "top", "--format", "json")
	e2e.WantNoText(t, printed, "max(shop)", "min(shop)", "pg_catalog")
	top, sum := e2e.Decode[printedTop](t, printed), 0.0
	for _, s := range top.Statements {
		sum += s.Share
	}
	if top.Statements[0].Query != "CALL chore()" || top.Statements[1].Query != "SELECT nap($1)" || math.Abs(sum-1) > 0.1 || len(top.Nested) != 2 {
		t.Errorf("the shares add up to %g in %+v", sum, top)
	}
	if first := e2e.Decode[printedTop](t, h.Output(t, "top", "--sort", "calls", "--format", "json")).Statements[0]; first.Query != "TABLE orders" || first.Calls != 3 {
		t.Errorf("by calls, the first is %+v", first)
	}

	s := h.Start(t, "top")
	s.WaitFor("by total time", "Inside functions")
	s.Press("enter")
	s.WaitFor("has no plan")
	s.Press(">", ">")
	s.WaitFor("Statements by calls")
	s.Press("<", "<")
	s.WaitFor("by total time")
	s.Press("G", "enter")
	s.WaitFor("Explain nested statement 2")
	s.Press("enter")
	s.WaitFor("estimates only", "Seq Scan orders")
	s.Quit()
}

func TestTopsWindowHasOnlyWhatRanInIt(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, "CREATE EXTENSION pg_stat_statements", "SELECT 'earlier' AS earlier")
	session := connectTo(t, config)
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		for ctx.Err() == nil {
			_, _ = session.Exec(context.WithoutCancel(ctx), "SELECT pg_sleep(0.01) AS meanwhile")
		}
	}()
	printed := e2e.OnDatabase(config).Output(t, "top", "--window", "1")
	stop()
	<-done
	e2e.WantText(t, printed, "in the last 1s", "meanwhile")
	e2e.WantNoText(t, printed, "earlier")
}

func TestTopSaysHowToUpdateAnOldExtension(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, "CREATE EXTENSION pg_stat_statements VERSION '1.7'", "SELECT 1 AS counted")
	e2e.WantText(t, e2e.OnDatabase(config).Output(t, "top"), "counted", "version 1.7", "ALTER EXTENSION pg_stat_statements UPDATE")
}

func TestTopAsksForATypeThatItCannotWorkOut(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, "CREATE EXTENSION pg_stat_statements", "CREATE TABLE flags (bits bit(3))",
		"SELECT pg_sleep(0.3) AS slept, (SELECT count(*) FROM flags WHERE bits = ANY (ARRAY[B'101']))")
	s := e2e.OnDatabase(config).Start(t, "top")
	s.WaitFor("slept")
	s.Press("enter")
	s.WaitFor("and do not run it")
	s.Press("enter")
	s.WaitFor("What value does $2 replace?")
	s.Type("bit(3)")
	s.Press("enter")
	s.WaitFor("estimates only")
	s.Quit()
}

func connectTo(t *testing.T, config *pgx.ConnConfig) *pgx.Conn {
	t.Helper()
	conn, err := pgx.ConnectConfig(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(t.Context())) })
	return conn
}

// blockedOn starts a statement that has to wait, and returns its session's number once it does.
func blockedOn(t *testing.T, config *pgx.ConnConfig, sql string) int {
	t.Helper()
	conn, done := connectTo(t, config), make(chan struct{})
	pid := int(conn.PgConn().PID())
	go func() {
		defer close(done)
		_, _ = conn.Exec(t.Context(), sql) // it ends with the test
	}()
	t.Cleanup(func() { <-done })
	e2e.Observe(t, config).Await(t, time.Minute, fmt.Sprintf("SELECT count(*)::text FROM pg_locks WHERE pid = %d AND NOT granted", pid), "1")
	return pid
}

type printedSession struct {
	PID         int
	Query, Wait string
	BlockedBy   []int `json:"blocked_by"`
	Hidden      bool
	Cut         bool `json:"query_cut"`
}

func TestLiveShowsWhoBlocksWhom(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, e2e.ShopSQL)
	config.RuntimeParams["application_name"] = "shop"
	holder := connectTo(t, config)
	for _, sql := range []string{"BEGIN", "UPDATE orders SET shop = 0 WHERE id = 1", "SELECT 'secret'"} {
		if _, err := holder.Exec(t.Context(), sql); err != nil {
			t.Fatal(err)
		}
	}
	blocker := int(holder.PgConn().PID())
	first := blockedOn(t, config, "UPDATE orders SET shop = 1 WHERE id = 1")
	second := blockedOn(t, config, "UPDATE orders SET tags = '{"+strings.Repeat("é", 600)+"}' WHERE id = 1")
	h := e2e.OnDatabase(config)
	sessions := e2e.Decode[struct{ Sessions []printedSession }](t, h.Output(t, "top", "--live", "--format", "json")).Sessions
	if len(sessions) != 3 || sessions[0].PID != blocker || sessions[0].Wait != "" ||
		sessions[1].PID != first || !slices.Equal(sessions[1].BlockedBy, []int{blocker}) || sessions[1].Wait != "Lock: transactionid" || sessions[1].Cut ||
		sessions[2].PID != second || !slices.Equal(sessions[2].BlockedBy, []int{first}) || !sessions[2].Cut {
		t.Fatalf("%d blocks %d, which blocks %d. Got %+v", blocker, first, second, sessions)
	}
	headline := fmt.Sprintf("Session %d blocks 2 others", blocker)
	masked := h.Output(t, "top", "--live", "--redact")
	e2e.WantText(t, masked, headline, "idle in transaction", fmt.Sprint("\n└ ", first), fmt.Sprint("\n  └ ", second), "Lock on a row of orders", "cut short")
	e2e.WantNoText(t, masked, "secret", "é")

	e2e.WantText(t, h.Output(t, "top", "--live", "--format", "csv"), fmt.Sprint("\n", second, ","))

	onlooker := config.Copy()
	onlooker.User = config.Database + "_onlooker"
	pgtest.Exec(t, config, "CREATE ROLE "+onlooker.User+" LOGIN")
	t.Cleanup(func() { pgtest.Exec(t, config, "DROP ROLE "+onlooker.User) })
	e2e.WantText(t, e2e.OnDatabase(onlooker).Output(t, "top", "--live"), headline, "hidden from this role", "pg_read_all_stats", "Lock on a row of orders")

	s := h.Start(t, "top", "--live")
	s.WaitFor(headline)
	s.Press("G", "enter")
	s.WaitFor("track_activity_query_size")
	s.Press("up", "enter")
	s.WaitFor("estimates only", "Update orders")
	s.Press("esc")
	s.WaitFor(headline)
	ask := e2e.Observe(t, config)
	ask.Await(t, time.Minute, "SELECT count(*)::text FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'hotleaf'", "1")
	ask.Await(t, 0, "SELECT count(*)::text FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'", "2")
	if _, err := holder.Exec(t.Context(), "ROLLBACK"); err != nil {
		t.Fatal(err)
	}
	s.WaitFor("Nothing is running")
	s.Quit()
}

func TestTopListsAndExplainsStatements(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, e2e.ShopSQL)
	h := e2e.OnDatabase(config)
	e2e.WantText(t, h.Run(t, "top").Stderr, "CREATE EXTENSION pg_stat_statements")
	pgtest.Exec(t, config, "CREATE EXTENSION pg_stat_statements",
		"SELECT pg_sleep(0.3) FROM orders WHERE id = 5 AND now() > now() - interval '1 day'")
	e2e.WantText(t, h.Output(t, "top", "--count", "1"), "FROM orders WHERE id = $2")
	if listed := h.Output(t, "top"); strings.Contains(listed, "pg_catalog") {
		t.Errorf("hotleaf lists its own look-ups:\n%s", listed)
	}
	s := h.Start(t, "top")
	s.WaitFor("Statements by total time", "pg_sleep")
	s.Press("enter")
	s.WaitFor("and do not run it")
	s.Press("enter")
	s.WaitFor("estimates only", "Seq Scan orders")
	s.Quit()
}

func TestTopMarksAStatementThatHasBecomeSlower(t *testing.T) {
	t.Parallel()
	// Other tests can evict statements from the shared server's statistics.
	s := e2e.Staging{Cluster: pgtest.Primary(t, "shared_preload_libraries=pg_stat_statements"), Database: "postgres"}
	config := s.Config(t, s.Database)
	pgtest.Exec(t, config, "CREATE EXTENSION pg_stat_statements", "CREATE TABLE sale AS SELECT g AS shop, repeat('x', 200) AS pad FROM generate_series(1, 5000) AS g",
		"CREATE INDEX sale_by_shop ON sale (shop)", "ANALYZE sale")
	calls := slices.Repeat([]string{"SELECT pad FROM sale WHERE shop = 7"}, 5)
	h := uitest.Hotleaf{Home: uitest.NewHome(t)}
	pgtest.Exec(t, config, calls...)
	e2e.WantNoText(t, h.Output(t, "top", "--dsn", s.DSN()), "slower")
	pgtest.Exec(t, config, append([]string{"DROP INDEX sale_by_shop"}, calls...)...)
	e2e.WantText(t, h.Output(t, "top", "--dsn", s.DSN()), "1 statement has become slower: a call took")
	e2e.WantText(t, h.Output(t, "top", "--dsn", s.DSN(), "--format", "json"), `"before_mean_blocks": 3`)
	e2e.WantNoText(t, e2e.FileText(t, filepath.Join(h.Home, "statements", "*")), "sale")
}
