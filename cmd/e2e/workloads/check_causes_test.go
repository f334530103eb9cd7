package workloads

import (
	"path/filepath"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

func TestARunADiffAndAFailedBaselineNameTheSameCause(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t,
		"CREATE TABLE sale AS SELECT g AS shop, repeat('x', 200) AS pad FROM generate_series(1, 5000) AS g",
		"CREATE INDEX sale_by_shop ON sale (shop) WHERE pad <> 'secret'", "ANALYZE sale")
	h := e2e.OnDatabase(config)
	h.Home = uitest.NewHome(t)
	query := e2e.WriteFile(t, "q.sql", "SELECT * FROM sale WHERE shop = 7 AND pad <> 'secret'")
	baseline, saved := filepath.Join(filepath.Dir(query), "baseline.yaml"), filepath.Join(t.TempDir(), "before.json")
	h.Output(t, "check", query, "--baseline", baseline, "--update", "--set", "app.tenant=secret")
	e2e.WantNoText(t, e2e.FileText(t, baseline), "secret")
	e2e.WantNoText(t, h.Output(t, "run", query, "--save", saved), "Worse than")

	pgtest.Exec(t, config, "DROP INDEX sale_by_shop")
	const cause = "The index sale_by_shop on sale is gone."
	e2e.WantText(t, h.Output(t, "run", query), "Worse than an earlier run", "buffers rose from", cause, "hotleaf diff history:")
	e2e.WantText(t, h.Output(t, "diff", saved, "history:last"), cause, "Before: 2")
	e2e.WantExit(t, h.Run(t, "check", query, "--baseline", baseline), e2e.ExitCheck, cause)
	e2e.WantText(t, h.Run(t, "check", query, "--baseline", baseline, "--format", "json").Stdout, `"kind": "index"`, `"name": "sale_by_shop"`)
}

func TestAQueryThatNoLongerFinishesIsWorseThanItsLastRun(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t))
	h.Home = uitest.NewHome(t)
	h.Output(t, "run", "-c", "SELECT pg_sleep(0)")
	e2e.WantExit(t, h.Run(t, "run", "-c", "SELECT pg_sleep(60)", "--timeout", "1s"), e2e.ExitFailed, "this time it did not finish", "is 60, and was 0")
}
