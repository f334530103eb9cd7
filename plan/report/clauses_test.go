package report_test

import (
	"testing"

	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/plan/report"
)

func TestMemoizeShowsItsKeyAndHowOftenItHits(t *testing.T) {
	p := plantest.Parse(t, `Memoize  (cost=0.30..0.32 rows=1 width=4) (actual time=0.001..0.001 rows=1 loops=10)
  Cache Key: shop
  Hits: 9  Misses: 1  Evictions: 0  Overflows: 0  Memory Usage: 1kB`)
	clauses := report.Clauses(analysis.Of(p, catalog.Catalog{}), p.Root, false)
	if len(clauses) != 1 || clauses[0].String() != "cache key shop, hits 90%" {
		t.Errorf("%v", clauses)
	}
}
