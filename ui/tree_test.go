package ui

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/queries/engine"
)

const joinQuery = "SELECT * FROM owners o JOIN pets p ON p.owner_id = o.id WHERE o.city = 'Oslo' ORDER BY p.name"

const joinPlan = `Sort  (cost=90.00..90.01 rows=2 width=8) (actual time=90.000..100.000 rows=4000 loops=1)
  Sort Key: p.name
  Sort Method: external merge  Disk: 2048kB
  Buffers: shared hit=6000 read=100, temp read=256 written=256
  I/O Timings: shared read=7.000, temp read=1.000 write=2.000
  ->  Nested Loop  (cost=0.29..80.00 rows=2 width=8) (actual time=0.100..70.000 rows=4000 loops=1)
        Buffers: shared hit=6000 read=100
        I/O Timings: shared read=7.000
        ->  Seq Scan on owners o  (cost=0.00..70.00 rows=1 width=4) (actual time=0.050..20.000 rows=2000 loops=1)
              Filter: (city = 'Oslo'::text)
              Rows Removed by Filter: 1500
              Buffers: shared read=100
              I/O Timings: shared read=7.000
        ->  Index Scan using pets_owner_id_idx on pets p  (cost=0.29..8.00 rows=2 width=8) (actual time=0.010..0.020 rows=2 loops=2000)
              Index Cond: (owner_id = o.id)
              Buffers: shared hit=6000
Execution Time: 100.000 ms
`

func joinRuns(t testing.TB) []*engine.Run { return readRuns(t, "Query Text: "+joinQuery+"\n"+joinPlan) }

func (e *explorer) lineWith(text string) (y int, line string) {
	e.t.Helper()
	for y, line := range strings.Split(e.text(), "\n") {
		if strings.Contains(line, text) {
			return y, line
		}
	}
	e.t.Fatalf("no %q on\n%s", text, e.text())
	return 0, ""
}

func (e *explorer) expectRow(name, figures string) *explorer {
	e.t.Helper()
	_, line := e.lineWith(name)
	if !strings.Contains(strings.Join(strings.Fields(line), " "), figures) {
		e.t.Fatalf("no %q beside %q on\n%s", figures, name, e.text())
	}
	return e
}

func (e *explorer) clickOn(text string) *explorer {
	e.t.Helper()
	y, line := e.lineWith(text)
	before, _, _ := strings.Cut(line, text)
	e.update(tea.MouseMsg{X: len([]rune(before)) + 1, Y: y, Button: tea.MouseButtonLeft})
	return e
}

func TestTheFirstScreenSaysWhatEachNodeDoes(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {120, 40}, {200, 60}} {
		open(t, joinRuns(t), size[0], size[1]).expect("misestimate starts here: expected 1 row, got 2,000", "removes 1,500: city = 'Oslo'::text",
			"using pets_owner_id_idx", "search owner_id = o.id", "spills 2.00 MB to disk")
	}
	e := open(t, joinRuns(t), 150, 40).expect("self time loops rows expected estimate buffers temp blocks I/O time").expectNot("fetches")
	e.expectRow("Seq Scan owners", "1 2,000 1 2,000x low 100 0 7.0 ms").expectRow("Sort spills", "0 512 3.0 ms")
	if count := strings.Count(e.text(), "starts here"); count != 1 {
		t.Errorf("the misestimate starts %d times on\n%s", count, e.text())
	}
}

func TestAShareSaysWhatItIsAShareOf(t *testing.T) {
	open(t, hotspotRuns(t), 80, 24).press("2").expect("time ▾% buf").expectRow("▌▲ o11_s109M", "376 ms 55%")
	const scan = "Aggregate  (cost=9000.00..9000.00 rows=1 width=8) (actual time=100.000..100.000 rows=1 loops=1)\n  Buffers: shared hit=5000\n" +
		"  ->  Seq Scan on t  (cost=0.00..9000.00 rows=5 width=4) (actual time=1.000..60.000 rows=5 loops=1)\n" +
		"        Filter: (a = 1)\n        Rows Removed by Filter: 500000\n        Buffers: shared hit=5000\nExecution Time: 100.000 ms"
	open(t, readRuns(t, scan), 120, 40).expect(": 100% of the buffers.", "60% of the time").press("g").expect("It turns 5 rows into 1 row.")
	open(t, readRuns(t, strings.ReplaceAll(scan, "Buffers: shared hit=5000", "Output: a")), 120, 40).expect(": 60% of the time.")
}

func TestAJoinThatDiscardsMostRowsShowsItsFilterInATreeThatScrolls(t *testing.T) {
	text := strings.Replace(joinPlan, "        Buffers: shared hit=6000 read=100\n", "        Join Filter: (p.name <> o.name)\n        Rows Removed by Join Filter: 9000\n", 1)
	open(t, readRuns(t, text), 80, 18).press("g").expect("join filter removes 9,000: p.name <> o.name")
}

func TestKeysSwitchTheWordsAndTheFigures(t *testing.T) {
	e := open(t, joinRuns(t), 80, 24).expectRow("Nested Loop", "10 ms")
	e.press("a").expect("total time").expectRow("Nested Loop", "70 ms").expectRow("Nested Loop", "6,100")
	e.press("m", "m", "g").expectNot("search owner_id")
	e.press("m").expect("search owner_id")
	e.clickOn("search owner_id").expectSelected("pets")
}

func TestDisabledNodesAreMarked(t *testing.T) {
	for _, text := range []string{
		"Sort  (cost=10000000001.00..10000000001.10 rows=1 width=4)\n  ->  Seq Scan on t  (cost=10000000000.00..10000000000.90 rows=1 width=4)",
		"Sort  (cost=1.00..1.10 rows=1 width=4)\n  ->  Seq Scan on t  (cost=0.00..0.90 rows=1 width=4)\n        Disabled: true",
	} {
		open(t, readRuns(t, text), 80, 24).expect("Seq Scan t disabled").expectNot("Sort disabled")
	}
}

func TestARowTellsWhatIsFoldedIntoIt(t *testing.T) {
	e := open(t, hotspotRuns(t), 200, 60).expectRow("▲ Bitmap Heap Scan o11_s109M +1 folded", "376 ms")
	e.expect("322 ms its own, 54 ms in 1 folded node", "64% of the time").expectRow("Bitmap Heap Scan on o11_s109M", "322 ms 64%")
}

func TestTheBarStandsBesideTheFigureThatItDraws(t *testing.T) {
	const untimed = "Seq Scan on t  (cost=0.00..9.00 rows=5 width=4) (actual rows=5 loops=1)\n  Buffers: shared hit=77"
	open(t, readRuns(t, untimed), 120, 24).expectRow("─ Seq Scan t", "9 1 5 5 77 █")
}

func TestDetailsLeadWithTheFindingAndEndWithZeros(t *testing.T) {
	text, at := open(t, hotspotRuns(t), 120, 120).text(), 0
	for _, word := range []string{"an index is missing", "What it does", "Filter", "Expected", "Actual", "Self time", "Zeros and width", "Lossy Heap Blocks", "Width"} {
		next := strings.Index(text[at:], word)
		if next < 0 {
			t.Fatalf("%q is out of its place on\n%s", word, text)
		}
		at += next
	}
}

func TestNodesAreSortedAndSummedByTableAndIndex(t *testing.T) {
	e := open(t, joinRuns(t), 120, 30).press("9", "g")
	e.expectSelected("pets: Index Scan")
	e.clickOn("removed").expectSelected("owners: Seq Scan")
	e.expect("what it does: filter city = 'Oslo'::text")
	e.press("1").expectSelected("Seq Scan owners")

	e = open(t, hotspotRuns(t), 140, 30).press("9", "right").expectRow("▌gateway_envelopes_meta ", "22 460 ms").expectRow("▌gateway_envelopes_meta ", "136,020")
	e.press("right", "g").expectRow("▌", "6,000")
	e.press("enter").expectSelected("Bitmap Index Scan")
}

func TestTheQueryAndThePlanPointAtEachOther(t *testing.T) {
	e := open(t, joinRuns(t), 120, 40).press("G").expect("JOIN »pets p« ON »p.owner_id = o.id«")
	e.press("6", "left").expect("FROM »owners o« JOIN", "WHERE »o.city = 'Oslo'«")
	e.press("right", "right").expect("»ORDER BY p.name«")
	e.clickOn("owners o").press("enter").expectSelected("Seq Scan owners")
	open(t, joinRuns(t), 200, 60).press("g").expect("»ORDER BY")
}

func TestRawShowsTheServersTextOnTheSelectedNode(t *testing.T) {
	e := open(t, joinRuns(t), 160, 40).press("G", "0")
	e.expectSelected("->  Index Scan using pets_owner_id_idx on pets p  (cost=0.29..8.00 rows=2 width=8) (actual time=0.010..0.020 rows=2 loops=2000)")
	e.press("/", "oslo'::", "enter", "enter").expectSelected("Seq Scan owners")
	open(t, joinRuns(t), 80, 24).press("G", "0").expect("(actual time=0.010..0.020 rows=2 loops=2000)")
}

func TestALargePlanIsLaidOutInTheBackground(t *testing.T) {
	e := open(t, readRuns(t, string(plantest.BigAppend(600, "text"))), 120, 40)
	e.press("9").expect("Laying out").press("0").finish().expectSelected("Append  (cost=")
	e.press("9").expect("of 601").expectSelected("events: Append")
}

func TestNamesStayWholeWhereThereIsRoom(t *testing.T) {
	e := open(t, hotspotRuns(t), 120, 40).press("2")
	e.update(tea.WindowSizeMsg{Width: 80, Height: 24})
	e.expectSelected("▲ o11_s109M")
}

func TestALongOriginKeepsItsEnd(t *testing.T) {
	run := engine.FromPlan("reader@"+strings.Repeat("replica.", 12)+"example:5432/shop", joinRuns(t)[0].Plan)
	open(t, []*engine.Run{run}, 80, 24).expect("reader@replica", "example:5432/shop")
}

func TestPartitionsAreInOrderUnderAParallelAppendAndHaveNoColumnOfDashes(t *testing.T) {
	text := "Gather (actual time=1.000..9.000 rows=3 loops=1)\n  ->  Parallel Append (actual time=1.000..8.000 rows=3 loops=1)\n"
	for i, leaf := range []string{"p10", "p2", "p9"} {
		text += fmt.Sprintf("        ->  Parallel Seq Scan on sales_%s sales_%d (actual time=1.000..2.000 rows=%[2]d loops=1)\n", leaf, i+1)
	}
	e := open(t, readRuns(t, text), 200, 30).press("2").expect("name loops rows time ▾share")
	if _, row := e.lineWith("p9"); !regexp.MustCompile(`p2 .*p9 .*p10`).MatchString(row) {
		t.Errorf("the map is %s", row)
	}
	e.clickOn("rows  ").expect("▾rows").expectSelected("p9")
	e.press(">").expect("▾time")
}

func TestADiffKeepsBeforeWithAfterAndNamesWhatDiffered(t *testing.T) {
	before, after := joinRuns(t)[0], readRuns(t, strings.ReplaceAll(joinPlan, "hit=6000", "hit=4000")+"Settings: work_mem = '9MB'")[0]
	before.Params, after.Params = map[string]string{"1": "Oslo", "2": "same"}, map[string]string{"1": "Bern", "2": "same"}
	other := readRuns(t, strings.ReplaceAll(joinPlan, "pets_owner_id_idx", "pets_by_owner"))[0]
	start(t, Options{Runs: []*engine.Run{before, other}, Screen: "Diff"}, 80, 24).expect("pets pets_owner_id_idx pets_by_owner")
	for width := 60; width < 130; width++ {
		e := start(t, Options{Runs: []*engine.Run{before, after}, Screen: "Diff"}, width, 40)
		e.expect("$1 Oslo Bern", "work_mem (not named) 9MB").expectNot("same", "Nested Loop")
		_, titles := e.lineWith("step ")
		if strings.Count(titles, "before") != strings.Count(titles, "after") {
			t.Fatalf("at %d columns: %s", width, titles)
		}
	}
}
