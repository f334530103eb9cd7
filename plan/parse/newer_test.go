package parse_test

import (
	"strings"
	"testing"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/plan/redact"
)

// These plans are written from what is published of each server's output. They were not recorded.

const text19 = `Nested Loop (actual rows=100.00 loops=1)
  Buffers: shared read=320
  WAL: records=2 fpi=1 bytes=8300 fpi bytes=8192 buffers full=1
  ->  Seq Scan on parcels p (actual rows=100.00 loops=1)
        Prefetch: avg=11.35 max=64 capacity=204
        I/O: count=24 waits=0 size=13.33 in-progress=2.33
        Buffers: shared read=320
  ->  Memoize (actual rows=1.00 loops=100)
        Estimates: capacity=10 distinct keys=9 lookups=100 hit percent=91.25%
        ->  Result (actual rows=1.00 loops=9)
              Replaces: Scan on c
Planning Time: 0.200 ms
Supplied Plan Advice:
  HASH_JOIN(x) /* not matched */
Generated Plan Advice:
  JOIN_ORDER(p
    c)
  NESTED_LOOP_MEMOIZE(c)
Execution Time: 95.000 ms
`

const json19 = `[{"Plan": {"Node Type": "Nested Loop", "Join Type": "Inner", "Actual Rows": 100.00, "Actual Loops": 1,
  "Shared Read Blocks": 320, "WAL Records": 2, "WAL FPI": 1, "WAL Bytes": 8300, "WAL FPI Bytes": 8192, "WAL Buffers Full": 1, "Plans": [
  {"Node Type": "Seq Scan", "Relation Name": "parcels", "Alias": "p", "Actual Rows": 100.00, "Actual Loops": 1,
   "Average Prefetch Distance": 11.35, "Max Prefetch Distance": 64, "Prefetch Capacity": 204,
   "I/O Count": 24, "I/O Waits": 0, "Average I/O Size": 13.33, "Average I/Os In Progress": 2.33, "Shared Read Blocks": 320},
  {"Node Type": "Memoize", "Actual Rows": 1.00, "Actual Loops": 100,
   "Estimated Capacity": 10, "Estimated Distinct Lookup Keys": 9, "Estimated Lookups": 100, "Estimated Hit Percent": 91.25,
   "Plans": [{"Node Type": "Result", "Actual Rows": 1.00, "Actual Loops": 9, "Replaces": "Scan on c"}]}]},
  "Planning Time": 0.200, "Supplied Plan Advice": "HASH_JOIN(x) /* not matched */\n",
  "Generated Plan Advice": "JOIN_ORDER(p\n  c)\nNESTED_LOOP_MEMOIZE(c)", "Execution Time": 95.000}]`

func TestAPlanOfPostgreSQL19IsReadWhole(t *testing.T) {
	fromText, fromJSON := plantest.Parse(t, text19), plantest.Parse(t, json19)
	if faults := differences(flatten(fromText), flatten(fromJSON)); faults != nil {
		t.Errorf("the text and the JSON differ: %q", faults)
	}
	for name, p := range map[string]*plan.Plan{"text": fromText, "JSON": fromJSON, "redacted": redact.Plan(fromText)} {
		if got := explained(p); got != text19 || len(p.Warnings) > 0 {
			t.Errorf("%s has the warnings %q, and is written as:\n%s", name, p.Warnings, got)
		}
	}
}

func TestPlanAdviceIsReadWhereverThePlanEnds(t *testing.T) {
	const advised = "Seq Scan on t\nGenerated Plan Advice:\n  SEQ_SCAN(t)\n  NO_GATHER(t)"
	for _, text := range []string{advised, advised + "\n(4 rows)\n", advised + "\n\n  Why is this slow?", strings.ReplaceAll(advised, "  ", "")} {
		p := plantest.Parse(t, text)
		if got := p.Fields.Text(plan.GeneratedAdvice); got != "SEQ_SCAN(t)\nNO_GATHER(t)" || len(p.Warnings) > 0 {
			t.Errorf("%q has the advice %q and the warnings %q", text, got, p.Warnings)
		}
	}
}

func TestACutBeforeANamedSubplanIsNoticed(t *testing.T) {
	if p := plantest.Parse(t, "Seq Scan on t\n  Filter: (NOT (ANY (id = (hashed SubPlan any_1).col1)))\n"); !p.Incomplete {
		t.Errorf("it is taken for whole, with the warnings %q", p.Warnings)
	}
}

func TestYugabytesStorageFilterIsAFilter(t *testing.T) {
	const scan = `Seq Scan on parcels (actual rows=3 loops=1)
        Storage Filter: (recipient = 'a'::text)
        Filter: (sent < now())
        Rows Removed by Filter: 7
        Storage Table Rows Scanned: 5000`
	for above, removed := range map[string]float64{"Sort": 4997, "Limit": 7} {
		p := plantest.Parse(t, above+" (actual rows=3 loops=1)\n  ->  "+scan)
		n := p.Nodes[1]
		if got := n.Fields.Text("Filter"); got != "((recipient = 'a'::text) AND (sent < now()))" || n.RowsRemoved() != removed {
			t.Errorf("below a %s, the filter %s removes %g rows, want %g", above, got, n.RowsRemoved(), removed)
		}
		if len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], "YugabyteDB") || p.Incomplete {
			t.Errorf("below a %s, the warnings are %q", above, p.Warnings)
		}
	}
}

func TestAForksPlanGetsAWarning(t *testing.T) {
	for text, want := range map[string]string{
		"XN Seq Scan on sales  (cost=0.00..1724.56 rows=172456 width=4)":                   "unknown type: XN Seq Scan",
		`[{"Plan": {"Node Type": "Gather Motion", "Plans": [{"Node Type": "Seq Scan"}]}}]`: "unknown type: Gather Motion",
		"Result (actual rows=1 loops=1)\nExecution Time: 1 ms\nPeak Memory Usage: 24 kB":   "YugabyteDB",
	} {
		if p := plantest.Parse(t, text); !strings.Contains(strings.Join(p.Warnings, " "), want) {
			t.Errorf("%q has the warnings %q, want %q", text, p.Warnings, want)
		}
	}
}
