package advice_test

import (
	"bytes"
	"runtime"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/parse"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/plantest"
)

func TestDamagedPlansGiveRankedFindings(t *testing.T) {
	plantest.Check(t, func(t *rapid.T) {
		p := plantest.Damaged(t)
		// Shapes and fields that the rules look for, in places where no server puts them.
		for _, n := range p.Nodes {
			n.Type = rapid.SampledFrom([]string{n.Type, n.Type, "Limit", "Hash", "Index Scan", "Aggregate",
				"Hash Join", "Unique", "WindowAgg", "Subquery Scan", "Materialize", "Index Only Scan"}).Draw(t, "type")
			n.Index = rapid.SampledFrom([]string{"", "i"}).Draw(t, "index")
			n.Fields = append(n.Fields, rapid.SliceOfN(rapid.SampledFrom(plan.Fields{
				{Key: "Rows Removed by Filter", Value: "1e90"}, {Key: "Rows Removed by Index Recheck", Value: "90000"}, {Key: "Lossy Heap Blocks", Value: "1e90"},
				{Key: "Hash Batches", Value: "64"}, {Key: "Peak Memory Usage", Value: "1e90"}, {Key: "Sort Space Type", Value: "Disk"},
				{Key: "Filter", Value: "(a ~~ '%abc%')"}, {Key: "Index Cond", Value: "*"}, {Key: "Sort Key", Items: plan.Fields{{Value: "a"}}},
				{Key: "Hash Cond", Value: "(t_1.a = t_2.b)"}, {Key: "Join Filter", Value: "((t_1.a = 1) OR (t_3.b = $1))"}, {Key: "Run Condition", Value: "(rank() OVER (?) <= 1)"},
				{Key: "Filter", Value: "((NOT (hashed SubPlan 3)) AND ((a)::text = ANY (b)) AND (f() IS NULL))"},
				{Key: "Output", Items: plan.Fields{{Value: "max(t_1.a)"}}}, {Key: "Group Key", Items: plan.Fields{{Value: "t_2.b"}}},
				{Key: "Filter", Value: "((a + 1) > 5)"}, {Key: "Rows Removed by Filter", Value: "90000"}, {Key: "Parallel Aware", Value: "true"},
			}), 0, 4).Draw(t, "fields")...)
		}
		last := 1.0
		for _, f := range analysis.Of(p, catalog.Catalog{}).Findings {
			if f.Node == nil || f.Title == "" || f.Message == "" || !(f.Share >= 0 && f.Share <= last) {
				t.Fatalf("after a share of %v: %+v", last, f)
			}
			last = f.Share
		}
	})
}

// BenchmarkFindings reports what the rules add to opening a plan of 10,000 partitions.
func BenchmarkFindings(b *testing.B) {
	const mostAdded = 0.2
	for _, format := range []string{"json", "text"} {
		b.Run(format, func(b *testing.B) {
			data := plantest.BigAppend(10_000, format)
			var opening, advising time.Duration
			var before, after runtime.MemStats
			for b.Loop() {
				start := time.Now()
				plans, err := parse.Read(bytes.NewReader(data), nil)
				if err != nil {
					b.Fatal(err)
				}
				in := advice.Input{Plan: plans[0], Partitions: partition.Of(plans[0], nil)}
				opening += time.Since(start)
				runtime.ReadMemStats(&before)
				start = time.Now()
				found := advice.Of(in)
				advising += time.Since(start)
				runtime.ReadMemStats(&after)
				if len(found.Findings) == 0 {
					b.Fatal("the hot leaf gave no finding")
				}
			}
			added := float64(advising) / float64(opening)
			b.ReportMetric(100*added, "%added")
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/1024, "advice-kB")
			if added > mostAdded {
				b.Errorf("findings add %.0f%%, want at most %.0f%%", 100*added, 100*mostAdded)
			}
		})
	}
}
