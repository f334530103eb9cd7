package archive_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"weak"

	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/origin"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sampleRun(t *testing.T) *engine.Run {
	run := engine.FromPlan("", plantest.Recorded(t, "pg18-hotspot-v3b.json"))
	// Names that look like the parts of a heading.
	run.Origin = origin.Origin{Name: "a · from b", Version: 18, Standby: true}
	run.Where, run.Title, run.SQL = run.Origin.String(), "c · d.sql", "SELECT 1"
	return run
}

func TestAnOriginSurvivesBeingSavedAgainAndAgain(t *testing.T) {
	a, run := archive.New(t.TempDir(), false), sampleRun(t)
	path := filepath.Join(t.TempDir(), "run.json")
	for range 2 {
		check(t, a.Save(path, run))
		file, err := os.Open(path)
		check(t, err)
		log, err := a.Scan(t.Context(), "run.json", file, engine.Silent)
		check(t, err)
		check(t, file.Close())
		run = log.Run(0)
		if run.Where != "a · from b · PostgreSQL 18 · standby · from run.json" || run.Origin.Short() != "a · from b · standby · from run.json" {
			t.Errorf("%q, %+v", run.Where, run.Origin)
		}
	}
}

func TestTheHistoryHoldsNoRunInMemory(t *testing.T) {
	a, run := archive.New(t.TempDir(), false), sampleRun(t)
	check(t, a.Keep(run))
	list, err := a.History(archive.Runs{run})
	check(t, err)
	if opened, _ := a.Open(&list[0]); len(list) != 1 || opened != run || list[0].What() != "c · d.sql: SELECT 1" {
		t.Errorf("while the run is in use, the history is %+v", list)
	}

	kept := weak.Make(run)
	runtime.GC()
	if kept.Value() != nil {
		t.Error("the archive keeps the run alive")
	}
	list, err = a.History(nil)
	check(t, err)
	opened, err := a.Open(&list[0])
	check(t, err)
	if opened.Origin.HistoryID != list[0].ID {
		t.Errorf("reopened from %+v", opened.Origin)
	}
}

func TestStoredAdviceOpensAsItWasShownOrMasked(t *testing.T) {
	for redact, want := range map[bool]string{false: "n = 4242", true: "n = '?'"} {
		file, err := os.Open("testdata/format-1-advice.json")
		check(t, err)
		log, err := archive.New(t.TempDir(), redact).Scan(t.Context(), "run.json", file, engine.Silent)
		check(t, err)
		check(t, file.Close())
		f := log.Run(0).Findings[0]
		if !strings.Contains(f.Message, want) || !strings.Contains(f.Fix.SQL(), "ON public.hook (n)") || f.Stake.Buffers.Shared() == 0 {
			t.Errorf("got %+v, with %+v", f, f.Fix)
		}
	}
}
