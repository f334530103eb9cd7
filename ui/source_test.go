package ui

import (
	"strings"
	"testing"

	"example.com/hotleaf/ui/internal/widget"
)

func TestTheSQLPanesTitleCountsTheLinesThatItNumbers(t *testing.T) {
	long := strings.Repeat("a, ", 30)
	for _, c := range []struct {
		sql, marked, title string
	}{
		{"SELECT 1", "1", "SQL ─"},
		{"SELECT " + long + long + "z", "z", "SQL, in part"},
		{"SELECT " + long + "\nb,\nc,\nd,\ne,\nf", "d", "SQL, lines 3–5 of 6"},
		{"SELECT " + long + long + "\nb", "SELECT", "SQL, line 1 of 2"},
	} {
		source, at := widget.NewSource(c.sql), strings.Index(c.sql, c.marked)
		source.Mark([][2]int{{at, at + len(c.marked)}})
		if got := source.Pane(40, 4)[0].String(); !strings.Contains(got, c.title) {
			t.Errorf("%q has the title %q, want %q", c.sql, got, c.title)
		}
	}
}

func TestTheParameterPromptShowsItsQueryWithTheParameterMarked(t *testing.T) {
	e := connect(t).runSQL("SELECT * FROM orders WHERE id > @low AND note = @note")
	e.expect("Parameter low", "WHERE id > »@low« AND note = @note")
	e.finish("5", "enter").expect("Parameter note", "WHERE id > @low AND note = »@note«")
}

func TestTheDetailsSayWhatATypeOfNodeDoes(t *testing.T) {
	open(t, joinRuns(t), 120, 40).press("G", "d").expect("About Index Scan", "It finds rows in an index")
	open(t, joinRuns(t), 80, 24).press("G", "x").expect("Index Scan It finds rows in an index")
}

func TestTheFirstValuesOnOfferMakeANarrowRange(t *testing.T) {
	e := connect(t, "CREATE TABLE days AS SELECT generate_series(1, 10000) AS n", "ANALYZE days")
	e.runSQL("SELECT * FROM days WHERE n BETWEEN $1 AND $2").expect("4900 start of a narrow range, 1% of the rows", "1000 start of a wide range")
	e.finish("enter").expect("5000 end of a narrow range", "9000 end of a wide range, 80% of the rows")
	e.finish("enter").expect("101 rows")
	e.runSQL("SELECT * FROM days WHERE n > @after").finish("enter").expect("100 rows")
}
