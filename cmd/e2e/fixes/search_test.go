package fixes

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

// Shop 1 has half of the sales. Shop 777 has only the oldest, which a walk from the newest meets last.
const salesSQL = `
CREATE TABLE sales (id int PRIMARY KEY, shop int NOT NULL, code int NOT NULL, note text) WITH (autovacuum_enabled = off);
INSERT INTO sales SELECT n, CASE WHEN n <= 400 THEN 777 WHEN n % 2 = 0 THEN 1 ELSE 2 + n % 40 END, n % 6000, repeat('secret', 20)
FROM generate_series(1, 30000) AS n;
CREATE INDEX sales_shop ON sales (shop);
ANALYZE sales`

const (
	newestSales = "SELECT * FROM sales WHERE shop = 777 ORDER BY id DESC LIMIT 5"
	salesByCode = "SELECT note FROM sales WHERE code = 7"
)

func TestTrySteersAndSaysForWhichValuesThatIsWorse(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, salesSQL))
	run := h.Run(t, "try", "-c", newestSales, "--format", "json")
	e2e.WantText(t, run.Stderr, "runs the query several times", "stops after 2m0s")
	got := e2e.Decode[e2e.TryResult](t, run.Stdout)
	best := got.Cures[0]
	if !got.Measured || got.SQL+got.Query == "" || best.Before < 10*best.After || best.SameRows == nil || !*best.SameRows {
		t.Errorf("want a measured cure of 10x: %+v", got)
	}
	e2e.WantText(t, strings.Join(got.Verdict, "\n"), "It is worse for shop = 1 (common)")
	e2e.WantText(t, got.FixWith(t, "enable_indexscan").Script, "SET LOCAL enable_indexscan", "never for a role or the whole server")

	masked := h.Output(t, "try", "-c", strings.Replace(newestSales, "777", "$1", 1), "--param", "1=777", "--redact")
	if strings.Contains(masked, "777") || strings.Contains(masked, "shop = 1 ") || !strings.Contains(masked, "worse for shop = '?'") {
		t.Errorf("values are not masked:\n%s", masked)
	}
}

func TestTryJudgesACureOnAllTheUsersValues(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, salesSQL))
	got := e2e.TryOf(t, h, "-c", strings.Replace(newestSales, "777", "@shop", 1), "--param", "shop=1", "--param", "shop=777")
	steered := got.FixWith(t, "enable_indexscan")
	if got.SQL == steered.SQL || len(steered.Values) != 1 || !steered.Values[0].Worse || steered.Script != "" {
		t.Errorf("what the one value gains, the other loses: %+v", got)
	}
	e2e.WantExit(t, h.Run(t, "try", "-c", "SELECT @a::int, @b::int", "--param", "a=1", "--param", "a=2", "--param", "b=1", "--param", "b=2", "--param", "b=3"),
		e2e.ExitUsage, "paired in order")
}

const tenantsSQL = `CREATE TABLE notes AS SELECT n AS id, CASE WHEN n % 10 < 9 THEN 1 ELSE n % 997 END AS tenant, md5(n::text) AS body FROM generate_series(1, 30000) AS n; ANALYZE`

func TestTheOrderOfTheUsersValuesDoesNotDecideTheFix(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, tenantsSQL))
	const sql = "SELECT * FROM notes WHERE tenant = $1"
	for _, values := range [][2]string{{"1=707", "1=1"}, {"1=1", "1=707"}} {
		got := e2e.TryOf(t, h, "-c", sql, "--twin", "--param", values[0], "--param", values[1])
		e2e.WantText(t, got.SQL, "(tenant)")
		e2e.WantText(t, strings.Join(got.Verdict, "\n"), "For $1 = 707, buffers fell", "For $1 = 1, buffers stayed")
	}
	e2e.WantNoText(t, h.Output(t, "try", "-c", sql, "--twin", "--param", "1=707", "--param", "1=1", "--redact"), "= 707")
}

func TestAWriteIsNotRunAgainForEachValue(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, tenantsSQL, "CREATE SEQUENCE runs")
	try := func(values ...string) {
		e2e.OnDatabase(config).Output(t, append([]string{"try", "-c", "UPDATE notes SET tenant = nextval('runs') WHERE id = $1", "--allow-writes", "--allow-volatile"}, values...)...)
	}
	runs := func() string { return e2e.Observe(t, config)("SELECT last_value::text FROM runs") }
	try("--param", "1=1")
	withOne := runs()
	pgtest.Exec(t, config, "ALTER SEQUENCE runs RESTART")
	try("--param", "1=1", "--param", "1=2", "--param", "1=3")
	withThree := runs()
	if withThree != withOne {
		t.Errorf("it ran %s times with three values, and %s with one", withThree, withOne)
	}
}

func TestAnIndexThatCannotBeBuiltKeepsItsConstantsOutOfTheError(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, tenantsSQL))
	run := h.Run(t, "try", "-c", "SELECT * FROM notes WHERE id = 5", "--twin", "--redact", "--index", "CREATE INDEX ON notes ((body::int)) WHERE body <> 'secret'")
	e2e.WantExit(t, run, e2e.ExitFailed, "the server refused")
	e2e.WantNoText(t, run.Stderr, "secret")
}

func TestAScriptFindsItsTypesUnderAnotherSearchPath(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, `CREATE SCHEMA app; CREATE TYPE app.state AS ENUM ('new', 'done');
		CREATE TABLE app.jobs AS SELECT n AS id, CASE WHEN n % 1000 = 0 THEN 'new' ELSE 'done' END::app.state AS state FROM generate_series(1, 60000) AS n; ANALYZE`)
	h := e2e.OnDatabase(config, "PGOPTIONS=-c search_path=app")
	const sql = "SELECT * FROM jobs WHERE state = 'new' ORDER BY id LIMIT 5"
	for _, printed := range []string{
		e2e.FindingsOf(t, h.Output(t, "run", "-c", sql, "--format", "json"))[0].Script,
		e2e.TryOf(t, h, "-c", sql, "--twin", "--finding", "1").Script,
		h.Output(t, "indexes", "--propose", e2e.WriteFile(t, "q.sql", sql)),
	} {
		e2e.WantText(t, printed, "::state")
		if strings.Count(printed, "SET search_path = app;") != 1 {
			t.Errorf("the path is not set once in:\n%s", printed)
		}
	}
}

func TestAFixThatWasFoundWithoutTheRowPoliciesSaysSo(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, tenantsSQL, "ALTER TABLE notes ENABLE ROW LEVEL SECURITY"))
	file := e2e.WriteFile(t, "q.sql", "SELECT * FROM notes WHERE id = 5")
	e2e.WantText(t, h.Output(t, "try", file), "bypassed the row security policies of")
	e2e.WantText(t, h.Output(t, "indexes", "--propose", file), "bypassed the row security policies of")
}

func TestASearchThatRunsOutOfTimeIsNotComplete(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, tenantsSQL))
	printed := h.Output(t, "try", "-c", "SELECT * FROM notes WHERE id = 5 AND pg_sleep(60) IS NOT NULL", "--twin", "--time-limit", "1s",
		"--index", "CREATE INDEX ON notes (id)", "--format", "json")
	got := e2e.Decode[struct {
		Complete bool
		Twin     struct {
			Blocks *float64 `json:"twin_blocks"`
		}
	}](t, printed)
	if got.Complete || got.Twin.Blocks != nil {
		t.Errorf("nothing was measured, but got %+v", got)
	}
}

func TestAComparisonInWhichEveryQueryFailsHasFailed(t *testing.T) {
	t.Parallel()
	bad := e2e.WriteFile(t, "bad.sql", "SELECT 1 / 0")
	e2e.WantExit(t, e2e.OnDatabase(pgtest.Empty(t)).Run(t, "compare", bad, bad), e2e.ExitFailed, "division by zero", "nothing was compared")
}

func TestOnlyARewriteWithTheSameRowsWins(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, salesSQL))
	try := func(rewrites ...string) e2e.TryResult {
		args := []string{"-c", "SELECT id FROM sales WHERE shop * shop = 777 * 777"}
		for _, sql := range rewrites {
			args = append(args, "--rewrite", e2e.WriteFile(t, "rewrite.sql", sql))
		}
		return e2e.TryOf(t, h, args...)
	}
	const (
		right   = "SELECT id FROM sales WHERE shop IN (777, -777)"
		wrong   = "SELECT id FROM sales WHERE id < 3"
		refused = "SELECT absent FROM sales"
		writing = "DELETE FROM sales RETURNING id"
		endless = "SELECT count(*) FROM sales a, sales b, sales c"
	)
	got := try(wrong, refused, writing, endless, right)
	if got.Query != right || got.SQL != "" || !*got.Cures[0].SameRows || *got.FixWith(t, wrong).SameRows {
		t.Errorf("want the right rewrite, and not the cheapest: %+v", got)
	}
	e2e.WantText(t, got.FixWith(t, refused).Reason, `"absent" does not exist`)
	e2e.WantText(t, got.FixWith(t, writing).Reason, "--allow-writes")
	e2e.WantText(t, got.FixWith(t, endless).Result, "timed out")
	if got = try(wrong); got.Query != "" || !strings.Contains(got.Verdict[0], "returns different rows (2 rows against 400)") {
		t.Errorf("a wrong rewrite is no cure: %+v", got)
	}
}

func TestRowsThatDifferForOneOfTheUsersValuesAreNotCalledTheSame(t *testing.T) {
	t.Parallel()
	// The sales of shop 777 have different codes. Those of shop 1 tie.
	const sql = "SELECT id FROM sales WHERE shop + 0 = @shop ORDER BY code LIMIT 1"
	rewrite := e2e.WriteFile(t, "rewrite.sql", "SELECT id FROM sales WHERE shop = @shop ORDER BY code, id DESC LIMIT 1")
	got := e2e.TryOf(t, e2e.OnDatabase(pgtest.Empty(t, salesSQL)), "-c", sql, "--rewrite", rewrite, "--param", "shop=1", "--param", "shop=777")
	if got.Query != "" || got.Cures[0].SameRows != nil {
		t.Errorf("%+v", got)
	}
	e2e.WantText(t, got.Cures[0].Reason, "equal sort keys", "for another value of shop")
}

func TestTryRanksIndexesOnASeedAndLeavesAHealthyQueryAlone(t *testing.T) {
	t.Parallel()
	seed := e2e.WriteFile(t, "sales.sql", salesSQL)
	const wide, useless = "CREATE INDEX ON sales (code, id, shop)", "CREATE INDEX ON sales (note)"
	got := e2e.TryOf(t, e2e.Shared(t), "--dataset", seed, "-c", salesByCode, "--index", useless, "--index", wide, "--all")
	if !strings.HasSuffix(got.SQL, "(code);") || got.Cures[0].Bytes >= got.FixWith(t, "(code, id, shop)").Bytes || got.Inserts.With == 0 {
		t.Errorf("of two indexes that gain as much, the smaller wins: %+v", got)
	}
	// It was tried after another had been built, which must have been undone.
	if last := got.FixWith(t, "sales (note)"); last.After != last.Before || last.Script != "" {
		t.Errorf("a useless index gains nothing, and gets no script: %+v", last)
	}
	if got = e2e.TryOf(t, e2e.Shared(t), "--dataset", seed, "-c", salesByCode, "--index", useless); got.SQL+got.Script != "" || !got.Measured {
		t.Errorf("a cure that did not help is not chosen: %+v", got)
	}
	if got = e2e.TryOf(t, e2e.Shared(t), "--dataset", seed, "-c", "SELECT * FROM sales WHERE id = 7"); got.SQL+got.Query != "" || len(got.Cures) > 0 {
		t.Errorf("a query with no finding gets no cure: %+v", got)
	}
}

func TestASearchEndsOnTimeOrOnCtrlCAndKeepsWhatIsDone(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, salesSQL)
	args := []string{"-c", salesByCode}
	for _, sql := range []string{"SELECT note FROM sales WHERE code IN (7)", "SELECT pg_sleep(9) AS awaited", "SELECT 'never'"} {
		args = append(args, "--rewrite", e2e.WriteFile(t, "rewrite.sql", sql))
	}
	got := e2e.TryOf(t, e2e.OnDatabase(config), append(args, "--time-limit", "1900ms")...)
	e2e.WantText(t, got.FixWith(t, "never").Reason, "time limit of 1.9s")
	e2e.WantText(t, got.FixWith(t, "awaited").Reason, "time limit of 1.9s")

	s := e2e.OnDatabase(config).Start(t, append([]string{"try", "--format", "text"}, args...)...)
	const sleeping = "SELECT count(*)::text FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"
	e2e.Observe(t, config).Await(t, time.Minute, sleeping, "1")
	s.Signal(syscall.SIGINT)
	s.Wait()
	e2e.WantText(t, s.Raw(), "The search was stopped", "gain under 1.3x", "not tried")
}

func TestTryCuresAQueryThatDoesNotFinish(t *testing.T) {
	t.Parallel()
	const quadratic = "SELECT (SELECT count(*) FROM sales b WHERE b.code = a.code) FROM sales a WHERE a.id <= 3000"
	got := e2e.TryOf(t, e2e.Shared(t), "--dataset", e2e.WriteFile(t, "sales.sql", salesSQL), "-c", quadratic, "--timeout", "1s", "--finding", "1")
	e2e.WantText(t, got.SQL, "(code)")
	e2e.WantText(t, got.Verdict[0], "did not finish in 1s")
}

func TestCompareChecksRowsForEachValue(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, salesSQL))
	first := e2e.WriteFile(t, "first.sql", "SELECT id, note FROM sales WHERE shop = @shop AND id < 500")
	second := e2e.WriteFile(t, "second.sql", "SELECT id, note FROM sales WHERE shop = @shop AND id <= 400")
	args := []string{"compare", first, second, "--runs", "1", "--fail-on", "other-rows", "--param", "shop=777"}
	e2e.WantText(t, h.Output(t, args...), "returns the same rows as the first")

	args = append(args, "--param", "shop=1", "--param", "shop=999")
	run := h.Run(t, append(args, "--format", "json")...)
	e2e.WantExit(t, run, e2e.ExitCheck, "with shop = 1: it returns different rows", "0 rows against 49")
	type row struct {
		Value, Verdict string
		SameRows       *bool `json:"same_rows"`
	}
	rows := e2e.Decode[struct{ Rows []row }](t, run.Stdout).Rows
	if len(rows) != 6 || !*rows[1].SameRows || *rows[3].SameRows || rows[5].SameRows != nil || rows[3].Verdict != "✗ other rows" {
		t.Errorf("want same, other and unknown rows: %+v", rows)
	}
	e2e.WantText(t, h.Run(t, args...).Stdout, "From first.sql: (402,secret")
	masked := h.Run(t, append(args, "--redact")...)
	if all := masked.Stdout + masked.Stderr; strings.Contains(all, "secret") || strings.Contains(all, "shop = 1") {
		t.Errorf("rows or values are not masked:\n%s", all)
	}
}

func TestAMissingParameterIsOfferedValues(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, salesSQL))
	const sql = "SELECT * FROM sales WHERE shop = @shop AND id > @after LIMIT @most"
	e2e.WantExit(t, h.Run(t, "run", "-c", sql), e2e.ExitFailed, "shop is for sales.shop: 1 (common, 49% of the rows)", "(rare,", "after is for sales.id", "most is for LIMIT")
	if masked := h.Run(t, "run", "-c", sql, "--redact").Stderr; strings.Contains(masked, "common") {
		t.Errorf("values are offered under --redact: %s", masked)
	}
}

func TestRunAndTryTakeValuesFromAComment(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, salesSQL))
	file := e2e.WriteFile(t, "q.sql", "-- params: shop = 777, most = 5\nSELECT * FROM sales WHERE shop = @shop ORDER BY id DESC LIMIT @most")
	e2e.WantText(t, h.Output(t, "run", file), "· 5 rows")
	e2e.WantText(t, h.Output(t, "run", file, "--param", "most=9"), "· 9 rows")
	e2e.WantText(t, h.Output(t, "try", file), "It is worse for shop = 1 (common)")
	s := h.Start(t, "run", file)
	s.WaitFor("· 5 rows")
	s.Quit()
	e2e.WantExit(t, h.Run(t, "run", "-c", "SELECT $1::int"), e2e.ExitFailed, "values for $1 (integer)")
}

func TestAnEditedCommentGivesItsNewValues(t *testing.T) {
	t.Parallel()
	editor := e2e.WriteFile(t, "edit.sh", `sed 's/most = 5/most = 7/' "$1" > "$1.new" && mv "$1.new" "$1"`)
	h := e2e.OnDatabase(pgtest.Empty(t, salesSQL), "VISUAL=", "EDITOR=sh "+editor)
	file := e2e.WriteFile(t, "q.sql", "-- params: shop = -1, most = 5\nSELECT * FROM sales WHERE shop = @shop LIMIT @most")
	s := h.Start(t, "run", file, "--param", "shop=777")
	s.WaitFor("· 5 rows")
	s.Press("E")
	s.WaitFor("· 7 rows")
	s.Quit()
}
