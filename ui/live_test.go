package ui

import (
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries/lab"
)

// connect opens the explorer on a user's own database.
func connect(t *testing.T) *model {
	t.Helper()
	own := lab.Own(pgtest.Empty(t, "CREATE TABLE orders AS SELECT generate_series(1, 100) AS id"))
	t.Cleanup(own.Close)
	request := lab.UsualRequest()
	request.Warmups = 0
	m := newModel(t.Context(), Options{Lab: own, Request: request, Archive: lab.NewArchive(t.TempDir(), false), Start: StartSurvey})
	m.width, m.height = 80, 24
	finish(m)
	expect(t, m, "Connected to")
	return m
}

// finish presses keys and waits for the work that they start.
func finish(m *model, keys ...string) {
	press(m, keys...)
	pending := m.pending
	m.pending = nil
	for _, cmd := range pending {
		if result, ok := cmd().(outcome); ok {
			m.finished(result)
		}
	}
	m.frame()
}

func runSQL(t *testing.T, m *model, sql string) {
	t.Helper()
	if err := m.runText(sql); err != nil {
		t.Fatal(err)
	}
	finish(m)
}

func TestYourOwnQueryIsComparedAndScreensThatFallBehindSaySo(t *testing.T) {
	m := connect(t)
	press(m, "1")
	expectNot(t, m, "variant")
	runSQL(t, m, "SELECT * FROM orders WHERE id < $1")
	finish(m, "5", "enter")
	press(m, "4")
	expect(t, m, "The only side is SQL")
	finish(m, "v", "enter")
	expect(t, m, "median")
	expectNot(t, m, "Changed since")

	finish(m, "p", "0", "enter")
	expectNot(t, m, "Changed since")
	press(m, "1")
	expect(t, m, "4 rows", "Changed since this was run: parameters. Press r")
	finish(m, "r")
	expect(t, m, "49 rows")
	expectNot(t, m, "Changed since")

	finish(m, "o", "set", "enter", "work_mem=8MB", "enter")
	press(m, "4")
	expect(t, m, "Changed since this was run: options")
}

func TestStoppingDoesNotKeepAComparisonsManyRuns(t *testing.T) {
	m := connect(t)
	runSQL(t, m, "SELECT * FROM orders")
	finish(m, "4", "enter")
	finish(m, "enter", "r", "esc")
	if m.request.Runs != 1 {
		t.Errorf("each plan would now take %d runs", m.request.Runs)
	}
}

func TestARefusalNamesTheKeyAndDoesNotHideANotice(t *testing.T) {
	m := connect(t)
	runSQL(t, m, "SELECT * FROM orders")
	runSQL(t, m, "DELETE FROM orders")
	expect(t, m, "refused", "press o for --no-analyze")
	press(m, "i")
	expect(t, m, "only on the private database")
	finish(m, "o", "no-analyze", "enter")
	expect(t, m, "estimates only", "Press o and choose no-analyze to run them")
}

func TestTheMenuTellsCapitalsApartAndAnErrorStaysOnItsScreen(t *testing.T) {
	m := connect(t)
	finish(m, ":", "V", "enter")
	expect(t, m, "✗ Verify:")
	press(m, "5")
	expectNot(t, m, "✗")
}

func TestAQueryChosenOnTheIndexesScreenIsRun(t *testing.T) {
	m := connect(t)
	finish(m, "5", "v", "V3b", "enter")
	expect(t, m, "✗ V3b:")
}

func TestACutDescriptionIsSpelledOut(t *testing.T) {
	m := connect(t)
	press(m, "v", "V3b")
	expect(t, m, "blobs joined after the LIMIT")
}

func TestAFailureDoesNotLeaveAnotherQuerysPlansOnScreen(t *testing.T) {
	m := connect(t)
	runSQL(t, m, "SELECT * FROM orders WHERE id < $1")
	finish(m, "5", "enter")
	finish(m, "P")
	expect(t, m, "Custom: planned")
	finish(m, "p", "x", "enter")
	expect(t, m, "✗")
	expectNot(t, m, "Custom: planned")
}

func TestWorkThatIsDisplacedIsReported(t *testing.T) {
	m := connect(t)
	runSQL(t, m, "SELECT * FROM orders")
	finish(m, "4", "enter", "1", "r")
	expect(t, m, "Compare was stopped")
}

func TestAnIndexIsKeptForMendingAndIsNotTriedOnTheNextDataset(t *testing.T) {
	m := connect(t)
	runSQL(t, m, "SELECT * FROM orders")
	finish(m, "I", "orders (idd)", "enter")
	press(m, "I")
	expect(t, m, "CREATE INDEX ON orders (idd)")
	press(m, "esc")

	next := m.request
	next.Dataset = "another"
	m.runRequest(next)
	if m.task.name != "SQL" || m.current != planScreenID {
		t.Errorf("%s started on %s", m.task.name, kindOf(m.current).title)
	}
	finish(m)
}

func TestAScreenNamesTheDatabaseThatItMeasured(t *testing.T) {
	m := connect(t)
	m.keep(compareScreenID, &sheet{}, "the first")
	m.keep(indexesScreenID, &sheet{}, "the second")
	press(m, "4")
	expect(t, m, "the first")
}
