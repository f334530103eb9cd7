package fixes

import (
	"regexp"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

var studyWords = regexp.MustCompile(`(?i)\b(study|variants?|cursors?|meta|blobs|subscription)\b`)

func wantNoStudy(t *testing.T, printed string) {
	t.Helper()
	if word := studyWords.FindString(printed); word != "" {
		t.Errorf("%q shows without the study's tables:\n%s", word, printed)
	}
}

func TestEveryCommandWorksOnASeed(t *testing.T) {
	t.Parallel()
	h := uitest.Hotleaf{Home: uitest.NewHome(t)}
	seed := e2e.WriteFile(t, "My Shop.sql", e2e.ReviewsSeed)
	slow := e2e.WriteFile(t, "slow.sql", "SELECT * FROM reviews WHERE product = 7")
	quick := e2e.WriteFile(t, "quick.sql", "SELECT * FROM reviews WHERE id = 7")
	for want, args := range map[string][]string{
		"Connected to My Shop.sql": nil,
		"Seq Scan":                 {"run", slow},
		"Buffers fell":             {"try", slow},
		"baseline":                 {"compare", slow, quick, "--runs", "2"},
		"by_body":                  {"indexes"},
	} {
		printed := h.Output(t, append(args, "--dataset", seed)...)
		e2e.WantText(t, printed, want)
		wantNoStudy(t, printed)
	}
	s := h.Start(t, "run", slow, "--dataset", seed)
	s.WaitFor("My Shop.sql", "Seq Scan")
	s.Quit()

	e2e.WantExit(t, h.Run(t, "run", slow, "--dataset", e2e.WriteFile(t, "bad.sql", "SELECT 1;\nSELEC 2;")), e2e.ExitFailed, "bad.sql:2: syntax error")
	e2e.WantExit(t, h.Run(t, "run", slow, "--dataset", "absent.sql"), e2e.ExitUsage, "cannot read absent.sql")
	e2e.WantExit(t, h.Run(t, "run", slow, "--dataset", seed, "--indexes", "final"), e2e.ExitUsage, "no index sets")
	e2e.WantText(t, h.Output(t, "db", "status"), seed, "60,000")
	e2e.WantText(t, h.Output(t, "db", "reset"), "hotleaf_seed_", "role reviewer")
	e2e.WantText(t, h.Output(t, "db", "status"), "No dataset is loaded")
}

func TestWhatASeedLeavesOutIsNamedAtEachUse(t *testing.T) {
	t.Parallel()
	h := uitest.Hotleaf{Home: uitest.NewHome(t)}
	seed := e2e.WriteFile(t, "1_t.sql", "CREATE TABLE t ();\n---- create above / drop below ----\nDROP TABLE t;\n")
	for range 2 {
		result := h.Run(t, "run", "-c", "TABLE t", "--dataset", seed)
		e2e.WantText(t, result.Stdout, "Seq Scan")
		e2e.WantText(t, result.Stderr, "The seed leaves out undo halves: 1_t.sql.")
	}
}

func TestTheStudyShowsOnlyWhereItsTablesAre(t *testing.T) {
	t.Parallel()
	query := e2e.WriteFile(t, "q.sql", "SELECT 1")
	own := e2e.OnDatabase(pgtest.Empty(t, e2e.ShopSQL))
	for _, format := range []string{"text", "markdown", "csv"} {
		wantNoStudy(t, own.Output(t, "compare", query, query, "--runs", "1", "--format", format))
	}
	wantNoStudy(t, own.Output(t))
	tracker := e2e.Shared(t).Output(t, "compare", "--dataset", "issues", "--runs", "1")
	e2e.WantText(t, tracker, "list-page", "written-by")
	wantNoStudy(t, tracker)
	e2e.WantText(t, e2e.OnDatabase(pgtest.Empty(t, e2e.LaterXmtpd)).Output(t, "compare", query, "--runs", "1"), "cursor", "meta", "blobs")
}
