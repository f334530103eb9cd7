package ui

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/hotleaf/queries/archive"
)

func TestHistoryIsReopenedDiffedSavedAndDeleted(t *testing.T) {
	home := t.TempDir()
	for _, title := range []string{"older", "newer"} {
		run := hotspotRuns(t)[0]
		run.Title = title
		if err := archive.New(home, false).Keep(run); err != nil {
			t.Fatal(err)
		}
	}
	e := start(t, Options{Archive: archive.New(home, false), Screen: "Runs"}, 140, 30)
	e.expect("2 runs, newest first")
	e.expectSelected("newer")
	e.press("enter")
	e.expect("o11_s109M is hot", "from history:")

	path := filepath.Join(home, "saved.json")
	e.press("w", path, "enter")
	e.expect("Saved to")
	e.press("w", path, "enter")
	e.expect("Press Enter again")
	e.press("enter", "H", " ", "down", " ").expect("[Diff]")
	_, err := os.Stat(path)
	if err != nil || e.session.Before.Title != "older" || e.session.Run.Title != "newer" {
		t.Fatalf("%v on\n%s", err, e.text())
	}
	e.expect("Before: "+e.session.Before.At.Local().Format(time.DateTime), "After: "+e.session.Run.At.Local().Format(time.DateTime))
	e.press("H", "down", " ", "up", " ")
	if e.session.Before.Title != "older" {
		t.Errorf("marked in the other order, the run before is %s", e.session.Before.Title)
	}

	e.press("H", "down", "X", "enter")
	e.expect("2 runs, newest first")
	e.press("X", "y", "enter")
	e.expect("1 run, newest first", "Deleted run")
	e.expectSelected("newer")
	e.press("X", "y", "enter", "X", "enter", " ", "down", "1", "2", "3", "4", "5", "6", "r", "H")
	e.expect("The history is empty")
}

func TestAPlanFromAFileIsListedWithTheHistory(t *testing.T) {
	e := start(t, Options{Archive: archive.New(t.TempDir(), false), Runs: hotspotRuns(t)}, 120, 30)
	e.press("H", "X")
	e.expect("not kept", "nothing to delete")
}
