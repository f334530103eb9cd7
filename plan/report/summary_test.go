package report_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/plan/report"
)

func TestPlanningThatOutlastsExecutionLeadsTheVerdictAndTheChange(t *testing.T) {
	planned := func(ms int) *analysis.Analysis {
		return analysis.Of(plantest.Parse(t, fmt.Sprintf(`Seq Scan on sale  (cost=0.00..20000.00 rows=10 width=4) (actual time=0.1..470.0 rows=10 loops=1)
  Filter: (shop = 7)
  Rows Removed by Filter: 1000000
  Buffers: shared hit=10000
Planning Time: %d ms
Execution Time: 473 ms`, ms)), catalog.Catalog{})
	}
	quick, slow := planned(1), planned(700)
	if got := report.Verdict(slow); !strings.HasPrefix(got, "Planning takes longer than running: 700 ms compared with 473 ms. "+slow.Findings[0].Title) {
		t.Errorf("the verdict is %q", got)
	}
	if got := report.Verdict(quick) + report.Moved(quick, quick); strings.Contains(got, "lanning") {
		t.Errorf("with quick planning: %q", got)
	}
	if got := report.Moved(quick, slow); !strings.HasSuffix(got, "planning 1.0 ms → 700 ms") {
		t.Errorf("the change is %q", got)
	}
}

func TestTotalsDoNotSayThatAWriteChangedNoRows(t *testing.T) {
	const scan = "\n  ->  Seq Scan on t (actual time=0.010..1.000 rows=500 loops=1)\n"
	for root, want := range map[string]string{
		"Delete on t (actual time=2.000..2.000 rows=0 loops=1)":   "2.0 ms",
		"Delete on t (actual time=2.000..2.000 rows=500 loops=1)": "2.0 ms · 500 rows",
		"Limit (actual time=2.000..2.000 rows=0 loops=1)":         "2.0 ms · 0 rows",
	} {
		if got := report.Totals(plantest.Parse(t, root+scan)); got != want {
			t.Errorf("%s: got %q, want %q", root, got, want)
		}
	}
}
