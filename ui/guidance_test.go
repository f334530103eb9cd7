package ui

import (
	"fmt"
	"strings"
	"testing"

	"example.com/hotleaf/ui/internal/key"
)

func TestALogIsSearchedAndKeepsEveryTabInView(t *testing.T) {
	var file strings.Builder
	for i := range 40 {
		fmt.Fprintf(&file, `{"Query Text": "SELECT * FROM table_%d", "Execution Time": %d, "Plan": {"Node Type": "Result"}}`+"\n", i, 100-i)
	}
	e := open(t, readRuns(t, file.String()), 80, 24)
	e.expect("1 Plan 3 Findings 4 Compare [6 SQL] Query [Queries]")
	e.press("/", "TABLE_3", "enter", "n", "n")
	e.expectSelected("table_31")
	e.press("N")
	e.expectSelected("table_30")
}

func TestAFileOffersOnlyWhatWorksWithoutADatabase(t *testing.T) {
	e := open(t, hotspotRuns(t), 200, 24)
	e.expectNot("L lessons")
	e.press("L")
	e.expect("start one with hotleaf learn")
	e.press(":")
	e.expect("Save this run")
	e.expectNot("Choose the cursors")
	e.press("esc", "7", "/")
	e.expect("Press 1 to search the plan")
}

func TestHelpOpensOnTheKeysOfTheScreen(t *testing.T) {
	e := open(t, hotspotRuns(t), 80, 24)
	e.press("2", "?")
	e.expect("Sort by the next column")
}

func TestKeysAreAddedForFlagsButNotForCommentsInSQL(t *testing.T) {
	for message, want := range map[string]string{
		"Use --workers 1 for those.":  "Use --workers 1 for those. Here, press W for --workers.",
		"Use --allow-writes":          "Use --allow-writes",
		"syntax error\nSELEC 1 --set": "syntax error\nSELEC 1 --set",
	} {
		if got := key.ForFlags(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
