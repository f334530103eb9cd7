package plan_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/plantest"
)

// checkSums holds a plan to its root. Only a writing CTE may do work beyond it.
func checkSums(t plantest.Failer, p *plan.Plan) {
	t.Helper()
	var sum, written plan.Work
	for _, n := range p.Nodes {
		for _, figure := range []float64{n.Self.MS, n.Self.SummedMS, n.Self.Cost, float64(slices.Min(n.Self.Buffers[:]))} {
			if figure < 0 || math.IsNaN(figure) || math.IsInf(figure, 0) {
				t.Fatalf("node %d, %s, has self figures %+v", n.ID, n, n.Self)
			}
		}
		sum.Add(&n.Self)
		if n.Parent != nil && n.IsSubplan() && n.Type == "ModifyTable" {
			written.Add(&plan.Work{MS: n.TotalMS().Value + n.TimeMargin(), Buffers: n.Buffers})
			if !n.Actual.Timed {
				written.MS = math.Inf(1)
			}
		}
	}
	root := p.Root.TotalMS().Value
	if noise := 1e-9 * (1 + sum.MS); sum.MS < root-noise || sum.MS > root+written.MS+noise {
		t.Fatalf("self times add up to %v ms; the root has %v and writing CTEs %v", sum.MS, root, written.MS)
	}
	for counter, blocks := range sum.Buffers {
		if root := p.Root.Buffers[counter]; blocks < root || blocks > root+written.Buffers[counter] {
			t.Fatalf("%s add up to %d; the root has %d", plan.Counter(counter), blocks, root)
		}
	}
	if cost := p.Root.Estimate.TotalCost; math.Abs(sum.Cost-cost) > 1e-9*(1+cost) {
		t.Fatalf("self costs add up to %v; the root has %v", sum.Cost, cost)
	}
}

func TestDamagedPlansStillAddUp(t *testing.T) {
	plantest.Check(t, func(t *rapid.T) { checkSums(t, plantest.Damaged(t)) })
}

func TestRecordedPlansAddUp(t *testing.T) {
	for _, name := range []string{
		"pg15-initplan-two-users", "pg15-cte-twice", "pg15-writable-cte", "pg18-parallel-append", "pg18-hotspot-v3b",
	} {
		t.Run(name, func(t *testing.T) {
			p := plantest.Recorded(t, name+".json")
			checkSums(t, p)
			if len(p.Warnings) > 0 {
				t.Errorf("warnings: %q", p.Warnings)
			}
		})
	}
}

func TestChildrenThatExceedTheirParentAreScaledWithAWarning(t *testing.T) {
	p := plantest.Parse(t, `{"Plan": {"Node Type": "Append", "Actual Total Time": 10, "Actual Loops": 1, "Shared Hit Blocks": 100, "Plans": [
		{"Node Type": "Result", "Actual Total Time": 30, "Actual Loops": 1, "Shared Hit Blocks": 300},
		{"Node Type": "Result", "Actual Total Time": 10, "Actual Loops": 1, "Shared Hit Blocks": 100}]}}`)
	if n := p.Nodes[1]; n.Self.MS != 7.5 || n.Self.Buffers.Shared() != 75 || !n.Apportioned {
		t.Errorf("self = %+v, apportioned = %v; want 7.5 ms and 75 blocks, apportioned", n.Self, n.Apportioned)
	}
	if len(p.Warnings) != 2 {
		t.Errorf("warnings = %q, want one for time and one for buffers", p.Warnings)
	}
}

func TestParallelTimeIsAShareOfTheWallClock(t *testing.T) {
	p := plantest.Parse(t, `{"Plan": {"Node Type": "Gather", "Actual Total Time": 100, "Actual Loops": 1,
		"Workers Planned": 4, "Workers Launched": 2, "Plans": [{"Node Type": "Seq Scan", "Actual Total Time": 90, "Actual Loops": 3}]}}`)
	gather, scan := p.Nodes[0].Self, p.Nodes[1].Self
	if gather.MS != 10 || scan.MS != 90 || scan.SummedMS != 270 {
		t.Errorf("Gather %v ms, scan %v ms and %v summed; want 10, 90 and 270", gather.MS, scan.MS, scan.SummedMS)
	}
}

func TestUnknownAndUnusableFieldsAreKept(t *testing.T) {
	p := plantest.Parse(t, `{"Plan": {"Node Type": "Future Scan", "Shine": {"Lux": [1, 2]}, "Shared Hit Blocks": -3}, "Mood": "calm"}`)
	if got := p.Root.Fields.Text("Shine"); got != "Lux: 1, 2" {
		t.Errorf("Shine = %q", got)
	}
	if p.Fields.Text("Mood") != "calm" || p.Root.Fields.Text("Shared Hit Blocks") != "-3" || p.HasBuffers {
		t.Errorf("plan fields %v, node fields %v, buffers %v", p.Fields, p.Root.Fields, p.HasBuffers)
	}
}

func TestRowsMarginFollowsTheServersRounding(t *testing.T) {
	for figures, want := range map[string]float64{
		`0, "Actual Loops": 7000`: 3500, `0.24, "Actual Loops": 7000`: 35, `5, "Actual Loops": 1`: 0, `0.25, "Actual Loops": 4`: 0,
	} {
		if got := plantest.Parse(t, `{"Plan": {"Node Type": "Result", "Actual Rows": `+figures+`}}`).Root.RowsMargin(); got != want {
			t.Errorf("rows %s: margin %v, want %v", figures, got, want)
		}
	}
}
