package study

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/fixtures/scratch"
)

// The tests here are not parallel, because PostgreSQL copies only a dataset that no other test keeps busy.

func TestTryCoversTheListPage(t *testing.T) {
	for range 2 { // the dataset is unchanged, so the cure is still wanted
		got := e2e.TryOf(t, e2e.Shared(t), "--dataset", "issues", "-c",
			"SELECT number, title, updated_at FROM issues WHERE repo_id = 1 AND state = 'open' ORDER BY updated_at DESC LIMIT 50")
		e2e.WantText(t, got.SQL, "INCLUDE (number, title)")
		if !got.Measured || got.Before.Buffers() < 5*got.After.Buffers() || !got.Indexes[0].Used || got.Indexes[0].Bytes == 0 {
			t.Errorf("want a measured gain of 5x from the index: %+v", got)
		}
		if got.Inserts.With < got.Inserts.Without+50 {
			t.Errorf("an index entry must cost WAL: %+v", got.Inserts)
		}
	}
}

func TestTryFindsTheStudysIndex(t *testing.T) {
	// With a tenth of the rows, a probe must want a tenth as many for its LIMIT to matter.
	got := e2e.TryOf(t, e2e.Shared(t), "V3b", "--dataset", "study", "--rows", "100K", "--rows-per-entry", "5", "--finding", "1")
	e2e.WantText(t, got.Cures[0].SQL, "(topic, originator_node_id, originator_sequence_id) INCLUDE (gateway_time)")
	if !got.Measured || !got.Indexes[0].Used || got.After.Buffers() >= got.Before.Buffers() {
		t.Errorf("no gain: %q", got.Verdict)
	}
}

func TestTryCreditsOnlyTheCure(t *testing.T) {
	const leaf = "o11_s109M"
	for _, dataset := range []string{"hotspot", "pruned"} {
		args := []string{"V3b", "--dataset", dataset, "--topics", "200", "--no-timing"}
		if got := e2e.TryOf(t, e2e.Shared(t), append(args, "--finding", "1")...); !got.Before.Hot(leaf) || got.After.Hot(leaf) {
			t.Errorf("%s: %s did not cool the leaf: %q", dataset, got.SQL, got.Verdict)
		}
		got := e2e.TryOf(t, e2e.Shared(t), append(args, "--index", "CREATE INDEX CONCURRENTLY ON gateway_envelopes_meta (payer_id);")...)
		if !got.After.Hot(leaf) || got.Indexes[0].Used || got.Inserts.With <= got.Inserts.Without {
			t.Errorf("%s: a useless index must only cost: %q, %+v", dataset, got.Verdict, got.Inserts)
		}
	}
}

func TestTrySaysWhatIsWrong(t *testing.T) {
	try := func(code int, says string, args ...string) {
		t.Helper()
		e2e.WantExit(t, e2e.Shared(t).Run(t, append([]string{"try", "--dataset", "issues", "-c", "SELECT 1"}, args...)...), code, says)
	}
	try(0, "no wasted work was found in SQL")
	try(e2e.ExitFailed, "there is no finding 2", "--finding", "2")
	try(e2e.ExitUsage, "no index sets", "--indexes", "final")
	try(e2e.ExitUsage, "nothing else", "--index", "CREATE INDEX ON issues (title); DROP TABLE issues")
	try(e2e.ExitFailed, "no table absent", "--index", "CREATE INDEX ON absent (title)")
	try(e2e.ExitFailed, "side effects", "--index", "CREATE INDEX ON issues ((lo_create(0)))")
	try(e2e.ExitFailed, `"absent" does not exist`, "--index", "CREATE INDEX ON issues (absent)")
}

func TestTryInTheExplorerBesideAnIdleOne(t *testing.T) {
	idle := e2e.Shared(t).Start(t, "--dataset", "issues")
	idle.WaitFor("list-page", "Index Scan")
	s := e2e.Shared(t).Start(t, "try", "--dataset", "issues", "list-page")
	s.WaitFor("Buffers fell", "bytes of WAL")
	s.Press("enter")
	s.WaitFor("list-page · after", "Index Only Scan")
	s.Quit()
	idle.Press("t")
	idle.WaitFor("Buffers fell")
	idle.Quit()
}

func TestOnlyAbandonedCopiesAreRemoved(t *testing.T) {
	live, err := scratch.New(t.Context(), pgtest.Server(t), pgtest.Prepare(t, fixtures.Spec{Dataset: "issues"}).Database, nil, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	ask := e2e.Observe(t, pgtest.Server(t).Config("postgres"))
	exists := func(name string) string {
		return ask("SELECT count(*)::text FROM pg_database WHERE datname = '" + name + "'")
	}

	const sleeper = " FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND query LIKE '%to_be_killed%'"
	s := e2e.Shared(t).Start(t, "try", "--dataset", "issues", "-c", "SELECT pg_sleep(20) AS to_be_killed", "--index", "CREATE INDEX ON issues (title)")
	ask.Await(t, time.Minute, "SELECT count(*)::text"+sleeper, "1")
	left := ask("SELECT datname::text" + sleeper)
	s.Signal(syscall.SIGKILL)
	ask.Await(t, 10*time.Second, "SELECT count(*)::text FROM pg_locks WHERE locktype = 'advisory' AND objid = hashtext('"+left+"')::oid", "0")

	e2e.Shared(t).Output(t, "run", "--dataset", "issues", "list-page")
	if !strings.Contains(left, "scratch") || exists(left) != "0" || exists(live.Config.Database) != "1" {
		t.Errorf("want %s gone and %s kept", left, live.Config.Database)
	}
	if err := live.Close(); err != nil || exists(live.Config.Database) != "0" {
		t.Errorf("Close left its copy: %v", err)
	}
}

const noIndexes = "SELECT count(*)::text FROM pg_index WHERE indrelid = 'orders'::regclass"

func wantOnlyTheScript(t *testing.T, config *pgx.ConnConfig) {
	t.Helper()
	got := e2e.TryOf(t, e2e.OnDatabase(config), "-c", e2e.OneOrder)
	e2e.WantText(t, got.Script, "CREATE INDEX CONCURRENTLY", "(customer)")
	if got.Measured || got.After != nil || e2e.Observe(t, config)(noIndexes) != "0" {
		t.Errorf("want only a script: %+v", got)
	}
}

func TestTryPrintsTheScriptOnYourDatabase(t *testing.T) {
	wantOnlyTheScript(t, pgtest.Empty(t, e2e.UnindexedSQL))
}
