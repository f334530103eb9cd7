package workloads

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

// railsLog is a request that reads some tickets one by one. Their ids begin with 1777.
func railsLog(tickets int) string {
	log := "Started GET \"/tickets\" for 127.0.0.1\n"
	for i := range tickets {
		log += fmt.Sprintf("  Ticket Load (0.4ms)  SELECT * FROM tickets WHERE id = $1 LIMIT $2  [[\"id\", 1777%d], [\"LIMIT\", 1]]\n", i)
	}
	return log + "Completed 200 OK in 61ms\n"
}

func TestAnApplicationsLogIsCheckedAndRun(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, ticketsSQL))
	sound, repeated := e2e.WriteFile(t, "test.log", railsLog(2)), e2e.WriteFile(t, "test.log", railsLog(9))

	baseline := filepath.Join(t.TempDir(), "hotleaf.yaml")
	e2e.WantExit(t, h.Run(t, "check", sound, "--baseline", baseline, "--update"), 0)
	e2e.WantNoText(t, e2e.FileText(t, baseline), "1777")
	worse := h.Run(t, "check", repeated, "--baseline", baseline)
	e2e.WantExit(t, worse, 3)
	e2e.WantText(t, worse.Stdout, "It has a new finding: n-plus-one", "N+1: sent 9 times in one request", "includes or preload")
	e2e.WantExit(t, h.Run(t, "check", repeated, "--fail-on", "findings"), 3)

	for _, command := range []string{"check", "run"} {
		e2e.WantText(t, h.Output(t, command, repeated, "--format", "json"), "17770")
		masked := h.Run(t, command, repeated, "--format", "json", "--redact")
		e2e.WantNoText(t, masked.Stdout+masked.Stderr, "1777")
		e2e.WantText(t, masked.Stdout+masked.Stderr, "One request sent it 9 times")
	}

	// A BigDecimal hides the index of a column of integers, and the server could not infer a type for the test for NULL.
	java := "==>  Preparing: SELECT * FROM tickets WHERE id = ? AND (? IS NULL OR state = ?)\n==> Parameters: 7(BigDecimal), null, null\n"
	e2e.WantText(t, h.Output(t, "run", "-c", java), "Seq Scan")

	// Ecto logs an enum's name, and sends its number.
	enum := e2e.WriteFile(t, "enum.log", railsLog(1)+"[debug] QUERY OK db=1.0ms\nSELECT * FROM tickets WHERE owner = $1 [:admin]\n")
	e2e.WantText(t, h.Output(t, "check", enum), "it failed with the parameter values from the application's log")

	e2e.WantText(t, h.Run(t, "open", sound).Stderr, "is an application's log")

	both := e2e.WriteFile(t, "both.log", railsLog(1)+java)
	choice := h.Run(t, "run", both).Stderr
	e2e.WantText(t, choice, "contains 2 queries")
	name := strings.Fields(strings.Split(choice, "\n")[1])[1]
	e2e.WantText(t, h.Output(t, "check", both), "log:"+name)
	e2e.WantText(t, h.Output(t, "run", both+":"+name), "tickets_pkey")
}
