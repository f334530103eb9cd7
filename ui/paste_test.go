package ui

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/queries/archive"
)

// paste sends text as a terminal does, with carriage returns for its line breaks.
func (e *explorer) paste(text string) *explorer {
	e.t.Helper()
	e.update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(strings.ReplaceAll(text, "\n", "\r")), Paste: true})
	return e.finish()
}

func (e *explorer) clipboard() string {
	e.t.Helper()
	sent := strings.TrimSuffix(e.terminal.String(), "\a")
	e.terminal.Reset()
	encoded, ok := strings.CutPrefix(sent, "\x1b]52;c;")
	text, err := base64.StdEncoding.DecodeString(encoded)
	if !ok || err != nil {
		e.t.Fatalf("the terminal was sent %q: %v", sent, err)
	}
	return string(text)
}

func TestAPastedPlanOpensAndTakesItsQuery(t *testing.T) {
	e := start(t, Options{Screen: "Paste"}, 120, 40).expect("Paste a plan")
	e.paste(joinPlan).expect("pasted plan", "using pets_owner_id_idx")
	e.paste("EXPLAIN ANALYZE "+joinQuery).expect("Edit SQL", "show beside the plan")
	e.press("ctrl+r", "G").expect("»pets p«")
	e.press("?").paste(strings.ReplaceAll(joinPlan, "hit=6000", "hit=4000")).expect("pasted plan 2", "buffers: 6,100 → 4,100")
	e.paste(joinPlan + "\n" + joinPlan).expect("2 plans of 1 query")
}

func TestAPasteThatIsNeitherChangesNothing(t *testing.T) {
	e := open(t, joinRuns(t), 120, 40).press("G")
	e.paste("2 quick words, q and Q").expect("neither a plan nor SQL").expectSelected("Index Scan pets")
	e.paste(joinPlan[:60]).expect("cannot be read as a plan", "line 1").expectSelected("Index Scan pets")
}

func TestAPasteThatTheTerminalDoesNotMarkIsNotTakenAsKeys(t *testing.T) {
	for text, want := range map[string]string{
		joinPlan: "using pets_owner_id_idx",
		"2024-03-01 10:00:00 UTC [7] LOG:  duration: 100.000 ms  plan:\n\t" + strings.ReplaceAll(joinPlan, "\n", "\n\t"): "using pets_owner_id_idx",
		"shop=# EXPLAIN ANALYZE SELECT 1;\n" + joinPlan:                                                                  "using pets_owner_id_idx",
		"-- 9 owners\n" + joinQuery: "Edit SQL ─",
	} {
		e := start(t, Options{Screen: "Paste"}, 120, 40)
		for line := range strings.Lines(text) {
			for word := range strings.SplitSeq(strings.TrimSuffix(line, "\n"), " ") {
				if word != "" {
					e.press(word)
				}
				e.update(tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}})
			}
			e.press("enter")
		}
		e.expect("Reading the paste").finish().expect(want)
	}
}

func TestAPastedPlanIsMaskedUnderRedact(t *testing.T) {
	e := start(t, Options{Screen: "Paste", Archive: archive.New(t.TempDir(), true)}, 120, 40)
	e.paste(joinPlan).expect("city =").expectNot("Oslo")
	e.paste(joinQuery).press("ctrl+r", "y", "report", "enter")
	if report := e.clipboard(); strings.Contains(report, "Oslo") || !strings.Contains(report, "FROM owners o") {
		t.Errorf("the report is\n%s", report)
	}
}

func TestPastedSQLWaitsInTheEditorBelowWhatWasBeingWritten(t *testing.T) {
	e := connect(t).paste("SELECT count(*)\nFROM orders").expect("Edit SQL", "SELECT count(*) 2 FROM orders", "Nothing has been run")
	if e.session.Run != nil {
		t.Fatal("the paste was run")
	}
	e.finish("ctrl+r").expect("Seq Scan orders")
	e.paste("SELECT 1").expectNot("count(*)")
	e.press("ctrl+x", "SELECT half_written", "esc").paste("SELECT 2 FORM").expect("SELECT half_written", "SELECT 2 FORM", "kept above")
}

func TestTheEditorStaysOpenOnAMistakeWithTheCaretThere(t *testing.T) {
	e := connect(t).runSQL("SELECT id,\n  nope FROM orders").expect("Edit SQL", `column "nope" does not exist`, "▏nope")
	e.press("ctrl+x", "SELECT 1,\n 'open", "ctrl+r").expect("unterminated", "▏'open")
	e.finish("ctrl+x", "SELECT id FORM orders", "ctrl+r").expect("syntax error", "FORM ▏orders")
	e.finish("ctrl+x", "SELECT id FROM orders", "ctrl+r").expect("Seq Scan orders").expectNot("Edit SQL")
}

func TestTheStartOffersTheFilesOfTheFolder(t *testing.T) {
	e, folder := connect(t), t.TempDir()
	const long = "-- name: SelectTheOrdersOfOneCustomerByTheir"
	for name, sql := range map[string]string{
		"count.sql": "SELECT count(*) FROM orders", "db/queries.sql": long + "Day\nSELECT 1;\n" + long + "Note\nSELECT 2;", ".git/hidden.sql": "SELECT 3",
	} {
		path := filepath.Join(folder, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(sql), 0o644) != nil {
			t.Fatalf("cannot write %s", path)
		}
	}
	t.Chdir(folder)
	e.finish("O").expect("count.sql SELECT count(*) FROM orders", "db/queries.sql 2 statements").expectNot("hidden")
	e.press("G", "enter").expect("queries.sql:SelectTheOrdersOfOneCustomerByTheirDay", "ByTheirNote")
	e.press("esc", "/", "count", "enter").expect("esc end search")
	e.finish("enter").expect("Seq Scan orders").expectNot("next match")
}

func TestOneKeyCopiesTheCureTheNodeThePlanOrTheReport(t *testing.T) {
	e := open(t, joinRuns(t), 80, 24).press("G")
	for _, c := range []struct {
		keys []string
		want string
	}{
		{[]string{"y", "node", "enter"}, "Index Scan using pets_owner_id_idx on pets p  (cost=0.29"},
		{[]string{"0", "y", "enter"}, "Query Text: " + joinQuery + "\n" + joinPlan},
		{[]string{"y", "report", "enter"}, "### file\n"},
		{[]string{"6", "y", "enter"}, joinQuery},
		{[]string{"3", "y", "enter"}, e.session.Run.Findings[0].Fix.SQL() + "\n"},
	} {
		got := e.press(c.keys...).expect("Copied the").clipboard()
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%v copied\n%s\nwant\n%s", c.keys, got, c.want)
		}
	}
}
