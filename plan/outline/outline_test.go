package outline_test

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/outline"
	"example.com/hotleaf/plan/plantest"
)

func TestVisibleRowsAddUpUnderAnyFolds(t *testing.T) {
	hotspot := plantest.Recorded(t, "pg18-hotspot-v3b.json")
	plantest.Check(t, func(t *rapid.T) {
		p := hotspot
		if rapid.Bool().Draw(t, "damaged") {
			p = plantest.Damaged(t)
		}
		o := outline.New(analysis.Of(p, catalog.Catalog{}))
		fold := func(t *rapid.T) {
			row := rapid.IntRange(0, len(o.Rows)-1).Draw(t, "row")
			o.SetOpen(row, !o.IsOpen(row))
		}
		reveal := func(t *rapid.T) {
			n := p.Nodes[rapid.IntRange(0, len(p.Nodes)-1).Draw(t, "node")]
			if row := o.Reveal(n); row < 0 || o.Rows[row].Node != n {
				t.Fatalf("node %d was revealed at row %d", n.ID, row)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"fold": fold, "reveal": reveal,
			"unfold all": func(*rapid.T) { o.UnfoldAll() },
			"refold":     func(*rapid.T) { o.Refold() },
			"":           func(t *rapid.T) { checkVisibleSums(t, o, p) },
		})
	})
}

func checkVisibleSums(t *rapid.T, o *outline.Outline, p *plan.Plan) {
	for _, measure := range []plan.Measure{plan.ByTime, plan.ByBuffers, plan.ByCost} {
		var sum float64
		for i := range o.Rows {
			if figures, shown := o.Figures(i); shown {
				sum += figures.Of(measure)
			}
		}
		if want := measure.Of(&p.Total); math.Abs(sum-want) > 1e-9*(1+want) {
			t.Fatalf("the visible %s add up to %v, want %v", measure, sum, want)
		}
	}
}

func TestFirstFoldsShowTheHotLeafAndGroupItsSiblings(t *testing.T) {
	o := outline.New(analysis.Of(plantest.Recorded(t, "pg18-hotspot-v3b.json"), catalog.Catalog{}))
	var view strings.Builder
	for i := range o.Rows {
		title, target := o.Name(i)
		view.WriteString(o.Guides(i, 0) + o.Marker(i) + " " + title + " " + target + "\n")
	}
	for _, want := range []string{"Append gateway_envelopes_meta", "├─▲ Bitmap Heap Scan o11_s109M", "├─▸ 20 more partitions", "└─▸ 1 never executed"} {
		if !strings.Contains(view.String(), want) {
			t.Errorf("no %q in\n%s", want, &view)
		}
	}
}

func TestANodeThatCombinesBitmapsIsNoMisestimate(t *testing.T) {
	for kind, want := range map[string]bool{"BitmapOr": false, "BitmapAnd": false, "Bitmap Index Scan": true} {
		n := &plan.Node{Type: kind, Estimate: plan.Estimate{Known: true, Rows: 368}, Actual: plan.Actual{Known: true, Loops: 1}}
		if missed := outline.MissOf(n).Factor > 0; missed != want {
			t.Errorf("%s: a misestimate is %v", kind, missed)
		}
	}
}

func TestAWriteThatReturnsNoRowsIsNoMisestimate(t *testing.T) {
	p := plantest.Parse(t, "Delete on t  (cost=0.00..90.00 rows=5000 width=6) (actual time=9.000..9.000 rows=0 loops=1)\n"+
		"  ->  Seq Scan on t  (cost=0.00..90.00 rows=5000 width=6) (actual time=0.010..2.000 rows=5000 loops=1)")
	if miss := outline.MissOf(p.Root); miss != (outline.Miss{}) {
		t.Errorf("the DELETE has the miss %+v", miss)
	}
}
