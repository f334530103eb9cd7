package ui

import (
	"html"
	"os"
	"strings"
	"testing"

	"example.com/hotleaf/queries/tune"
	"example.com/hotleaf/ui/internal/screen/try"
)

// report presses the key, and returns the text of the file that it is expected to write.
func (e *explorer) report(name string) string {
	e.t.Helper()
	e.press("F").expect("Wrote")
	page, err := os.ReadFile(name)
	if err != nil {
		e.t.Fatal(err)
	}
	return html.UnescapeString(string(page))
}

func wantIn(t *testing.T, page string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(page, text) {
			t.Errorf("the report lacks %q:\n%s", text, page)
		}
	}
}

func TestTheReportNeverReplacesAFile(t *testing.T) {
	e := open(t, joinRuns(t), 120, 30)
	t.Chdir(t.TempDir())
	if err := os.WriteFile("hotleaf-report-1.html", []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantIn(t, e.report("hotleaf-report-2.html"), joinQuery, "Index Scan")
	kept, err := os.ReadFile("hotleaf-report-1.html")
	if err != nil || string(kept) != "mine" {
		t.Errorf("the first file now holds %q (%v)", kept, err)
	}
}

func TestAReportThatCannotBeWrittenSaysSo(t *testing.T) {
	e, gone := open(t, joinRuns(t), 120, 30), t.TempDir()
	t.Chdir(gone)
	if err := os.Remove(gone); err != nil {
		t.Fatal(err)
	}
	e.press("F").expect("cannot write the report into the working folder")
}

func TestTheTryScreenCopiesTheFixThatItShows(t *testing.T) {
	e := connect(t, salesSQL).runSQL("SELECT * FROM sales WHERE id + 0 = 777")
	e.update(try.Start{Search: tune.Search{Rewrites: []string{"SELECT * FROM sales AS mine WHERE id = 777"}}})
	wantIn(t, e.finish().expect("Buffers fell").press("y", "fix", "enter").clipboard(), "AS mine")
}

func TestTheReportHasTheMeasuredFixOfItsOwnQueryAlone(t *testing.T) {
	const slow = "SELECT * FROM sales WHERE id + 0 = 777"
	e := connect(t, salesSQL).runSQL(slow)
	t.Chdir(t.TempDir())
	wantIn(t, e.report("hotleaf-report-1.html"), slow, "not measured")

	e.finish("t").expect("Buffers fell")
	onTry := e.report("hotleaf-report-2.html")
	e.press("1")
	onPlan, copied := e.report("hotleaf-report-3.html"), e.press("y", "report", "enter").clipboard()
	e.update(try.Start{Search: tune.Search{Rewrites: []string{"SELECT * FROM sales WHERE id + 1 = 778"}}})
	afterAnother := e.finish().report("hotleaf-report-4.html")
	for _, page := range []string{onTry, onPlan, copied, afterAnother} {
		wantIn(t, page, slow, "Buffers fell", "The plan before", "Seq Scan", "The plan after", "Index Scan")
		if strings.Contains(page, "likely, not measured:") {
			t.Errorf("a measured fix is called unmeasured:\n%s", page)
		}
	}

	other := e.runSQL("SELECT * FROM orders").report("hotleaf-report-5.html")
	if strings.Contains(other, "sales") {
		t.Errorf("another query's fix is in the report:\n%s", other)
	}
}
