package advice_test

import (
	"strings"
	"testing"
	"time"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/plantest"
)

const (
	notInPlan = `Seq Scan on shop  (cost=9000.00..9001.00 rows=2 width=4) (actual time=90.0..90.1 rows=2 loops=1)
  Filter: (NOT (ANY (id = (hashed SubPlan 1).col1)))
  Rows Removed by Filter: 3
  Buffers: shared hit=5001
  SubPlan 1
    ->  Seq Scan on sale  (cost=0.00..8000.00 rows=300000 width=4) (actual time=0.1..60.0 rows=300000 loops=1)
          Buffers: shared hit=5000`
	bloatedPlan = `Seq Scan on sale  (cost=0.00..9000.00 rows=100 width=4) (actual time=0.1..60.0 rows=100 loops=1)
  Buffers: shared hit=9000`
	heapFetchesPlan = `Index Only Scan using sale_pkey on sale  (cost=0.00..9000.00 rows=9000 width=4) (actual time=0.1..60.0 rows=9000 loops=1)
  Heap Fetches: 9000
  Buffers: shared hit=9000`
)

func wordsOfAdvice(t *testing.T, text string, version int) (words string) {
	t.Helper()
	for _, f := range analysis.Of(plantest.Parse(t, text), catalog.Catalog{Server: catalog.Server{Version: version}}).Findings {
		words += f.Message + "\n"
		if f.Fix != nil {
			words += f.Fix.Script + "\n"
		}
	}
	return words
}

func TestAdviceFitsTheServersVersion(t *testing.T) {
	for _, c := range []struct{ plan, before19, since19 string }{
		{notInPlan, "NOT IN cannot become an anti join", "both columns are NOT NULL"},
		{bloatedPlan, "pg_repack", "\n--   REPACK (CONCURRENTLY, ANALYZE) sale;\n"},
		{heapFetchesPlan, "that VACUUM has marked", "reads the table also marks some pages"},
	} {
		for version, isNew := range map[int]bool{0: false, 18: false, 19: true, 20: true} {
			got := wordsOfAdvice(t, c.plan, version)
			if strings.Contains(got, c.since19) != isNew || strings.Contains(got, c.before19) == isNew {
				t.Errorf("on version %d, the advice is:\n%s", version, got)
			}
		}
	}
}

func TestAPlanFromAFileCanShowItsVersion(t *testing.T) {
	for text, want := range map[string]string{
		strings.ReplaceAll(notInPlan, "SubPlan 1", "SubPlan any_1"): "both columns are NOT NULL",
		bloatedPlan + "\nGenerated Plan Advice:\n  SEQ_SCAN(sale)":  "REPACK (CONCURRENTLY)",
	} {
		if got := wordsOfAdvice(t, text, 0); !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestStatisticsOnAnExpressionNeedPostgreSQL14(t *testing.T) {
	p := plantest.Parse(t, `Seq Scan on sale  (cost=0.00..200.00 rows=50 width=4) (actual time=0.1..6.0 rows=9000 loops=1)
  Filter: (lower(state) = 'paid'::text)
  Rows Removed by Filter: 1000`)
	name := catalog.Name{Schema: "public", Name: "sale"}
	known := catalog.Catalog{Tables: []catalog.Table{{
		Name: name, Root: name, Indexable: true, Pages: 100, EstimatedRows: 10_000, LastAnalyze: time.Now(),
		Columns: []catalog.Column{{Name: "state", Type: "text"}},
	}}}.Lookup()
	for version, want := range map[int]bool{0: true, 13: false, 14: true} {
		in := advice.Input{Plan: p, Catalog: known, Partitions: partition.Of(p, known), Server: catalog.Server{Version: version}}
		if fix := advice.StatisticsOf(in).Extended; (fix != nil) != want {
			t.Errorf("on version %d, the fix is %q", version, fix.SQL())
		}
	}
}
