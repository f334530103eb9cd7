package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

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
	wantText(t, h.Output(t, "history"), "2 runs", "SQL: SELECT 1", "list-page: SELECT number")
	wantText(t, h.Output(t, "open", "history:d732"), heading+"history:d732dbcc", "54 buffers")

	again := filepath.Join(t.TempDir(), "again.json")
	wantText(t, h.Output(t, "open", firstRelease+"/saved.json", "--save", again), heading+firstRelease, "54 buffers")
	wantText(t, h.Output(t, "open", again), heading+again, "54 buffers")
}

func TestARunOfTheSecondReleaseKeepsItsRewrite(t *testing.T) {
	t.Parallel()
	wantText(t, uitest.Hotleaf{}.Output(t, "open", "testdata/release2/saved.json"),
		"one_day.sql · library.sql", "2,118 buffers", "hides loans_lent_at_idx", "estimated", "+ WHERE lent_at >= '2025-03-14'")
}

func TestACheckpointOfTheFirstReleaseResumes(t *testing.T) {
	t.Parallel()
	const checkpoint = "replay/c138c9708cebc07a"
	h := shared(t)
	if err := os.RemoveAll(filepath.Join(h.Home, checkpoint)); err != nil {
		t.Fatal(err)
	}
	copyFolder(t, filepath.Join(firstRelease, checkpoint), filepath.Join(h.Home, checkpoint))
	r := decode[replayed](t, h.Output(t, strings.Fields("replay V3b --topics 20 --limit 5 --workers 2 --resume --format json")...))
	if !r.Complete || r.Pages != 10 || r.Delivered != 26 || r.Digest != "3956a11b18c71245" {
		t.Errorf("%+v", r)
	}
}
