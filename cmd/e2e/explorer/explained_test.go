package explorer

import (
	"os"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

func TestExplainFormatGivesTheServersText(t *testing.T) {
	t.Parallel()
	const path = "../../../docs/examples/covering.txt"
	saved, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	printed := uitest.Hotleaf{}.Output(t, "open", path, "--format", "explain")
	for line := range strings.Lines(printed) {
		if !strings.Contains(string(saved), strings.TrimSuffix(line, "\n")) {
			t.Fatalf("the file has no line %q", line)
		}
	}
	if got, want := strings.Count(printed, "->"), strings.Count(string(saved), "->"); got != want {
		t.Errorf("%d nodes below the root, want %d", got, want)
	}
	if refused := (uitest.Hotleaf{}).Run(t, "diff", path, path, "--format", "explain"); refused.Code != 2 {
		t.Errorf("diff took --format explain: %+v", refused)
	}
}

func TestMarkdownHasWhatAReviewerNeedsAndRedactMasksIt(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, "CREATE TABLE notes AS SELECT g AS id, md5(g::text) AS body FROM generate_series(1, 50000) g; ANALYZE notes"))
	args := []string{
		"run", "-c", "SELECT * FROM notes WHERE body = $1 AND id <> 4711", "--param", "1=s3cret",
		"--set", "work_mem=9MB", "--format", "markdown",
	}
	report := h.Output(t, args...)
	for _, want := range []string{
		"of the buffers.", "### The query", "id <> 4711", `| \$1 | s3cret |`, "| work_mem | 9MB |", "filter (", "removes 50,000",
		"This fix is", "CREATE INDEX", "<details><summary>The plan as PostgreSQL prints it</summary>",
	} {
		if !strings.Contains(report, want) {
			t.Errorf("no %q in\n%s", want, report)
		}
	}
	masked := h.Output(t, append(args, "--redact")...)
	if strings.Contains(masked, "s3cret") || strings.Contains(masked, "<> 4711") {
		t.Errorf("a constant is in\n%s", masked)
	}
}

func TestABareOpenWaitsForAPasteAndABareLearnOffersTheLessons(t *testing.T) {
	t.Parallel()
	screen := uitest.Hotleaf{}.Start(t, "open")
	screen.WaitFor("Paste a plan")
	screen.Type("\x1b[200~Seq Scan on quotes  (cost=0.00..9.00 rows=5 width=4)\r  Filter: (id > 3)\r\x1b[201~")
	screen.WaitFor("Seq Scan quotes", "filter id > 3")
	screen.Quit()

	screen = uitest.Hotleaf{}.Start(t, "learn")
	screen.WaitFor("Lessons", "hot-partition", "enter choose")
	screen.Press("esc")
	screen.WaitGone("enter choose")
	screen.Quit()
}
