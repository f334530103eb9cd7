package study

import (
	"os"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/uitest"
)

func TestHotLeafInJSON(t *testing.T) {
	t.Parallel()
	for args, loops := range map[string]float64{
		"V3b":                    1000,
		"V3b --cursor mixed":     500,
		"V3b --cursor 80":        0,
		"V3b --indexes covering": 0,
		"V3b --indexes final":    0,
		"v0":                     0,
	} {
		t.Run(args, func(t *testing.T) {
			t.Parallel()
			hot := e2e.HotLeaves(t, e2e.Shared(t).Output(t, strings.Fields("run "+args+" --warmups 0 --format json")...))
			if loops == 0 {
				if len(hot) > 0 {
					t.Errorf("nothing should be hot: %+v", hot)
				}
				return
			}
			if len(hot) != 1 || hot[0].Label != "o11_s109M" || hot[0].Loops != loops || hot[0].HeapBlocks < 65*loops || hot[0].HeapBlocks > 75*loops {
				t.Errorf("got %+v, want o11_s109M alone, with %v loops of about 70 heap blocks", hot, loops)
			}
		})
	}
}

func TestRedirectedOutputIsPlainText(t *testing.T) {
	t.Parallel()
	output := e2e.Shared(t).Output(t, "--warmups", "0", "--topics", "100")
	e2e.WantText(t, output, e2e.HotVerdict)
	if strings.Contains(output, "\x1b") {
		t.Errorf("escape sequences in %q", output)
	}
}

func TestOpenNeedsNoServer(t *testing.T) {
	t.Parallel()
	h := uitest.Hotleaf{Home: uitest.NewHome(t), Env: []string{"HOTLEAF_PG_BIN=" + t.TempDir()}}
	if hot := e2e.HotLeaves(t, h.Output(t, "open", e2e.RecordedPlan, "--format", "json")); len(hot) != 1 || hot[0].Label != "o11_s109M" {
		t.Errorf("hot: %+v", hot)
	}
	if stored, err := os.ReadDir(h.Home); err != nil || len(stored) > 0 {
		t.Errorf("open stored %v (%v)", stored, err)
	}
}

func TestATimeoutFailsAndPrintsTheEstimate(t *testing.T) {
	t.Parallel()
	result := e2e.Shared(t).Run(t, "run", "V3b", "--timeout", "5ms")
	if result.Code != e2e.ExitFailed {
		t.Errorf("code %d", result.Code)
	}
	e2e.WantText(t, result.Stderr, "timed out", "--timeout")
	e2e.WantText(t, result.Stdout, "estimates only", "did not finish in 5ms")
}

func TestBadInput(t *testing.T) {
	t.Parallel()
	none := uitest.Hotleaf{}
	for _, c := range []struct {
		h    uitest.Hotleaf
		args string
		code int
		says []string
	}{
		{none, "run V9", e2e.ExitUsage, []string{"V9", "V0b", "V3b-prod", "V5"}},
		{none, "run V3b --indexes best", e2e.ExitUsage, []string{"best", "legacy", "covering", "final", "keys-only", "bare"}},
		{none, "run V3b --dataset big", e2e.ExitUsage, []string{"big", "hotspot"}},
		{none, "run V3b --cursor 101", e2e.ExitUsage, []string{"101", "percentage", "mixed", "uniform:20-80", "laggard", "@FILE"}},
		{none, "run V3b --format xml", e2e.ExitUsage, []string{"xml", "json"}},
		{none, "run V3b --timeout 0", e2e.ExitUsage, []string{"--timeout", "30s"}},
		{none, "run V3b --set fsync=off", e2e.ExitUsage, []string{"fsync"}},
		{none, "run V3b --timeout 30", e2e.ExitUsage, []string{"unit", "30s"}},
		{none, "db psql -l", e2e.ExitUsage, []string{"hotleaf db psql -- "}},
		{none, "run", e2e.ExitUsage, []string{"too few", "hotleaf run V3b"}},
		{none, "V3b", e2e.ExitUsage, []string{"hotleaf run V3b"}},
		{none, "db stats", e2e.ExitUsage, []string{"Did you mean status?"}},
		{none, "open absent.json", e2e.ExitFailed, []string{"absent.json", "no such file"}},
		{uitest.Hotleaf{Stdin: `[{"Plan": {`}, "open -", e2e.ExitFailed, []string{"standard input"}},
		{uitest.Hotleaf{Env: []string{"HOTLEAF_PG_BIN=" + t.TempDir()}}, "run V3b", e2e.ExitFailed,
			[]string{"To install PostgreSQL: ", "open " + strings.TrimPrefix(e2e.RecordedPlan, "../../../")}},
	} {
		t.Run(c.args, func(t *testing.T) {
			t.Parallel()
			result := c.h.Run(t, strings.Fields(c.args)...)
			if result.Code != c.code || result.Stdout != "" {
				t.Errorf("got %+v, want code %d and no standard output", result, c.code)
			}
			e2e.WantText(t, result.Stderr, c.says...)
		})
	}
}

func TestAdviceOutlastsTheExplorer(t *testing.T) {
	t.Parallel()
	s := uitest.Hotleaf{Env: []string{"HOTLEAF_PG_BIN=" + t.TempDir()}}.Start(t)
	s.WaitFor("To install PostgreSQL")
	s.Press("q")
	if code := s.Wait(); code != e2e.ExitFailed {
		t.Errorf("code %d", code)
	}
	e2e.WantText(t, s.Screen(), "To install PostgreSQL", "docs/examples/hotspot.json")
}

func TestAnIndexIsNotBlamedForItsOrderWhenNoOtherWouldHelp(t *testing.T) {
	t.Parallel()
	for _, indexes := range []string{"legacy", "final"} {
		findings := e2e.Shared(t).Output(t, "run", "V0", "--indexes", indexes, "--topics", "200", "--warmups", "0", "--table", "findings")
		if strings.Contains(findings, "wrong order") {
			t.Errorf("%s:\n%s", indexes, findings)
		}
	}
}
