package main

import (
	"context"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

type triedPlan struct {
	Partitions []printedLeaf
	Nodes      []struct {
		SharedBlocks float64 `json:"shared_blocks"`
	}
}

func (p *triedPlan) buffers() float64 { return p.Nodes[0].SharedBlocks }

func (p *triedPlan) hot(label string) bool {
	return slices.ContainsFunc(p.Partitions, func(leaf printedLeaf) bool { return leaf.Hot && leaf.Label == label })
}

type triedCure struct {
	Kind, SQL, Query, Script, Result, Reason string
	Measured                                 bool
	Before                                   float64 `json:"before_blocks"`
	After                                    float64 `json:"after_blocks"`
	SameRows                                 *bool   `json:"same_rows"`
	Bytes                                    float64
	Values                                   []struct {
		Value string
		Worse bool
	}
}

type tried struct {
	SQL, Script   string
	Query         string
	Complete      bool
	Cures         []triedCure
	Notices       []string
	Measured      bool
	Verdict       []string
	Before, After *triedPlan
	Indexes       []struct {
		Bytes float64
		Used  bool
	}
	Inserts struct {
		Without float64 `json:"wal_bytes_per_row_without"`
		With    float64 `json:"wal_bytes_per_row_with"`
	}
}

func tryOf(t *testing.T, h uitest.Hotleaf, args ...string) tried {
	t.Helper()
	return decode[tried](t, h.Output(t, append([]string{"try", "--format", "json", "--warmups", "1"}, args...)...))
}

func askServer(t *testing.T, config *pgx.ConnConfig) observer {
	t.Helper()
	conn, err := pgx.ConnectConfig(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(t.Context())) })
	return func(sql string) (answer string) {
		t.Helper()
		if err := conn.QueryRow(t.Context(), sql).Scan(&answer); err != nil {
			t.Fatalf("%s: %v", sql, err)
		}
		return answer
	}
}

func TestTryCoversTheListPage(t *testing.T) {
	for range 2 { // the dataset is unchanged, so the cure is still wanted
		got := tryOf(t, shared(t), "--dataset", "issues", "-c",
			"SELECT number, title, updated_at FROM issues WHERE repo_id = 1 AND state = 'open' ORDER BY updated_at DESC LIMIT 50")
		wantText(t, got.SQL, "INCLUDE (number, title)")
		if !got.Measured || got.Before.buffers() < 5*got.After.buffers() || !got.Indexes[0].Used || got.Indexes[0].Bytes == 0 {
			t.Errorf("want a measured gain of 5x from the index: %+v", got)
		}
		if got.Inserts.With < got.Inserts.Without+50 {
			t.Errorf("an index entry must cost WAL: %+v", got.Inserts)
		}
	}
}

func TestTryFindsTheStudysIndex(t *testing.T) {
	// With a tenth of the rows, a probe must want a tenth as many for its LIMIT to matter.
	got := tryOf(t, shared(t), "V3b", "--dataset", "study", "--rows", "100K", "--rows-per-entry", "5", "--finding", "1")
	wantText(t, got.Cures[0].SQL, "(topic, originator_node_id, originator_sequence_id) INCLUDE (gateway_time)")
	if !got.Measured || !got.Indexes[0].Used || got.After.buffers() >= got.Before.buffers() {
		t.Errorf("no gain: %q", got.Verdict)
	}
}

func TestTryCreditsOnlyTheCure(t *testing.T) {
	const leaf = "o11_s109M"
	for _, dataset := range []string{"hotspot", "pruned"} {
		args := []string{"V3b", "--dataset", dataset, "--topics", "200", "--no-timing"}
		if got := tryOf(t, shared(t), args...); !got.Before.hot(leaf) || got.After.hot(leaf) {
			t.Errorf("%s: %s did not cool the leaf: %q", dataset, got.SQL, got.Verdict)
		}
		got := tryOf(t, shared(t), append(args, "--index", "CREATE INDEX CONCURRENTLY ON gateway_envelopes_meta (payer_id);")...)
		if !got.After.hot(leaf) || got.Indexes[0].Used || got.Inserts.With <= got.Inserts.Without {
			t.Errorf("%s: a useless index must only cost: %q, %+v", dataset, got.Verdict, got.Inserts)
		}
	}
}

func TestTrySaysWhatIsWrong(t *testing.T) {
	try := func(code int, says string, args ...string) {
		t.Helper()
		wantExit(t, shared(t).Run(t, append([]string{"try", "--dataset", "issues", "-c", "SELECT 1"}, args...)...), code, says)
	}
	try(0, "no waste was found in SQL")
	try(exitFailed, "there is no finding 2", "--finding", "2")
	try(exitUsage, "no index sets", "--indexes", "final")
	try(exitUsage, "nothing else", "--index", "CREATE INDEX ON issues (title); DROP TABLE issues")
	try(exitFailed, "no table absent", "--index", "CREATE INDEX ON absent (title)")
	try(exitFailed, "side effects", "--index", "CREATE INDEX ON issues ((lo_create(0)))")
	try(exitFailed, `"absent" does not exist`, "--index", "CREATE INDEX ON issues (absent)")
}

func TestTryInTheExplorerBesideAnIdleOne(t *testing.T) {
	idle := shared(t).Start(t, "--dataset", "issues")
	idle.WaitFor("list-page", "Index Scan")
	s := shared(t).Start(t, "try", "--dataset", "issues", "list-page")
	s.WaitFor("Buffers fell", "bytes of WAL")
	s.Press("enter")
	s.WaitFor("list-page · after", "Index Only Scan")
	s.Quit()
	idle.Press("t")
	idle.WaitFor("Buffers fell")
	idle.Quit()
}

func TestOnlyAbandonedCopiesAreRemoved(t *testing.T) {
	live, err := fixtures.New(pgtest.Server(t)).Copy(t.Context(), pgtest.Prepare(t, fixtures.Spec{Dataset: "issues"}), nil)
	if err != nil {
		t.Fatal(err)
	}
	ask := askServer(t, pgtest.Server(t).Config("postgres"))
	exists := func(name string) string {
		return ask("SELECT count(*)::text FROM pg_database WHERE datname = '" + name + "'")
	}

	const sleeper = " FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND query LIKE '%to_be_killed%'"
	s := shared(t).Start(t, "try", "--dataset", "issues", "-c", "SELECT pg_sleep(20) AS to_be_killed", "--index", "CREATE INDEX ON issues (title)")
	ask.await(t, time.Minute, "SELECT count(*)::text"+sleeper, "1")
	left := ask("SELECT datname::text" + sleeper)
	s.Signal(syscall.SIGKILL)
	ask.await(t, 10*time.Second, "SELECT count(*)::text FROM pg_locks WHERE locktype = 'advisory' AND objid = hashtext('"+left+"')::oid", "0")

	shared(t).Output(t, "run", "--dataset", "issues", "list-page")
	if !strings.Contains(left, "scratch") || exists(left) != "0" || exists(live.Database) != "1" {
		t.Errorf("want %s gone and %s kept", left, live.Database)
	}
	if err := live.Close(); err != nil || exists(live.Database) != "0" {
		t.Errorf("Close left its copy: %v", err)
	}
}

const (
	unindexedSQL = `CREATE TABLE orders WITH (autovacuum_enabled = off) AS SELECT n AS id, n % 5000 AS customer, repeat('x', 100) AS note FROM generate_series(1, 30000) AS n; ANALYZE orders`
	oneOrder     = "SELECT * FROM orders WHERE customer = 7"
	noIndexes    = "SELECT count(*)::text FROM pg_index WHERE indrelid = 'orders'::regclass"
)

func wantOnlyTheScript(t *testing.T, config *pgx.ConnConfig) {
	t.Helper()
	got := tryOf(t, onDatabase(config), "-c", oneOrder)
	wantText(t, got.Script, "CREATE INDEX CONCURRENTLY", "(customer)")
	if got.Measured || got.After != nil || askServer(t, config)(noIndexes) != "0" {
		t.Errorf("want only a script: %+v", got)
	}
}

func TestTryPrintsTheScriptOnYourDatabase(t *testing.T) {
	wantOnlyTheScript(t, pgtest.Empty(t, unindexedSQL))
}
