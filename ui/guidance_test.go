package ui

import (
	"fmt"
	"strings"
	"testing"
)

func expectNot(t *testing.T, m *model, text string) {
	t.Helper()
	if screen := screenText(m); strings.Contains(screen, text) {
		t.Fatalf("%q is on\n%s", text, screen)
	}
}

func TestALogIsSearchedAndKeepsEveryTabInView(t *testing.T) {
	var file strings.Builder
	for i := range 40 {
		fmt.Fprintf(&file, `{"Query Text": "SELECT * FROM table_%d", "Execution Time": %d, "Plan": {"Node Type": "Result"}}`+"\n", i, 100-i)
	}
	m := open(readRuns(t, file.String()), 80, 24)
	expect(t, m, "Queries", "7 Flame 8 Diff")
	press(m, "/", "TABLE_3", "enter", "n", "n")
	expectSelected(t, m, "table_31")
	press(m, "N")
	expectSelected(t, m, "table_30")
}

func TestAFileOffersOnlyWhatWorksWithoutADatabase(t *testing.T) {
	m := open(hotspotRuns(t), 200, 24)
	expectNot(t, m, "L lessons")
	press(m, "L")
	expect(t, m, "start one with hotleaf learn")
	press(m, ":")
	expect(t, m, "Save this run")
	expectNot(t, m, "Choose the cursors")
	press(m, "esc", "7", "/")
	expect(t, m, "Press 1 to search the plan")
}

func TestHelpOpensOnTheKeysOfTheScreen(t *testing.T) {
	m := open(hotspotRuns(t), 80, 24)
	press(m, "2", "?")
	expect(t, m, "Sort by the next column")
}

func TestKeysAreAddedForFlagsButNotForCommentsInSQL(t *testing.T) {
	for message, want := range map[string]string{
		"Use --workers 1 for those.":  "Use --workers 1 for those. Here, press W for --workers.",
		"Use --allow-writes":          "Use --allow-writes",
		"syntax error\nSELEC 1 --set": "syntax error\nSELEC 1 --set",
	} {
		if got := withKeys(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
