package files

import (
	"path/filepath"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

func TestNoGatePassesOnAnIncompletePlan(t *testing.T) {
	t.Parallel()
	const text = `Append (actual time=0.100..0.200 rows=5 loops=1)
  Buffers: shared hit=2
  ->  Seq Scan on a (actual time=0.100..0.150 rows=5 loops=1)
        Buffers: shared hit=2
`
	whole, cut := e2e.WriteFile(t, "whole.txt", text), e2e.WriteFile(t, "cut.txt", text+"  ...\n")
	saved := filepath.Join(t.TempDir(), "run.json")
	h := uitest.Hotleaf{Home: uitest.NewHome(t)}
	e2e.WantExit(t, h.Run(t, "open", cut, "--redact", "--save", saved), 0)
	for _, condition := range []string{"hot", "findings", "buffers>100"} {
		e2e.WantExit(t, h.Run(t, "open", whole, "--fail-on", condition), 0)
		e2e.WantExit(t, h.Run(t, "open", cut, "--fail-on", condition), e2e.ExitCheck, "incomplete")
		e2e.WantExit(t, h.Run(t, "open", saved, "--fail-on", condition), e2e.ExitCheck, "incomplete")
	}
	e2e.WantExit(t, h.Run(t, "diff", cut, whole, "--fail-on", "buffers>+20%"), e2e.ExitCheck, "incomplete")
	beside := e2e.WriteFile(t, "two.txt", "```\n"+text+"```\n```\n"+text[:30])
	e2e.WantExit(t, h.Run(t, "open", beside, "--fail-on", "hot"), e2e.ExitCheck, "skipped")
}

func TestARulesFurtherPlansAreNotDroppedInSilence(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, `CREATE TABLE a (n int); CREATE TABLE b (n int);
		CREATE RULE copy AS ON INSERT TO a DO ALSO INSERT INTO b VALUES (new.n)`))
	saved := filepath.Join(t.TempDir(), "run.json")
	result := h.Run(t, "run", "-c", "INSERT INTO a VALUES (1)", "--no-analyze", "--fail-on", "findings", "--save", saved)
	e2e.WantExit(t, result, 0, "plan 1 of 2", "plan 2 of 2", "--save wrote only the first plan")
	e2e.WantExit(t, h.Run(t, "open", saved, "--fail-on", "findings"), e2e.ExitCheck, "incomplete", "has 2 plans, and this is only the first")
}
