package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

const secretSchema = `
	CREATE TABLE accounts (id int, name text) PARTITION BY LIST (name);
	CREATE TABLE accounts_a PARTITION OF accounts FOR VALUES IN ('hunter2-bound');
	CREATE TABLE accounts_b PARTITION OF accounts DEFAULT;
	CREATE INDEX by_name ON accounts ((name || 'hunter2-key')) WHERE id <> 73737373;
	COMMENT ON INDEX by_name IS 'hunter2-comment';
	INSERT INTO accounts SELECT i, 'hunter2-row' || i % 3 FROM generate_series(1, 300) i;
	ANALYZE accounts;
	CREATE FUNCTION noisy() RETURNS int STABLE LANGUAGE plpgsql AS $$BEGIN RAISE WARNING 'hunter2-notice'; RETURN 1; END$$`

const secretQuery = `SELECT 'hunter2-output', noisy(), (SELECT max(id) + 73737373 FROM accounts) /* hunter2-comment */
	FROM accounts, generate_series(73737373, 73737374) -- hunter2-line
	WHERE name <> $1 AND name NOT IN ('hunter2-list', 'x') ORDER BY name || 'hunter2-sort' LIMIT 73737373`

var secret = regexp.MustCompile(`hunter2[-\w]*|7373737\d`)

func TestRedactLeavesNoSecretAndHistoryKeepsTheRest(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, secretSchema)
	dsn := "host='" + config.Host + "' user=" + config.User + " dbname=" + config.Database
	run := []string{"run", "--dsn", dsn, "-c", secretQuery, "--param", "1=hunter2-param", "--set", "work_mem=8MB"}
	plain, masked := uitest.Hotleaf{Home: uitest.NewHome(t)}, uitest.Hotleaf{Home: uitest.NewHome(t)}
	saved, resaved := filepath.Join(t.TempDir(), "run.json"), filepath.Join(t.TempDir(), "again.json")

	live := plain.Output(t, append(run, "--format", "csv")...)
	e2e.WantText(t, e2e.FileText(t, plain.Home+"/history/*"), "hunter2-bound", "hunter2-key", "hunter2-param", "hunter2-sort", "hunter2-line", "8MB")
	if reopened := plain.Output(t, "open", "history:last", "--format", "csv"); reopened != live {
		t.Errorf("reopened:\n%s\nlive:\n%s", reopened, live)
	}

	wantClean := func(what, text string) {
		if found := secret.FindAllString(text, -1); found != nil || text == "" {
			t.Errorf("%s holds %q:\n%s", what, found, text)
		}
	}
	check := func(h uitest.Hotleaf, args ...string) {
		result := h.Run(t, args...)
		if result.Code != 0 {
			t.Fatalf("%v: %s", args, result.Stderr)
		}
		wantClean(strings.Join(args, " "), result.Stdout+result.Stderr)
	}
	check(masked, append(run, "--redact", "--save", saved, "--format", "json")...)
	check(plain, "open", "history:last", "--redact", "--save", resaved, "--format", "json")
	for _, path := range []string{saved, resaved, masked.Home + "/history/*"} {
		wantClean(path, e2e.FileText(t, path))
		e2e.WantText(t, e2e.FileText(t, path), "FOR VALUES IN ('?')", "accounts_a", "8MB")
	}
	for _, format := range formats {
		check(plain, "open", "history:last", "--redact", "--format", format)
		check(plain, "diff", "history:last", saved, "--redact", "--format", format)
		check(plain, "history", "--redact", "--format", format)
	}

	plain.Width = 200 // the title holds the socket's path, which is as long as TMPDIR makes it
	screen := plain.Start(t, "history")
	screen.WaitFor("1 run, newest first")
	screen.Press("enter")
	screen.WaitFor("Limit", "from history:")
	screen.Quit()

	e2e.WantText(t, plain.Run(t, "history", "delete", "last", "nosuch").Stderr, "nothing was deleted")
	e2e.WantText(t, plain.Run(t, "history", "delete").Stderr, "--all")
	e2e.WantText(t, plain.Output(t, "history", "delete", "last"), "Deleted 1 run.")
	e2e.WantText(t, masked.Output(t, "history", "delete", "--all"), "Deleted 1 run.")
	e2e.WantText(t, plain.Run(t, "open", "history:last").Stderr, "the history is empty")
}

func TestASavedRunOpensByItsContent(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "for-review.txt")
	uitest.Hotleaf{}.Output(t, "open", recordedPlan, "--save", path)
	e2e.WantText(t, uitest.Hotleaf{Stdin: e2e.FileText(t, path)}.Output(t, "open", "-"), e2e.HotVerdict, "from standard input")
}
