package study

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui/uitest"
)

func TestReplayCountsWhatEachCursorModelCosts(t *testing.T) {
	t.Parallel()
	if r := jsonOf[e2e.ReplayResult](t, "replay V3b-merged --workers 1"+busyTopic); r.Lost != 0 || r.Expected != 11_402 {
		t.Errorf("V3b-merged: %+v", r)
	}
	if r := jsonOf[e2e.ReplayResult](t, "replay V3b-prod --workers 1"+busyTopic); r.Lost != 10_060 || r.Expected != 11_402 || len(r.Examples) == 0 {
		t.Errorf("V3b-prod: %+v", r)
	}
	whole := jsonOf[e2e.ReplayResult](t, "replay V0 --workers 1 --indexes final --limit 4000"+busyTopic)
	for _, workers := range []int{1, 3, 8} {
		r := jsonOf[e2e.ReplayResult](t, fmt.Sprint("replay V3b --indexes final --workers ", workers, busyTopic))
		if r.Lost+r.Redundant > 0 || r.Delivered != 11_402 || r.Workers != workers || r.Digest != whole.Digest || whole.Lost > 0 {
			t.Errorf("V3b with %d workers: %+v; V0: %+v", workers, r, whole)
		}
	}
	for variant, redundant := range map[string]int{"V0": 113, "V3b": 0} {
		if r := jsonOf[e2e.ReplayResult](t, "replay --workers 1 --cursor mixed --topics 200 --indexes final "+variant); r.Redundant != redundant || r.Delivered != 221 {
			t.Errorf("%s with mixed cursors: %+v", variant, r)
		}
	}
}

func replayOf(t *testing.T, h uitest.Hotleaf, args ...string) e2e.ReplayResult {
	t.Helper()
	return e2e.Decode[e2e.ReplayResult](t, h.Output(t, append([]string{"replay", "--cursor", "0", "--format", "json"}, args...)...))
}

// slowVariant returns V3b with a pause on each page, so that a test can act in mid-replay.
func slowVariant(t *testing.T) string {
	q, err := study.Variant("V3b")
	if err != nil {
		t.Fatal(err)
	}
	source := study.WithBlobTable(q, "gateway_envelopes_blob").Source
	return e2e.WriteFile(t, "slow.sql", strings.Replace(source, "ORDER BY page.", "WHERE (SELECT pg_sleep(0.05)) IS NOT NULL ORDER BY page.", 1))
}

func TestReplaySurvivesAKillAndADroppedConnection(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, e2e.LaterXmtpd)
	h := e2e.OnDatabase(config)
	h.Home = uitest.NewHome(t)
	whole := replayOf(t, h, "V3b")
	args := []string{slowVariant(t), "--workers", "3", "--limit", "40", "--max-pages", "0"}

	s := h.Start(t, append([]string{"replay", "--cursor", "0", "--format", "text"}, args...)...)
	checkpointed := func() bool {
		files, _ := filepath.Glob(filepath.Join(h.Home, "replay", "*", "worker-3.json"))
		return len(files) > 0
	}
	s.WaitUntil("a checkpoint", func(string) bool { return checkpointed() })
	pgtest.Exec(t, config, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()",
		"INSERT INTO gateway_envelopes_meta VALUES ('2027-01-01', 7, 9900000, int4send(1)); INSERT INTO gateway_envelopes_blob VALUES (7, 9900000, '')")
	s.WaitUntil("pages after the drop", func(string) bool { return strings.Contains(s.Raw(), ", 25 pages") })
	s.Signal(syscall.SIGKILL)

	e2e.WantText(t, h.Run(t, append([]string{"replay", "--resume", "--cursor", "5"}, args...)...).Stderr, "different settings", `--cursor was "0" and is now "5"`)
	r := replayOf(t, h, append(args, "--resume")...)
	if r.Delivered != 2400 || r.Lost+r.Redundant > 0 || r.Digest != whole.Digest || r.Retries == 0 || !r.Complete {
		t.Errorf("resumed: %+v; unbroken: %+v", r, whole)
	}
}

func TestACheckpointHoldsNoTopicFromTheUsersRows(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, e2e.LaterXmtpd)
	h := e2e.OnDatabase(config)
	h.Home = uitest.NewHome(t)
	replayOf(t, h, "V3b", "--limit", "40", "--max-pages", "2")
	e2e.WantText(t, e2e.FileText(t, h.Home+"/replay/*/replay.json"), `"topics":null`, `"digests":["`)
	pgtest.Exec(t, config, "UPDATE gateway_envelopes_meta SET topic = 'other'")
	e2e.WantExit(t, h.Run(t, "replay", "V3b", "--cursor", "0", "--limit", "40", "--resume"), e2e.ExitFailed, "have been deleted")
}

func TestReplayStopsAndSaysWhy(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, e2e.LaterXmtpd)
	h := e2e.OnDatabase(config)
	if r := replayOf(t, h, "V3b", "--limit", "2", "--topics", "9"); r.Pages != 100 || r.Complete || r.Workers != 1 || r.Delivered != 200 || r.Lost > 0 {
		t.Errorf("by default on the user's database: %+v", r)
	}
	stuck := e2e.WriteFile(t, "stuck.sql", "SELECT * FROM gateway_envelopes_meta WHERE @cursor_seq_ids::bigint[] IS NOT NULL ORDER BY 2, 3 LIMIT 5")
	if r := replayOf(t, h, stuck); !r.Stalled || r.Pages != 2 || r.Lost != 2395 {
		t.Errorf("a variant that ignores its cursor: %+v", r)
	}
	pgtest.Exec(t, config, "UPDATE gateway_envelopes_meta SET gateway_time = gateway_time - interval '1 year' WHERE originator_sequence_id > 9000300")
	if r := replayOf(t, h, "V3b", "--workers", "4"); r.Workers != 1 || r.Delivered != 2400 || !strings.Contains(r.Notices[0], "does not increase") {
		t.Errorf("with time out of order: %+v", r)
	}
}

func TestReplayScreenShowsEachWorker(t *testing.T) {
	t.Parallel()
	s := e2e.OnDatabase(pgtest.Empty(t, e2e.LaterXmtpd)).Start(t, "replay", slowVariant(t), "--workers", "3", "--limit", "80", "--cursor", "0")
	s.WaitFor("worker 1", "worker 3")
	s.WaitFor("All 2,400 expected rows arrived")
	s.Quit()
}

// BenchmarkReplay sets 8 workers against one, and the peak memory at 1M rows against that at 200K.
func BenchmarkReplay(b *testing.B) {
	h := e2e.Shared(b)
	replay := func(rows, workers string) uitest.Cost {
		return h.Measure(b, "replay", "V3b", "--dataset", "study", "--rows", rows, "--indexes", "final", "--limit", "5000", "--workers", workers)
	}
	replay("200K", "8")
	replay("1M", "8") // seeds, and warms the cache
	var one, eight time.Duration
	var small, large float64
	for b.Loop() {
		one += replay("1M", "1").Time
		cost := replay("1M", "8")
		eight, large, small = eight+cost.Time, max(large, cost.PeakMiB), max(small, replay("200K", "8").PeakMiB)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(one.Seconds()/float64(b.N), "s-1-worker")
	b.ReportMetric(float64(eight)/float64(one), "8-workers/1")
	b.ReportMetric(large, "peak-MiB")
	b.ReportMetric(large/small, "x-memory-at-200K")
}
