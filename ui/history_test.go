package ui

import (
	"os"
	"path/filepath"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/queries/lab"
)

func TestHistoryIsReopenedDiffedSavedAndDeleted(t *testing.T) {
	home := t.TempDir()
	for _, title := range []string{"older", "newer"} {
		run := hotspotRuns(t)[0]
		run.Title = title
		if err := lab.NewArchive(home, false).Keep(run); err != nil {
			t.Fatal(err)
		}
	}
	m := newModel(t.Context(), Options{Archive: lab.NewArchive(home, false), Start: StartHistory})
	m.Update(tea.WindowSizeMsg{Width: 140, Height: 30})
	expect(t, m, "2 runs, newest first")
	expectSelected(t, m, "newer")
	press(m, "enter")
	expect(t, m, "o11_s109M is hot", "from history:")

	path := filepath.Join(home, "saved.json")
	press(m, "w", path, "enter")
	expect(t, m, "Saved to")
	press(m, "w", path, "enter")
	expect(t, m, "Press Enter again")
	press(m, "enter", "H", "down", " ", "up", " ")
	if _, err := os.Stat(path); err != nil || m.current != diffScreenID || m.before.Title != "older" || m.run.Title != "newer" {
		t.Fatalf("%v on\n%s", err, screenText(m))
	}

	press(m, "H", "down", "X", "enter")
	expect(t, m, "2 runs, newest first")
	press(m, "X", "y", "enter")
	expect(t, m, "1 run, newest first", "Deleted run")
	expectSelected(t, m, "newer")
	press(m, "X", "y", "enter", "X", "enter", " ", "down", "1", "2", "3", "4", "5", "6", "r", "H")
	expect(t, m, "The history is empty")
}

func TestAPlanFromAFileIsListedWithTheHistory(t *testing.T) {
	m := newModel(t.Context(), Options{Archive: lab.NewArchive(t.TempDir(), false), Runs: hotspotRuns(t)})
	m.Update(tea.WindowSizeMsg{Width: 120, Height: 30})
	press(m, "H", "X")
	expect(t, m, "not kept", "nothing to delete")
}
