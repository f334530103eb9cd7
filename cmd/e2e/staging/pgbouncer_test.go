//go:build services

package staging

import (
	"syscall"
	"testing"
	"time"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/uitest"
)

func init() { stagingTests["PgBouncer"] = testNothingLeaksThroughPgBouncer }

func testNothingLeaksThroughPgBouncer(t *testing.T, s e2e.Staging) {
	s = s.NewDatabase(t, "pooled", gatewaySQL)
	pooled := e2e.Staging{Cluster: s.PgBouncer(t), Database: s.Database}
	next, direct := pooled.Observe(t), s.Observe(t)
	before := next(e2e.SessionSQL)
	unchanged := func(what string) {
		t.Helper()
		if after := next(e2e.SessionSQL); after != before {
			t.Fatalf("%s changed the session from %q to %q", what, before, after)
		}
	}
	const sleep = "SELECT pg_sleep($1)"
	for _, c := range []struct {
		code int
		args []string
	}{
		{0, []string{"V5"}},
		{0, []string{"-c", "SELECT 1", "--set", "work_mem=77MB", "--dsn", pooled.DSN() + "?search_path=other"}},
		{0, []string{"-c", sleep, "--param", "1=0", "--generic"}},
		{0, []string{"-c", sleep, "--generic", "--no-analyze"}},
		{e2e.ExitFailed, []string{"-c", sleep, "--param", "1=600", "--generic", "--timeout", "200ms"}},
		{e2e.ExitFailed, []string{"-c", sleep, "--param", "1=soon", "--generic"}},
		{0, []string{"-c", "SELECT pg_advisory_lock(1), set_config('work_mem', '77MB', false)", "--allow-volatile"}},
		{e2e.ExitFailed, []string{"-c", "SELECT pg_advisory_lock(1), pg_sleep(600)", "--allow-volatile", "--timeout", "200ms"}},
	} {
		e2e.WantExit(t, uitest.Hotleaf{}.Run(t, append([]string{"run", "--dsn", pooled.DSN()}, c.args...)...), c.code)
		unchanged(c.args[min(1, len(c.args)-1)])
	}
	terminal := uitest.Hotleaf{}.Start(t, "run", "--dsn", pooled.DSN(), "-c", sleep, "--param", "1=600", "--generic")
	direct.Await(t, time.Minute, sleepingSQL, "1")
	terminal.Signal(syscall.SIGTERM)
	direct.Await(t, time.Second, e2e.BusySQL, "0")
	terminal.Wait()
	unchanged("a cancelled generic plan")

	e2e.WantExit(t, uitest.Hotleaf{}.Run(t, "run", "--dsn", keywordDSN(pooled, "admin"), "-c", "SELECT 1"), e2e.ExitFailed, "wants a password")
}
