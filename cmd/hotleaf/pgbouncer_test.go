//go:build services

package main

import (
	"syscall"
	"testing"
	"time"

	"example.com/hotleaf/ui/uitest"
)

func init() { stagingTests["PgBouncer"] = testNothingLeaksThroughPgBouncer }

// sessionSQL leaves out application_name, which PgBouncer sets for each client.
const sessionSQL = `SELECT concat_ws(' ', pg_backend_pid(),
  (SELECT count(*) FROM pg_prepared_statements), (SELECT count(*) FROM pg_class WHERE relpersistence = 't'),
  (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()),
  (SELECT md5(string_agg(setting, ',' ORDER BY name)) FROM pg_settings WHERE name <> 'application_name'))`

func testNothingLeaksThroughPgBouncer(t *testing.T, s staging) {
	s = s.newDatabase(t, "pooled", gatewaySQL)
	pooled := staging{s.PgBouncer(t), s.database}
	next, direct := pooled.observe(t), s.observe(t)
	before := next(sessionSQL)
	unchanged := func(what string) {
		t.Helper()
		if after := next(sessionSQL); after != before {
			t.Fatalf("%s changed the session from %q to %q", what, before, after)
		}
	}
	const sleep = "SELECT pg_sleep($1)"
	for _, c := range []struct {
		code int
		args []string
	}{
		{0, []string{"V5"}},
		{0, []string{"-c", "SELECT 1", "--set", "work_mem=77MB", "--dsn", pooled.dsn() + "?search_path=other"}},
		{0, []string{"-c", sleep, "--param", "1=0", "--generic"}},
		{0, []string{"-c", sleep, "--generic", "--no-analyze"}},
		{exitFailed, []string{"-c", sleep, "--param", "1=600", "--generic", "--timeout", "200ms"}},
		{exitFailed, []string{"-c", sleep, "--param", "1=soon", "--generic"}},
		{0, []string{"-c", "SELECT pg_advisory_lock(1), set_config('work_mem', '77MB', false)", "--allow-volatile"}},
		{exitFailed, []string{"-c", "SELECT pg_advisory_lock(1), pg_sleep(600)", "--allow-volatile", "--timeout", "200ms"}},
	} {
		wantExit(t, uitest.Hotleaf{}.Run(t, append([]string{"run", "--dsn", pooled.dsn()}, c.args...)...), c.code)
		unchanged(c.args[min(1, len(c.args)-1)])
	}
	terminal := uitest.Hotleaf{}.Start(t, "run", "--dsn", pooled.dsn(), "-c", sleep, "--param", "1=600", "--generic")
	direct.await(t, time.Minute, sleepingSQL, "1")
	terminal.Signal(syscall.SIGTERM)
	direct.await(t, time.Second, busySQL, "0")
	terminal.Wait()
	unchanged("a cancelled generic plan")

	wantExit(t, uitest.Hotleaf{}.Run(t, "run", "--dsn", pooled.keywords("admin"), "-c", "SELECT 1"), exitFailed, "wants a password")
}
