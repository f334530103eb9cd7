package files

import (
	"strings"
	"testing"
	"time"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/uitest"
)

// BenchmarkBigLog summarises and browses 100,000 plans, against a summary of a tenth as many.
func BenchmarkBigLog(b *testing.B) {
	const plans = 100_000
	path := e2e.WriteFile(b, "pg.log", e2e.AutoExplainLog(plans))
	tenthPath := e2e.WriteFile(b, "tenth.log", e2e.AutoExplainLog(plans/10))
	var h uitest.Hotleaf
	var summary, browsing, tenth uitest.Cost
	add := func(sum *uitest.Cost, cost uitest.Cost) {
		sum.Time, sum.PeakMiB = sum.Time+cost.Time, max(sum.PeakMiB, cost.PeakMiB)
	}
	for b.Loop() {
		add(&tenth, h.Measure(b, "open", tenthPath))
		add(&summary, h.Measure(b, "open", path))
		s := h.Start(b, "open", path)
		browse(s, plans)
		add(&browsing, uitest.Cost{Time: time.Since(s.Started), PeakMiB: s.PeakMiB()})
		s.Quit()
		if !strings.Contains(s.Raw(), "%\r") {
			b.Error("no progress was shown")
		}
	}
	e2e.ReportSeconds(b, map[string]time.Duration{"summary-s": summary.Time, "browsing-s": browsing.Time})
	b.ReportMetric(summary.PeakMiB, "summary-MiB")
	b.ReportMetric(browsing.PeakMiB, "browsing-MiB")
	b.ReportMetric(float64(summary.Time)/float64(tenth.Time), "summary-x-tenth")
}
