package ui

import (
	"fmt"
	"strings"
	"testing"
)

func TestFlameIsNavigatedAndSwitchesMeasure(t *testing.T) {
	e := open(t, hotspotRuns(t), 100, 30)
	e.press("7")
	e.expect("By time", "●o11_s109M Bitmap Heap Scan")
	e.press("b", "up")
	e.expect("By buffers", "▲o11_s109M", "136,020 including the nodes below it (99% of the plan)")
	e.press("down", "right", "z")
	e.expect("zoomed in", "3,001 including the nodes below it")
	e.press("enter")
	e.expectSelected("Index Only Scan o0_s1M")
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
	e := open(t, readRuns(t, file.String()), 100, 30)
	e.expect("3 plans of 2 queries, by total time")
	e.expectSelected("70 ms")
	e.press("enter", " ", "down", " ")
	e.expect("Access methods that changed", "t Seq Scan Index Scan")
	e.press("esc", "esc", "down", "enter")
	e.expect("50 ms", "Nothing was timed")
}
