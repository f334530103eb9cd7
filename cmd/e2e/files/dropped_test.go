package files

import (
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

func TestARepeatedFlagIsWarnedOf(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, e2e.ShopSQL))
	const query = "SELECT * FROM orders WHERE shop = $1 AND id > $2"
	for warned, flags := range map[string][]string{
		"":                    {"run", "--param", "1=1", "--set", "jit=off", "--set", "work_mem=1MB", "--fail-on", "hot", "--fail-on", "buffers>999"},
		"--param 1":           {"run", "--param", "$1=7", "--param=1=8"},
		"--set work_mem":      {"run", "--set", "work_mem=1MB", "--set", "WORK_MEM=2MB"},
		"--fail-on buffers>N": {"run", "--fail-on", "buffers>1,buffers>999"},
		"--command":           {"run", "-c", "SELECT $1::int, $2::int"},
	} {
		got := h.Run(t, append(flags, "-c", query, "--param", "1=1", "--param", "2=2")...)
		e2e.WantExit(t, got, 0)
		if count := strings.Count(got.Stderr, "more than once"); count != min(1, len(warned)) || !strings.Contains(got.Stderr, warned) {
			t.Errorf("%q: %s", flags, got.Stderr)
		}
	}
}

const rulesSQL = `CREATE TABLE notes (id int); CREATE TABLE audit (id int); CREATE TABLE ignored (id int);
CREATE RULE audited AS ON INSERT TO notes DO ALSO (NOTIFY noted; INSERT INTO audit SELECT max(id) FROM orders, generate_series(1, 2));
CREATE RULE ignoring AS ON INSERT TO ignored DO INSTEAD NOTHING`

func TestEveryPlanOfARuleIsShown(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, e2e.ShopSQL, rulesSQL))
	h.Home = uitest.NewHome(t)
	insert := []string{"run", "--allow-writes", "-c", "INSERT INTO notes VALUES (4242)"}
	e2e.WantText(t, h.Output(t, insert...), "plan 1 of 2", "notes", "plan 2 of 2", "audit")
	e2e.WantText(t, h.Output(t, "history"), "plan 1 of 2", "plan 2 of 2")
	e2e.WantText(t, h.Output(t, "open", "history:last"), "plan 1 of 2")
	masked := h.Output(t, append(insert, "--format", "json", "--redact")...)
	if plans := e2e.Decode[struct{ Plans []struct{ Title string } }](t, masked).Plans; len(plans) != 2 || strings.Contains(masked, "(4242)") {
		t.Errorf("as masked JSON: %s", masked)
	}
	e2e.WantExit(t, h.Run(t, append(insert, "--fail-on", "buffers>4")...), e2e.ExitCheck, "SQL, plan 2: ")
	e2e.WantExit(t, h.Run(t, append(insert, "--table", "nodes")...), 0, "this is plan 1 of 2")
	e2e.WantText(t, h.Output(t, "compare", "--allow-writes", "--runs", "1", e2e.WriteFile(t, "note.sql", insert[3])), "into 2 statements")
	e2e.WantExit(t, h.Run(t, "run", "--allow-writes", "-c", "INSERT INTO ignored VALUES (1)"), e2e.ExitFailed, "(CREATE RULE) replaces the statement")
}
