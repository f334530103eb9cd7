package report_test

import (
	"encoding/json"
	"strings"
	"testing"

	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/plan/report"
)

func TestReportsShowWhatStandsBesideTheTree(t *testing.T) {
	a := analysis.Of(plantest.Parse(t, `Gather  (cost=0.00..9.00 rows=5000 width=4) (actual time=0.1..9.0 rows=5 loops=1)
  Workers Planned: 2
  Workers Launched: 1
  Future Field: kept
  I/O Timings: read=1.5
  WAL: records=3 bytes=200
  ->  Parallel Seq Scan on t  (cost=0.00..8.00 rows=3 width=4) (actual time=0.1..8.0 rows=2 loops=2)
Settings: work_mem = '8MB'
Planning:
  Buffers: shared hit=39
Trigger audit: time=4.000 calls=5
Execution Time: 13.5 ms`), catalog.Catalog{})
	var text, encoded strings.Builder
	if err := report.Plan("", a).Write(&text, doc.FormatText); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"Settings: work_mem: 8MB", "Planning: Shared Hit Blocks: 39\n", "Trigger Name: audit", "Read Time: 1.5", "WAL Bytes: 200",
		"1 launched of 2 planned", "1,000x too many",
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %q in:\n%s", want, &text)
		}
	}
	var got struct {
		Fields struct{ Triggers []map[string]string }
		Nodes  []struct{ Fields map[string]json.RawMessage }
	}
	err := doc.WriteJSON(&encoded, func(o doc.Object) { report.PlanJSON(o, a) })
	if err == nil {
		err = json.Unmarshal([]byte(encoded.String()), &got)
	}
	if err != nil || string(got.Nodes[0].Fields["Future Field"]) != `"kept"` || got.Fields.Triggers[0]["Calls"] != "5" {
		t.Errorf("error %v in:\n%s", err, &encoded)
	}
}

func TestAParallelBitmapScanIsNotDescribedByItsLeadersBlocks(t *testing.T) {
	a := analysis.Of(plantest.Parse(t, `Gather  (actual time=1.000..100.000 rows=300 loops=1)
  Workers Launched: 2
  Buffers: shared hit=900
  I/O Timings: shared read=250.000
  ->  Parallel Bitmap Heap Scan on t  (actual time=40.000..90.000 rows=100 loops=3)
        Heap Blocks: exact=300
        Buffers: shared hit=900`), catalog.Catalog{})
	if got := report.Describe(a, a.Plan.Nodes[1]); got != "Each of 3 processes reads 100 rows from 300 buffers." {
		t.Error(got)
	}
	whole := report.Plan("", a)
	if got := strings.Join(whole[len(whole)-1].Lines, "\n"); !strings.Contains(got, "250.000 (summed over processes)") {
		t.Error(got)
	}
}

func TestTheWALOfThePlanIncludesAWriteThatRunsAfterTheRoot(t *testing.T) {
	a := analysis.Of(plantest.Parse(t, `Result  (cost=0.00..9.00 rows=1 width=4) (actual time=0.1..1.0 rows=1 loops=1)
  WAL: records=3 bytes=200
  CTE saved
    ->  Insert on t  (cost=0.00..8.00 rows=0 width=0) (actual time=2.0..2.0 rows=0 loops=1)
          WAL: records=40 bytes=5000
          ->  Result  (cost=0.00..0.01 rows=1 width=4) (actual time=0.1..0.1 rows=1 loops=1)
Execution Time: 3.5 ms`), catalog.Catalog{})
	var text strings.Builder
	if err := report.Plan("", a).Write(&text, doc.FormatText); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(text.String(), "WAL Records: 43\n") || !strings.Contains(text.String(), "WAL Bytes: 5200") {
		t.Error(&text)
	}
}
