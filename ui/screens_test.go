package ui

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/plantest"
)

func TestFlameIsNavigatedAndSwitchesMeasure(t *testing.T) {
	m := open(hotspotRuns(t), 100, 30)
	m.switchTo(flameScreenID)
	expect(t, m, "By time", "●o11_s109M Bitmap Heap Scan")
	press(m, "b", "up")
	expect(t, m, "By buffers", "▲o11_s109M", "136,020 with what it pulls, 99% of the whole")
	press(m, "down", "right", "z")
	expect(t, m, "zoomed in", "3,001 with what it pulls")
	press(m, "enter")
	expectSelected(t, m, "Index Only Scan o0_s1M")
}

func TestFlamesCoverTheWholePlan(t *testing.T) {
	plantest.Check(t, func(t *rapid.T) {
		p := plantest.Damaged(t)
		if whole, _ := buildFlames(p, plan.ByBuffers); math.Abs(whole.total-plan.ByBuffers.Of(&p.Total)) > 0.5 {
			t.Fatalf("the flames have %v blocks, the plan %v", whole.total, p.Total.Buffers.Shared())
		}
	})
}

func TestManyPlansOpenAsAListByQueryAndCanBeDiffed(t *testing.T) {
	var file strings.Builder
	for _, entry := range []struct {
		sql, scan string
		ms        int
	}{{"SELECT 1 FROM rare", "Seq Scan", 50}, {"SELECT * FROM t WHERE id IN (1, 2)", "Seq Scan", 40}, {"select * from t where id in (3)", "Index Scan", 30}} {
		fmt.Fprintf(&file, `{"Query Text": %q, "Execution Time": %d, "Plan": {"Node Type": %q, "Relation Name": "t", "Total Cost": %[2]d}}`+"\n",
			entry.sql, entry.ms, entry.scan)
	}
	m := open(readRuns(t, file.String()), 100, 30)
	expect(t, m, "3 plans of 2 queries, by total time")
	expectSelected(t, m, "70 ms")
	press(m, "enter", " ", "down", " ")
	expect(t, m, "Access methods that changed", "t Seq Scan Index Scan")
	press(m, "esc", "esc", "down", "enter")
	expect(t, m, "50 ms", "Nothing was timed")
}
