package ui

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/internal/screen"
)

func TestTheStudyShowsOnlyWhereItsTablesAre(t *testing.T) {
	study := regexp.MustCompile(`(?i)variant|cursors|subscription|sweep|replay|blobs|rows-per-entry|V3b`)
	tour := func(e *explorer) (found []string) {
		e.update(tea.WindowSizeMsg{Width: 160, Height: 100})
		for _, key := range strings.Fields("1 : ? ?? o 4 ? x v u") {
			found = append(found, study.FindAllString(e.press(key).text(), -1)...)
			e.press("esc")
		}
		return found
	}
	own := connect(t).runSQL("SELECT * FROM orders")
	words := tour(own)
	if words != nil {
		t.Errorf("on the user's database: %q", words)
	}
	for _, key := range []string{"c", "s", "S", "R", "V"} {
		own.press("1", key).expect("tables are not in this database")
	}
	words = tour(connectToStudy(t))
	for _, want := range []string{"variant", "cursors", "subscription", "Sweep", "Replay", "blobs", "rows-per-entry"} {
		if !slices.Contains(words, want) {
			t.Errorf("the study's database lacks %q", want)
		}
	}
}

func TestTheStudysTablesAreFoundWithoutAVariant(t *testing.T) {
	hotspot := pgtest.Prepare(t, fixtures.Spec{})
	o := onDatabase(t, hotspot.Config)
	o.Request.Settings = hotspot.Settings
	start(t, o, 100, 50).runSQL("SELECT 1").press(":").expect("Verify that the variants")
}

func TestAResultIsKeptUntilItIsStaleAndThenSaysSo(t *testing.T) {
	for _, c := range []struct{ key, result string }{{"V", "deferred"}, {"S", "Cursors at"}, {"R", "redundant"}, {"P", "Custom: planned"}} {
		t.Run(c.key, func(t *testing.T) {
			e := connectToStudy(t).finish(c.key).expect(c.result)
			e.press("1", c.key).expect(c.result).expectNot("esc stop", "Changed since")

			e.update(screen.ShowPlan{}) // unlike a digit, it lets Esc come back
			e.finish("s", "10", "enter").press("esc").expect(c.result, "Changed since this result was measured: subscription")
			e.press("1", c.key).expect("esc stop").finish().expect(c.result).expectNot("Changed since")
		})
	}
}

func TestATrialSaysThatItIsStaleAndIsRunAgain(t *testing.T) {
	e := connect(t).runSQL("SELECT * FROM orders WHERE id = 5").finish("I", "orders (id)", "enter").expect("your index")
	e.press("1", "I", "enter").expect("your index").expectNot("esc stop")
	e.runSQL("SELECT * FROM orders WHERE id > 5").press("esc").expect("Changed since this result was measured: query")
	e.finish("r").expect("your index").expectNot("Changed since")
}

func TestOpeningASweepsPlanLeavesItGood(t *testing.T) {
	e := connectToStudy(t).finish("v", "V2b", "enter").expect("±").finish("S").expect("V3b V2b")
	e.press("enter").expect("V3b · cursors at").press("esc").expect("V3b V2b").expectNot("Changed since")
	e.finish("r").expect("V3b V2b")
}
