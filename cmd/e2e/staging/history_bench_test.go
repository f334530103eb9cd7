package staging

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/uitest"
)

// BenchmarkRunWithALongHistory compares the medians of alternating runs: with 10,000 runs of the same query in the history, and with none.
// Target: 1.2x.
func BenchmarkRunWithALongHistory(b *testing.B) {
	s := e2e.NewStaging(b).NewDatabase(b, "shop", "CREATE TABLE sale AS SELECT generate_series(1, 1000) AS id", "ANALYZE")
	run := func(home string) (output string, ms float64) {
		began := time.Now()
		output = uitest.Hotleaf{Home: home}.Output(b, "run", "--dsn", s.DSN(), "-c", "SELECT * FROM sale WHERE id = 7", "--format", "json")
		return output, time.Since(began).Seconds() * 1000
	}
	long := uitest.NewHome(b)
	run(long)
	stored, _ := filepath.Glob(filepath.Join(long, "history", "*.json"))
	for i := range 9999 {
		if err := os.Link(stored[0], filepath.Join(long, "history", fmt.Sprintf("20200101T000000.%06dZ-%08x.json", i, i))); err != nil {
			b.Fatal(err)
		}
	}
	var with, without []float64
	for b.Loop() {
		output, ms := run(long)
		e2e.WantText(b, output, `"before_blocks"`)
		with = append(with, ms)
		_, ms = run(uitest.NewHome(b))
		without = append(without, ms)
	}
	slices.Sort(with)
	slices.Sort(without)
	for unit, value := range map[string]float64{"ns/op": 0, "long-ms": with[b.N/2], "empty-ms": without[b.N/2], "x-empty": with[b.N/2] / without[b.N/2]} {
		b.ReportMetric(value, unit)
	}
}
