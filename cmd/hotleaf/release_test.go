package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/uitest"
)

// firstRelease holds files that the first release wrote. They are never made again.
const firstRelease = "testdata/release1"

func copyFolder(t *testing.T, from, to string) {
	t.Helper()
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
}

func TestRunsOfTheFirstReleaseOpen(t *testing.T) {
	t.Parallel()
	const heading = "list-page · issues · PostgreSQL 15 · private · from "
	h := uitest.Hotleaf{Home: uitest.NewHome(t)}
	copyFolder(t, firstRelease, h.Home)
	e2e.WantText(t, h.Output(t, "history"), "2 runs", "SQL: SELECT 1", "list-page: SELECT number")
	e2e.WantText(t, h.Output(t, "open", "history:d732"), heading+"history:d732dbcc", "54 buffers")

	again := filepath.Join(t.TempDir(), "again.json")
	e2e.WantText(t, h.Output(t, "open", firstRelease+"/saved.json", "--save", again), heading+firstRelease, "54 buffers")
	e2e.WantText(t, h.Output(t, "open", again), heading+again, "54 buffers")
}

func TestARunOfTheSecondReleaseKeepsItsRewrite(t *testing.T) {
	t.Parallel()
	e2e.WantText(t, uitest.Hotleaf{}.Output(t, "open", "testdata/release2/saved.json"),
		"one_day.sql · library.sql", "2,118 buffers", "hides loans_lent_at_idx", "estimated", "+ WHERE lent_at >= '2025-03-14'")
}

func TestACheckpointOfTheFirstReleaseResumes(t *testing.T) {
	t.Parallel()
	const checkpoint = "replay/c138c9708cebc07a"
	h := e2e.Shared(t)
	if err := os.RemoveAll(filepath.Join(h.Home, checkpoint)); err != nil {
		t.Fatal(err)
	}
	copyFolder(t, filepath.Join(firstRelease, checkpoint), filepath.Join(h.Home, checkpoint))
	r := e2e.Decode[e2e.ReplayResult](t, h.Output(t, strings.Fields("replay V3b --topics 20 --limit 5 --workers 2 --resume --format json")...))
	if !r.Complete || r.Pages != 10 || r.Delivered != 26 || r.Digest != "3956a11b18c71245" {
		t.Errorf("%+v", r)
	}
}

func TestSavingAnOldRunAgainCleansIt(t *testing.T) {
	t.Parallel()
	const old = "testdata/release2/saved.json"
	h, clean := uitest.Hotleaf{}, filepath.Join(t.TempDir(), "clean.json")
	before := h.Output(t, "open", old, "--save", clean)
	e2e.WantText(t, e2e.FileText(t, old), `"histogram"`)
	e2e.WantNoText(t, e2e.FileText(t, clean), `"common"`, `"histogram"`)
	_, want, _ := strings.Cut(before, "saved.json")
	if _, got, _ := strings.Cut(h.Output(t, "open", clean), "clean.json"); got != want || got == "" {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestALessonOfTheFirstReleaseStillRuns(t *testing.T) {
	t.Parallel()
	h := e2e.Shared(t)
	h.Env = []string{dsnVariable + "=dbname='ignored"}
	handout := h.Output(t, "learn", "testdata/release1/covering-index.yaml", "--format", "markdown")
	e2e.WantText(t, handout, "Gain 1: key order lets LIMIT stop", "Gain 2: INCLUDE spares the heap", "Gain 3: VACUUM", "heap  [ ][ ][ ][ ] 0 visits", "bytes of WAL")
	if strings.Contains(handout, "Warning") || strings.Contains(handout, "{") {
		t.Errorf("a claim or a figure failed:\n%s", handout)
	}
}
