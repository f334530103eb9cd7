package files

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

func gzipped(t testing.TB, text string) string {
	t.Helper()
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write([]byte(text)) // Close reports the error
	if err := packer.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestEveryPlanOfALogIsThereHoweverItComes(t *testing.T) {
	t.Parallel()
	const plans = 300 // several of the blocks that a log is kept in
	log := e2e.AutoExplainLog(plans)
	type printed struct {
		Plans []struct {
			Query    string
			Duration float64 `json:"duration_ms"`
			Nodes    []map[string]any
		}
		Queries []struct {
			Count int
			Plans []struct{ Number int }
		}
	}
	for _, c := range []struct{ path, stdin string }{
		{e2e.WriteFile(t, "pg.log", log), ""}, {e2e.WriteFile(t, "pg.log.gz", gzipped(t, log)), ""}, {"-", log}, {"-", gzipped(t, log)},
	} {
		h := uitest.Hotleaf{Stdin: c.stdin}
		e2e.WantText(t, h.Output(t, "open", c.path), "300 plans of 50 queries", "Plan 300 is shown below", "FROM events49 ")
		all := e2e.Decode[printed](t, h.Output(t, "open", c.path, "--format", "json"))
		if len(all.Plans) != plans || len(all.Queries) != e2e.LoggedQueries || all.Queries[0].Count != 6 || all.Queries[0].Plans[0].Number != plans {
			t.Fatalf("%s: %d plans, and the queries %+v", c.path, len(all.Plans), all.Queries)
		}
		for i, p := range all.Plans {
			if !strings.Contains(p.Query, fmt.Sprintf("events%d ", i%e2e.LoggedQueries)) || fmt.Sprintf("%.2f", p.Duration) != fmt.Sprintf("%.2f", 1000+float64(i+1)/100) {
				t.Errorf("plan %d is %s, in %v ms", i+1, p.Query, p.Duration)
			}
		}
		one := e2e.Decode[printed](t, h.Output(t, "open", c.path, "--format", "json", "--plan", "123"))
		if len(one.Plans) != 1 || !reflect.DeepEqual(one.Plans[0], all.Plans[122]) {
			t.Errorf("--plan 123 gave %+v", one.Plans)
		}
		e2e.WantText(t, h.Output(t, "open", c.path, "--plan", "123", "--table", "nodes"), "events22")
		e2e.WantExit(t, h.Run(t, "open", c.path, "--table", "nodes"), e2e.ExitUsage, "there are 300 plans")
		e2e.WantExit(t, h.Run(t, "open", c.path, "--fail-on", "buffers>1000"), e2e.ExitCheck, ", plan 1: ", ", plan 170: ", ", plan 300: ")
	}
	h := uitest.Hotleaf{Stdin: log}
	e2e.WantExit(t, h.Run(t, "open", "-", "--fail-on", "hot"), e2e.ExitCheck, "plan 1: p0 is hot", "plan 170: p7 is hot")
	e2e.WantExit(t, h.Run(t, "open", "-", "--fail-on", "findings"), e2e.ExitCheck, ", plan 1: ", ", plan 170: ")
}

func TestALogIsMaskedAndConsultedThroughout(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t))
	_, dsn, _ := strings.Cut(h.Env[0], "=")
	path := e2e.WriteFile(t, "pg.log", e2e.AutoExplainLog(120))
	for _, flags := range [][]string{{}, {"--format", "json"}, {"--dsn", dsn}, {"--plan", "7", "--dsn", dsn}} {
		e2e.WantNoText(t, h.Output(t, append([]string{"open", path, "--redact"}, flags...)...), "secret", "account_id = 7")
	}
	if count := strings.Count(h.Output(t, "open", path, "--dsn", dsn, "--format", "json"), "Checked against the current catalog"); count != 120 {
		t.Errorf("%d plans were read against the catalog", count)
	}
}

// browse goes from a log's queries to the plans of the first, and into the slowest.
func browse(s *uitest.Terminal, plans int) {
	s.WaitFor("plans of 50 queries")
	s.Press("enter")
	s.WaitFor("what ran", "2025-03-0")
	s.Press("down", "enter")
	s.WaitFor(fmt.Sprint("plan ", plans-e2e.LoggedQueries), "self time")
}

func TestALogIsBrowsed(t *testing.T) {
	t.Parallel()
	s := uitest.Hotleaf{Stdin: e2e.AutoExplainLog(300)}.Start(t, "open", "-")
	browse(s, 300)
	s.Quit()
}
