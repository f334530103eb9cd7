package main

import (
	"regexp"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

const reviewsSeed = `CREATE ROLE reviewer;
CREATE TABLE reviews (id int PRIMARY KEY, product int, body text);
INSERT INTO reviews SELECT i, random() * 5000, md5(i::text) FROM generate_series(1, 60000) i;
CREATE INDEX by_body ON reviews (body);
`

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
	seed := writeFile(t, "My Shop.sql", reviewsSeed)
	slow := writeFile(t, "slow.sql", "SELECT * FROM reviews WHERE product = 7")
	quick := writeFile(t, "quick.sql", "SELECT * FROM reviews WHERE id = 7")
	for want, args := range map[string][]string{
		"Connected to My Shop.sql": nil,
		"Seq Scan":                 {"run", slow},
		"Buffers fell":             {"try", slow},
		"baseline":                 {"compare", slow, quick, "--runs", "2"},
		"by_body":                  {"indexes"},
	} {
		printed := h.Output(t, append(args, "--dataset", seed)...)
		wantText(t, printed, want)
		wantNoStudy(t, printed)
	}
	s := h.Start(t, "run", slow, "--dataset", seed)
	s.WaitFor("My Shop.sql", "Seq Scan")
	s.Quit()

	wantExit(t, h.Run(t, "run", slow, "--dataset", writeFile(t, "bad.sql", "SELECT 1;\nSELEC 2;")), exitFailed, "bad.sql:2: syntax error")
	wantExit(t, h.Run(t, "run", slow, "--dataset", "absent.sql"), exitUsage, "cannot read absent.sql")
	wantExit(t, h.Run(t, "run", slow, "--dataset", seed, "--indexes", "final"), exitUsage, "no index sets")
	wantText(t, h.Output(t, "db", "status"), seed, "60,000")
	wantText(t, h.Output(t, "db", "reset"), "hotleaf_seed_", "role reviewer")
	wantText(t, h.Output(t, "db", "status"), "No dataset is seeded")
}

func TestWhatASeedLeavesOutIsNamedAtEachUse(t *testing.T) {
	t.Parallel()
	h := uitest.Hotleaf{Home: uitest.NewHome(t)}
	seed := writeFile(t, "1_t.sql", "CREATE TABLE t ();\n---- create above / drop below ----\nDROP TABLE t;\n")
	for range 2 {
		result := h.Run(t, "run", "-c", "TABLE t", "--dataset", seed)
		wantText(t, result.Stdout, "Seq Scan")
		wantText(t, result.Stderr, "The seed leaves out undo halves: 1_t.sql.")
	}
}

func TestTheStudyShowsOnlyWhereItsTablesAre(t *testing.T) {
	t.Parallel()
	query := writeFile(t, "q.sql", "SELECT 1")
	own := onDatabase(pgtest.Empty(t, shopSQL))
	for _, format := range []string{"text", "markdown", "csv"} {
		wantNoStudy(t, own.Output(t, "compare", query, query, "--runs", "1", "--format", format))
	}
	wantNoStudy(t, own.Output(t))
	tracker := shared(t).Output(t, "compare", "--dataset", "issues", "--runs", "1")
	wantText(t, tracker, "list-page", "written-by")
	wantNoStudy(t, tracker)
	wantText(t, onDatabase(pgtest.Empty(t, laterXmtpd)).Output(t, "compare", query, "--runs", "1"), "cursor", "meta", "blobs")
}
