package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/server"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui/uitest"
)

// BenchmarkFirstFrame starts on an empty home, on a terminal that answers no query. Target: 0.2 s.
func BenchmarkFirstFrame(b *testing.B) {
	var total time.Duration
	for b.Loop() {
		s := uitest.Hotleaf{Mute: true}.Start(b)
		s.WaitFor("hotleaf", "q quit")
		total += time.Since(s.Started)
		s.Quit()
	}
	e2e.ReportSeconds(b, map[string]time.Duration{"first-frame-s": total})
}

// BenchmarkFirstSeed sets seeding an empty home against initdb and a restore of the same data.
func BenchmarkFirstSeed(b *testing.B) {
	dump := uitest.Hotleaf{}.Output(b, "db", "psql", "--", "-Xqc", `\! pg_dump --no-owner`)
	e2e.WantText(b, dump, e2e.HotLeaf)
	var ours, theirs time.Duration
	for b.Loop() {
		theirs += byHand(b, dump+"VACUUM ANALYZE;")
		ours += uitest.Hotleaf{}.Measure(b, "db", "seed").Time
	}
	e2e.ReportSeconds(b, map[string]time.Duration{"hotleaf-s": ours, "by-hand-s": theirs})
	b.ReportMetric(ours.Seconds()/theirs.Seconds(), "x-by-hand")
}

// BenchmarkLaterStart sets a seeded home, whose server is stopped, against psql's timing
// of the same queries on the same data. Target: 0.5 s added.
func BenchmarkLaterStart(b *testing.B) {
	run := defaultRun(b)
	h := uitest.Hotleaf{Home: uitest.NewHome(b)}
	h.Output(b, "db", "seed")
	psql := h
	for name, value := range run.Settings {
		psql.Stdin += fmt.Sprintf("SELECT set_config('%s', $v$%s$v$, false);\n", name, value)
	}
	psql.Stdin += "\\timing on\n" + explainScript(run)
	timing := regexp.MustCompile(`(?m)^Time: ([\d.]+) ms`)
	var ours, own time.Duration
	for b.Loop() {
		for _, match := range timing.FindAllStringSubmatch(psql.Output(b, "db", "psql", "--", "-XAt", "-v", "ON_ERROR_STOP=1"), -1) {
			ms, _ := strconv.ParseFloat(match[1], 64)
			own += time.Duration(ms * float64(time.Millisecond))
		}
		ours += timeToPlan(b, h)
	}
	e2e.ReportSeconds(b, map[string]time.Duration{"hotleaf-s": ours, "queries-s": own, "added-s": ours - own})
	b.ReportMetric(ours.Seconds()/own.Seconds(), "x-queries")
}

func timeToPlan(b *testing.B, h uitest.Hotleaf) time.Duration {
	s := h.Start(b)
	defer s.Quit()
	s.WaitFor(e2e.HotVerdict)
	return time.Since(s.Started)
}

// defaultRun finds the values and settings that hotleaf uses when it is given no flags.
func defaultRun(b *testing.B) *engine.Run {
	b.Setenv("HOTLEAF_HOME", e2e.Shared(b).Home)
	a := &app{}
	defer a.close()
	r, err := a.request(a.command())
	if err == nil {
		r.Query, err = study.Variant("V3b")
	}
	if err != nil {
		b.Fatal(err)
	}
	run, err := a.lab.Engine.Run(b.Context(), r, func(engine.Progress) {})
	if err != nil {
		b.Fatal(err)
	}
	return run
}

// explainScript repeats a run's EXPLAINs for psql. As in hotleaf, the warm-ups are not timed by node.
func explainScript(run *engine.Run) string {
	sql := regexp.MustCompile(`@\w+`).ReplaceAllStringFunc(run.SQL, func(name string) string { return "$v$" + run.Params[name[1:]] + "$v$" })
	return strings.Repeat("EXPLAIN (ANALYZE, BUFFERS, TIMING off, FORMAT JSON)\n"+sql+";\n", run.Request.Warmups) +
		"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON)\n" + sql + ";\n"
}

// byHand times initdb, a start and a script, with PostgreSQL's own programs.
func byHand(b *testing.B, script string) time.Duration {
	// A folder of links to the server may lack psql and pg_ctl.
	postgres, err := filepath.EvalSymlinks(filepath.Join(uitest.Programs(b), "postgres"))
	if err != nil {
		b.Fatal(err)
	}
	bin, dir := filepath.Dir(postgres), uitest.NewHome(b)
	data := filepath.Join(dir, "data")
	if err := server.Own(dir); err != nil {
		b.Fatal(err)
	}
	do := func(cmd *exec.Cmd) {
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%s: %v\n%s", cmd, err, out)
		}
	}
	psql := server.Command(bin, "psql", "-XAtq", "-v", "ON_ERROR_STOP=1", "-h", dir, "-U", "postgres", "-f", "-")
	psql.Stdin = strings.NewReader(script)
	began := time.Now()
	do(server.Command(bin, "initdb", "-U", "postgres", "-D", data))
	do(server.Command(bin, "pg_ctl", "start", "-D", data, "-l", filepath.Join(dir, "log"), "-o", "-c listen_addresses= -k '"+dir+"'"))
	defer do(server.Command(bin, "pg_ctl", "stop", "-D", data, "-m", "immediate"))
	do(psql)
	return time.Since(began)
}
