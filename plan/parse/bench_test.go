package parse_test

import (
	"bytes"
	"encoding/json"
	"runtime"
	"testing"
	"time"

	"example.com/hotleaf/plan/parse"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/plantest"
)

// A spend is the least time and memory that a job took, which other programs disturb least.
type spend struct{ seconds, bytes float64 }

func (s *spend) measure(job func()) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := time.Now()
	job()
	seconds := time.Since(start).Seconds()
	runtime.ReadMemStats(&after)
	if s.seconds == 0 || seconds < s.seconds {
		*s = spend{seconds, float64(after.TotalAlloc - before.TotalAlloc)}
	}
}

// opener reads, accounts and rolls up. Findings have a benchmark and a target of their own.
func opener(b *testing.B, partitions int, format string) func() {
	data := plantest.BigAppend(partitions, format)
	return func() {
		plans, err := parse.Read(bytes.NewReader(data), nil)
		if err != nil {
			b.Fatal(err)
		}
		if rollup := partition.Of(plans[0], nil); len(rollup.Leaves) != partitions || len(rollup.Hot) != 1 {
			b.Fatalf("%d leaves, of which %d are hot", len(rollup.Leaves), len(rollup.Hot))
		}
	}
}

// The targets are json/stdlib at most 0.5, and text/json at most 1.
func BenchmarkOpenAgainstEncodingJSON(b *testing.B) {
	data := plantest.BigAppend(10_000, "json")
	openJSON, openText := opener(b, 10_000, "json"), opener(b, 10_000, "text")
	var stdlib, asJSON, asText spend
	for b.Loop() {
		stdlib.measure(func() {
			var tree any
			if err := json.Unmarshal(data, &tree); err != nil {
				b.Fatal(err)
			}
		})
		asJSON.measure(openJSON)
		asText.measure(openText)
	}
	b.ReportMetric(asJSON.seconds*1000, "json-ms")
	b.ReportMetric(asJSON.bytes/(1<<20), "json-MiB")
	b.ReportMetric(asJSON.seconds/stdlib.seconds, "json/stdlib")
	b.ReportMetric(asText.seconds/asJSON.seconds, "text/json")
}

// The target for both ratios is at most 12.
func BenchmarkOpenTenTimesThePartitions(b *testing.B) {
	for _, format := range []string{"json", "text"} {
		b.Run(format, func(b *testing.B) {
			openSmall, openLarge := opener(b, 10_000, format), opener(b, 100_000, format)
			var small, large spend
			for b.Loop() {
				// Ten small ones in a row last as long as the large one, so noise weighs the same on both.
				small.measure(func() {
					for range 10 {
						openSmall()
					}
				})
				large.measure(openLarge)
			}
			b.ReportMetric(10*large.seconds/small.seconds, "x-time")
			b.ReportMetric(10*large.bytes/small.bytes, "x-bytes")
		})
	}
}
