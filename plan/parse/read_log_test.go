package parse_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/fixtures/server"
	"example.com/hotleaf/plan/parse"
)

// realLogs runs a script on a server of its own, and returns its log in each form by extension.
func realLogs(t *testing.T, script string) map[string]string {
	bin, err := server.Programs(t.Context(), pgtest.Home(t))
	if err != nil {
		t.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "hotleaf-log") // t.TempDir is closed to the server's user
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	if err := server.Own(dir); err != nil {
		t.Fatal(err)
	}
	run := func(input, program string, args ...string) {
		cmd := server.Command(bin, program, args...)
		if program == "psql" { // it need not be beside the server
			cmd.Path = pgtest.Server(t).Psql("postgres", "").Path
		}
		cmd.Stdin = strings.NewReader(input)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", program, err, out)
		}
	}
	data, forms := filepath.Join(dir, "data"), "stderr,csvlog,jsonlog"
	if pgtest.Server(t).Version() < "15" {
		forms = "stderr,csvlog"
	}
	run("", "initdb", "-N", "-A", "trust", "-U", "postgres", "-E", "UTF8", data)
	run("", "pg_ctl", "start", "-w", "-D", data, "-l", filepath.Join(dir, "start"), "-o", "-h '' -k "+dir+
		" -c fsync=off -c logging_collector=on -c log_filename=server.log -c log_line_prefix='<%u@%d %m %p> ' -c log_destination="+forms)
	func() {
		defer run("", "pg_ctl", "stop", "-w", "-D", data)
		run(script, "psql", "-X", "-v", "ON_ERROR_STOP=1", "-h", dir, "-U", "postgres", "-d", "client_encoding=UTF8")
	}()
	logs := map[string]string{}
	paths, _ := filepath.Glob(filepath.Join(data, "log", "server.*"))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		logs[filepath.Ext(path)] = string(text)
	}
	if len(logs) != strings.Count(forms, ",")+1 {
		t.Fatalf("the server wrote %v", paths)
	}
	return logs
}

func TestReadRealLogs(t *testing.T) {
	script := "SET log_statement = 'all';\nSELECT '" + strings.Repeat("x", 200_000) + "\nLOG:  duration: 1.0 ms  plan:\n';\n" +
		"LOAD 'auto_explain'; SET auto_explain.log_analyze = on; SET auto_explain.log_verbose = on;\n" +
		"SET auto_explain.log_timing = off; SET auto_explain.log_min_duration = 0;\n"
	var want []string
	for _, format := range explainFormats {
		script += "SET auto_explain.log_format = " + format + ";\n" + framedQuery + ";\n"
		want = append(want, treeOf(mustRead(t, psqlPrints(t, "\\a\n\\t on\n"+explainIn(format))[0])[0]))
	}
	for form, log := range realLogs(t, script) {
		t.Run(form, func(t *testing.T) {
			for _, text := range []string{log, gzipped(log), strings.ReplaceAll(log, "\n", "\r\n")} {
				plans := mustRead(t, text)
				if len(plans) != len(want) {
					t.Fatalf("%d plans, with the warnings %v", len(plans), plans[0].Warnings)
				}
				for i, p := range plans {
					if got := treeOf(p); got != want[i] {
						t.Errorf("got\n%s\nwant\n%s", got, want[i])
					}
					if !p.Fields.Number("Duration").Known || !strings.HasSuffix(p.Fields.Text("Logged At"), " UTC") ||
						strings.TrimSuffix(p.Fields.Text("Query Text"), ";") != framedQuery {
						t.Errorf("%s: the fields are %v", explainFormats[i], p.Fields)
					}
				}
			}

			// The JSON entry breaks off, and the whole log follows.
			cut := log[:strings.Index(log, "Startup Cost")]
			plans := mustRead(t, cut+"\n"+log)
			if warnings := fmt.Sprint(plans[0].Warnings); len(plans) != 1+len(want) || !strings.Contains(warnings, "skipped: line ") {
				t.Errorf("%d plans beside a damaged one, with the warnings %s", len(plans), warnings)
			}
			_, err := parse.Read(strings.NewReader(log[:strings.Index(log, "auto_explain")]), nil)
			if err == nil || !strings.Contains(err.Error(), "contains no plans") {
				t.Errorf("without plans: %v", err)
			}
		})
	}
}

const (
	logNoise = "2026-01-02 03:04:05.678 UTC [7] LOG:  duration: 0.120 ms  statement: SELECT 1\n"
	logEntry = "\n2026-01-02 03:04:06.000 UTC [7] LOG:  duration: 1.500 ms  plan:\n\tQuery Text: SELECT 1\n" +
		"\tResult  (cost=0.00..0.01 rows=1 width=4)\n"
)

// heapWatcher notes the largest heap that it sees between reads.
type heapWatcher struct {
	in    io.Reader
	reads int
	peak  uint64
}

func (w *heapWatcher) Read(p []byte) (int, error) {
	if w.reads++; w.reads%64 == 0 {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		w.peak = max(w.peak, stats.HeapAlloc)
	}
	return w.in.Read(p)
}

// peakHeapOnLog reads a log with two plans. Half of the rest is short lines, and half one line.
func peakHeapOnLog(tb testing.TB, size int64) float64 {
	log := &heapWatcher{in: io.MultiReader(
		io.LimitReader(&repeating{text: strings.Repeat(logNoise, 1000)}, size/2), strings.NewReader(logEntry),
		io.LimitReader(&repeating{text: strings.Repeat("x", 1<<16)}, size/2), strings.NewReader(logEntry))}
	runtime.GC()
	if plans, err := parse.Read(log, nil); len(plans) != 2 {
		tb.Fatalf("%d plans: %v", len(plans), err)
	}
	return float64(log.peak) / (1 << 20)
}

func TestReadLogLargerThanAPlanMayBe(t *testing.T) { peakHeapOnLog(t, 300<<20) }

func BenchmarkReadLog(b *testing.B) {
	for b.Loop() {
		small, large := peakHeapOnLog(b, 100e6), peakHeapOnLog(b, 1e9)
		b.ReportMetric(small, "MiB-heap-100MB")
		b.ReportMetric(large, "MiB-heap-1GB")
		b.ReportMetric(large/small, "x-heap")
	}
}
