package files

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/ui/uitest"
)

// BenchmarkBigPlans measures the whole process on 10,000 partitions, and how it grows at 100,000.
func BenchmarkBigPlans(b *testing.B) {
	var files [2]string
	for i, partitions := range []int{10_000, 100_000} {
		files[i] = filepath.Join(b.TempDir(), "plan.json")
		if err := os.WriteFile(files[i], plantest.BigAppend(partitions, "json"), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	for command, arguments := range map[string]int{"open": 1, "diff": 2} {
		b.Run(command, func(b *testing.B) {
			var spent [2]time.Duration
			var peak [2]float64
			for b.Loop() {
				for i, file := range files {
					cost := uitest.Hotleaf{}.Measure(b, []string{command, file, file}[:1+arguments]...)
					spent[i], peak[i] = spent[i]+cost.Time, max(peak[i], cost.PeakMiB)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(peak[0], "peak-MiB")
			b.ReportMetric(float64(spent[1])/float64(spent[0]), "x-time-at-10x")
			b.ReportMetric(peak[1]/peak[0], "x-memory-at-10x")
		})
	}
}
