package advice_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/plan/report"
)

func TestPlansWithoutACatalog(t *testing.T) {
	for file, c := range map[string]struct{ rule, says, sql string }{
		"bloat.txt":                   {"bloat", "likely", "VACUUM (FULL, ANALYZE) crate;"},
		"cast.txt":                    {"index-hidden", "cannot use any index on id", ""},
		"citus-task.txt":              {"filter-discards", "were not checked", "ON sale (amt);"},
		"heap-fetches.txt":            {"dead-entries", "150,000 entries", "VACUUM (ANALYZE) crate;"},
		"incremental-sort-spill.json": {"sort-spill", "Incremental Sort", "work_mem"},
		"index-order.txt":             {"column-order", "first column", "ON trio (b);"},
		"jit-rank.txt":                {"jit", "1.65 s, out of 2.34 s", "jit"},
		"limit-walk.txt":              {"limit-walk", "ping_pkey", "ON ping (beacon_id, id DESC);"},
		"minor-trigger.log":           {},
		"not-in-estimate.txt":         {"not-in", "These are estimates", ""},
		"or.txt":                      {"filter-discards", "each of c1 and c2", "ON tool (c2);"},
		"per-row-call.txt":            {"per-row-call", "100,000 times", ""},
		"prune-rank.txt":              {"not-pruned", "date_trunc", ""},
		"slow-reads.txt":              {"slow-reads", "4.4 ms each", ""},
		"ts-compressed.txt":           {"late-filter", "segmentby", ""},
	} {
		text, err := os.ReadFile("testdata/plans/" + file)
		if err != nil {
			t.Fatal(err)
		}
		a := analysis.Of(plantest.Parse(t, string(text)), catalog.Catalog{})
		if c.rule == "" || len(a.Findings) == 0 {
			if c.rule != "" || len(a.Findings) > 0 {
				t.Errorf("%s, want %q:%s", file, c.rule, describe(a))
			}
			continue
		}
		f := a.Findings[0]
		if f.Rule != c.rule || !strings.Contains(f.Message, c.says) || !strings.Contains(f.Fix.SQL(), c.sql) || c.sql == "" && f.Fix != nil {
			t.Errorf("%s, want %+v:%s", file, c, describe(a))
		}
		if verdict := report.Verdict(a); !strings.HasPrefix(verdict, f.Title) || !strings.Contains(verdict, f.Table) {
			t.Errorf("%s has the verdict %q", file, verdict)
		}
	}
}

const hotLeafUnderJIT = `Append  (cost=0.00..900000.00 rows=3 width=4) (actual time=830.000..990.000 rows=3 loops=1)
  Buffers: shared hit=5006
  ->  Seq Scan on t_a t_1  (cost=0.00..899000.00 rows=1 width=4) (actual time=830.000..989.000 rows=1 loops=1)
        Filter: (v = 7)
        Rows Removed by Filter: 500000
        Buffers: shared hit=5000
  ->  Index Scan using t_b_v on t_b t_2  (cost=0.00..8.00 rows=1 width=4) (actual time=0.010..0.010 rows=1 loops=1)
        Index Cond: (v = 7)
        Buffers: shared hit=3
  ->  Index Scan using t_c_v on t_c t_3  (cost=0.00..8.00 rows=1 width=4) (actual time=0.010..0.010 rows=1 loops=1)
        Index Cond: (v = 7)
        Buffers: shared hit=3
JIT:
  Functions: 9
  Timing: Generation 1.0 ms, Inlining 9.0 ms, Optimization 520.0 ms, Emission 300.0 ms, Total 830.0 ms
Execution Time: 1000.000 ms`

func TestAHotLeafDoesNotHideALargerFinding(t *testing.T) {
	a := analysis.Of(plantest.Parse(t, hotLeafUnderJIT), catalog.Catalog{})
	if got, want := report.Verdict(a), "JIT compilation takes most of the time: 83% of the time. a is hot."; got != want {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestALogEntrysDurationCounts(t *testing.T) {
	const entry = "2026-01-02 03:04:05.678 UTC [7] LOG:  duration: 400.000 ms  plan:\n\tQuery Text: select 1\n" +
		"\tResult  (cost=0.00..0.01 rows=1 width=4) (actual time=390.000..390.000 rows=1 loops=1)\n\tJIT:\n\t  Functions: 9\n" +
		"\t  Timing: Generation 1.0 ms, Inlining 9.0 ms, Optimization 190.0 ms, Emission 100.0 ms, Total 300.0 ms\n"
	want(t, analysis.Of(plantest.Parse(t, entry), catalog.Catalog{}), "jit")
}

func TestAFilterWithRoundedRowsDoesNotDiscardThemAll(t *testing.T) {
	const rounded = `Nested Loop  (cost=0.00..900.00 rows=30 width=4) (actual time=0.010..90.000 rows=30 loops=1)
  ->  Seq Scan on a  (cost=0.00..2.00 rows=150 width=4) (actual time=0.010..0.020 rows=150 loops=1)
  ->  Index Scan using b_a on b  (cost=0.00..6.00 rows=1 width=4) (actual time=0.500..0.590 rows=0 loops=150)
        Index Cond: (a = a.id)
        Filter: (fee < 20)
        Rows Removed by Filter: 10`
	a := analysis.Of(plantest.Parse(t, rounded), catalog.Catalog{})
	if f := want(t, a, "filter-discards"); strings.Contains(f.Message, "100%") {
		t.Error(f.Message)
	}
}

// BenchmarkWideFilter reports how the advice grows from 100 columns to 1,000.
func BenchmarkWideFilter(b *testing.B) {
	const mostGrowth = 15
	advise := func(columns int) time.Duration {
		terms := make([]string, columns)
		for i := range terms {
			terms[i] = fmt.Sprintf("(c%d = %d)", i, i)
		}
		p := plantest.Parse(b, "Seq Scan on t  (cost=0.00..9.00 rows=1 width=4) (actual time=9.000..9.000 rows=1 loops=1)\n  Filter: ("+
			strings.Join(terms, " AND ")+")\n  Rows Removed by Filter: 90000")
		start := time.Now()
		if len(analysis.Of(p, catalog.Catalog{}).Findings) == 0 {
			b.Fatal("no finding")
		}
		return time.Since(start)
	}
	var narrow, wide time.Duration
	for b.Loop() {
		narrow += advise(100)
		wide += advise(1000)
	}
	growth := float64(wide) / float64(narrow)
	b.ReportMetric(growth, "x-100-columns")
	if growth > mostGrowth {
		b.Errorf("ten times the columns take %.0f times as long", growth)
	}
}
