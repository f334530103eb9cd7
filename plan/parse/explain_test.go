package parse_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/explain"
	"example.com/hotleaf/plan/plantest"
)

func explained(p *plan.Plan) string {
	lines, _ := explain.Lines(p, p.Root)
	return strings.Join(lines, "\n") + "\n"
}

var (
	times = regexp.MustCompile(`\d+\.\d{3}\b|RI_ConstraintTrigger_\w+`) // and the names of triggers, which are made anew
	// Two runs differ in these lines. JSON cannot tell no rows removed from a few that round to none.
	unsteady = regexp.MustCompile(`(?m)^ *(Query Identifier: .*|I/O Timings: .*|WAL: .*|Rows Removed by .*: 0|Planning:(\n  .*)*)\n`)
)

func steady(text string) string {
	return times.ReplaceAllString(unsteady.ReplaceAllString(text, ""), "T")
}

func TestExplainMatchesTheServersTextAndOpensAgain(t *testing.T) {
	session := plantest.Connect(t, pgtest.Empty(t, formatsSchema))
	plantest.Check(t, func(t *rapid.T) {
		options, sql, setup := drawExplain(t)
		if rapid.IntRange(0, 19).Draw(t, "jit") == 19 {
			setup = append(setup, "SET LOCAL jit = on", "SET LOCAL jit_above_cost = 0")
		}
		session.Output(t, options, sql, setup...) // fills the caches
		text := session.Output(t, options, sql, setup...)
		if got := explained(plantest.Parse(t, text)); got != text {
			t.Fatalf("the server's text comes back changed:\n%s", udiff.Unified("server", "ours", text, got))
		}
		original := session.Explain(t, options+", FORMAT JSON", sql, setup...)
		ours := explained(original)
		// Which process gets which rows is a race.
		racing := strings.Contains(text, "Workers Launched")
		if !racing && steady(ours) != steady(text) {
			t.Fatalf("JSON is not written as the server's text:\n%s", udiff.Unified("server", "ours", steady(text), steady(ours)))
		}
		again := plantest.Parse(t, ours)
		if faults := differences(flatten(again), flatten(original)); faults != nil || again.Total != original.Total {
			t.Fatalf("it opens as another plan, with the totals %v for %v:\n%s\n%s", again.Total, original.Total, strings.Join(faults, "\n"), ours)
		}
	})
}

func TestExplainLetsNoControlCharacterThrough(t *testing.T) {
	p := plantest.Parse(t, `{"Plan": {"Node Type": "Seq Scan", "Relation Name": "t\u001b]0;x\u0007", "Filter": "(a = '\u009b')"}}`)
	if text := explained(p); strings.ContainsAny(text, "\x1b\a\u009b") {
		t.Errorf("%q", text)
	}
}
