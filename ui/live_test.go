package ui

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"weak"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/ui/internal/screen"
)

func TestYourOwnQueryIsComparedAndScreensThatFallBehindSaySo(t *testing.T) {
	e := connect(t).press("1").expectNot("variant")
	e.press("4").expect("nothing to measure yet").expectNot("Press enter")
	e.runSQL("SELECT * FROM orders WHERE id < $1").finish("5", "enter")
	e.press("4").expect("The only side is SQL")
	e.finish("v", "enter").expect("median").expectNot("Changed since")

	e.finish("p", "0", "enter").expectNot("Changed since")
	e.press("1").expect("4 rows", "Changed since this result was measured: parameters. Press r")
	e.finish("r").expect("49 rows").expectNot("Changed since")

	e.finish("o", "set", "enter", "work_mem=8MB", "enter")
	e.press("4").expect("Changed since this result was measured: options")
}

func TestStoppingDoesNotKeepAComparisonsManyRuns(t *testing.T) {
	e := connect(t).runSQL("SELECT * FROM orders").finish("4", "enter").finish("enter", "r", "esc")
	if e.session.Request.Runs != 1 {
		t.Errorf("each plan would now take %d runs", e.session.Request.Runs)
	}
}

func TestARefusalNamesTheKeyAndDoesNotHideANotice(t *testing.T) {
	e := connect(t).runSQL("SELECT * FROM orders")
	e.runSQL("DELETE FROM orders").expect("not run", "press o for --no-analyze")
	e.press("i").expect("only on the private database")
	e.finish("o", "no-analyze", "enter").expect("estimates only", "To run them, press o and turn off no-analyze")
}

func TestTheMenuTellsCapitalsApartAndAnErrorStaysOnItsScreen(t *testing.T) {
	e := connect(t, "REVOKE ALL ON pg_stat_activity FROM PUBLIC")
	e.session.Request.Role = "pg_signal_backend" // which can read neither half of the screen
	e.finish(":", "T", "enter").expect("✗ Top:")
	e.press("esc").expect("Connected to").expectNot("✗")
	e.finish("T").press("u").expectNot("✗")
}

func TestAQueryChosenOnTheIndexesScreenIsRun(t *testing.T) {
	connectToStudy(t).finish("u", "v", "V2b", "enter").expect("V2b · cursors", "self time")
}

func TestACutDescriptionIsSpelledOut(t *testing.T) {
	connectToStudy(t).press("v", "V3b").expect("blobs joined after the LIMIT")
}

func TestAFailureDoesNotLeaveAnotherQuerysPlansOnScreen(t *testing.T) {
	e := connect(t).runSQL("SELECT * FROM orders WHERE id < $1").finish("5", "enter")
	e.finish("P").expect("Custom: planned")
	e.update(tea.WindowSizeMsg{Width: 120, Height: 40})
	e.expect("Seq Scan orders filter orders.id < $1")
	e.finish("p", "x", "enter").expect("✗").expectNot("Custom: planned")
}

func TestAnIndexIsKeptForMendingAndIsNotTriedOnTheNextDataset(t *testing.T) {
	e := connect(t).runSQL("SELECT * FROM orders").finish("I", "orders (idd)", "enter")
	e.press("I").expect("CREATE INDEX ON orders (idd)").press("esc")

	next := e.session.Request
	next.Dataset = "another"
	e.update(screen.Change{Request: next, Of: screen.Dataset})
	e.finish().expect("100 rows", "self time").expectNot("✗")
}

func TestALabNeedsNoArchive(t *testing.T) {
	o := onDatabase(t, pgtest.Empty(t))
	o.Archive = nil
	folder := t.TempDir()
	t.Chdir(folder)
	e := start(t, o, 120, 24).runSQL("SELECT 1").expect("1 row").expectNot("✗", "not added")
	e.press("H").expect("1 run", "not kept")
	left, err := os.ReadDir(folder)
	if err != nil || len(left) > 0 {
		t.Errorf("the working folder has %v (%v)", left, err)
	}
}

func TestOldPlansAreLetGo(t *testing.T) {
	e := connect(t)
	var plans []weak.Pointer[plan.Plan]
	for i := range 16 {
		e.runSQL(fmt.Sprint("SELECT * FROM orders WHERE id > ", i)).press("2", "3", "6", "7", "8", "1")
		plans = append(plans, weak.Make(e.session.Run.Plan))
	}
	runtime.GC()
	for i, p := range plans[:5] {
		if p.Value() != nil {
			t.Errorf("plan %d is still in memory", i+1)
		}
	}
	e.press("H").expect("16 runs").press("G", "enter").expect("100 rows")
}

func TestTopsGenericChoiceIsForThatStatementAlone(t *testing.T) {
	e := connect(t, "CREATE EXTENSION pg_stat_statements", "SELECT pg_sleep(0.2) FROM orders WHERE id = 5")
	e.finish("T").finish("enter", "enter").expect("estimates only", "statement 1 · generic")
	e.finish("r").expect("estimates only")
	e.runSQL("SELECT * FROM orders").expect("100 rows").expectNot("estimates only", "generic")

	e.finish("o", "no-analyze", "enter")
	e.runSQL("SELECT 1").expect("estimates only")
}

func TestAnOpenedGenericPlanDoesNotMakeTheNextQueryGeneric(t *testing.T) {
	e := connect(t).runSQL("SELECT * FROM orders WHERE id < $1").finish("5", "enter")
	e.finish("P").press("right").expect("SQL · generic")
	e.runSQL("SELECT count(*) FROM orders").expectNot("generic")
}

func TestTheChangeLineComparesOnlyRunsOfOneQuestion(t *testing.T) {
	e := connect(t, "CREATE TABLE shops AS SELECT 1 AS id, 'x' AS name")
	for _, step := range []struct {
		sql      string
		compared bool
	}{
		{"SELECT * FROM orders WHERE id < 5", false},
		{"SELECT * FROM orders WHERE id < 50", true},
		{"SELECT id, note FROM orders WHERE id BETWEEN 1 AND 49 ORDER BY id", true},
		{"SELECT count(*) FROM orders", false},
		{"SELECT count(*) FROM shops", false},
	} {
		e.runSQL(step.sql)
		if strings.Contains(e.text(), "±") != step.compared {
			t.Errorf("%s: compared should be %t on\n%s", step.sql, step.compared, e.text())
		}
	}
	e.press("8").expect("A diff needs two plans")
}

func TestATimeoutShowsTheEstimatedPlanWithTheError(t *testing.T) {
	e := connect(t).finish("o", "timeout", "enter", "50ms", "enter")
	e.runSQL("SELECT pg_sleep(0.005) FROM orders").expect("estimates only", "Seq Scan orders", "✗", "timed out after 50ms", "Press o")
	e.finish("o", "timeout", "enter", "1m", "enter").expect("100 rows").expectNot("✗")
}

func TestARunWaitsForAComparisonAndNeitherIsLost(t *testing.T) {
	e := connect(t).runSQL("SELECT pg_sleep(0.05)")
	e.press("4", "enter").await("%").press("1").expect("Compare:", "esc stop Compare")
	e.press("r").expect("Waiting for Compare").finish().expect("±")
	e.press("4").expect("median").expectNot("stopped")
}

func TestAStaleTrialTakesTheCureOfTheQueryThatIsNowCurrent(t *testing.T) {
	e := connect(t, "CREATE TABLE events AS SELECT i AS shop, i AS buyer FROM generate_series(1, 200000) AS i", "ANALYZE events")
	e.runSQL("SELECT * FROM events WHERE shop = 5").finish("t").expect("events (shop)")
	e.press("1", "t").expect("events (shop)").expectNot("esc stop")
	e.runSQL("SELECT * FROM events WHERE buyer = 5").press("esc").expect("Changed since this result was measured: query")
	e.finish("r").expect("events (buyer)").expectNot("events (shop)", "Changed since")
}

func TestThePlanUnderARefusalSaysWhichStatementItIsFor(t *testing.T) {
	const title = "Earlier plan, for: SELECT note FROM orders"
	e := connect(t).runSQL("SELECT note\nFROM orders").expectNot("Earlier plan")
	e.runSQL("DELETE FROM orders").expect("not run", title)
	refusalAt, titleAt, totalsAt := strings.Index(e.words(), "not run"), strings.Index(e.words(), title), strings.Index(e.words(), "100 rows")
	if refusalAt > titleAt || titleAt > totalsAt {
		t.Errorf("the title does not part the refusal from the earlier plan's totals:\n%s", e.text())
	}
	e.press("esc").expect(title).expectNot("not run")

	stored := start(t, Options{Lab: e.session.Lab, Request: e.session.Request, Archive: e.session.Archive, Screen: "Runs"}, 80, 24)
	stored.press("enter").expectNot("Earlier plan").runSQL("DELETE FROM orders").expect("not run", title)

	e.runSQL("SELECT * FROM orders WHERE id = $1").finish("5", "enter").expectNot("Earlier plan")
	e.finish("p", "x", "enter").expect("✗", "Earlier plan, before you changed the parameters")
}

func TestAnErrorIsMaskedOnAnotherScreenToo(t *testing.T) {
	o := onDatabase(t, pgtest.Empty(t))
	o.Archive, o.Screen = archive.New(t.TempDir(), true), "Start"
	e := start(t, o, 120, 40).finish().press("e", "SELECT missing, 'secret'", "ctrl+r")
	e.finish("H").expect("SQL failed", "missing").expectNot("secret")
}

func TestAResultForTheCustomPlanIsStaleForTheGenericOne(t *testing.T) {
	e := connect(t).runSQL("SELECT * FROM orders WHERE id < $1").finish("5", "enter").finish("4", "enter").expect("median")
	e.press("1").finish("o", "generic", "enter").press("4").expect("Changed since this result was measured: generic option")
}

func TestTheEditorRunsExactlyWhatItWasGiven(t *testing.T) {
	const withTab = "SELECT 'a\tb'"
	e := connect(t).runSQL(withTab).finish("e", "ctrl+r")
	if e.session.Run.SQL != withTab {
		t.Errorf("ran %q", e.session.Run.SQL)
	}
	long := "SELECT * FROM orders" + strings.Repeat("\n", 10_000) + "WHERE id = 5"
	e.press("e", "ctrl+x").paste(long).finish("ctrl+r").expect("holds only 10,000 lines")
}

func TestAnotherQueryGetsOnlyTheSettingsThatTheUserGave(t *testing.T) {
	e := connect(t).runSQL("SELECT * FROM orders").finish("o", "set", "enter", "work_mem=8MB", "enter")
	// This is how the Try screen opens the diff of a fix.
	fixed := *e.session.Run
	fixed.Request = new(fixed.Request.Under(map[string]string{"enable_nestloop": "off", "work_mem": "1GB"}))
	e.update(screen.ShowDiff{Before: e.session.Run, After: &fixed})

	e.runSQL("SELECT id FROM orders").press("6").expect("enable_nestloop off", "work_mem 1GB")
	e.runSQL("SELECT 1").expect("work_mem 8MB").expectNot("enable_nestloop")
}
