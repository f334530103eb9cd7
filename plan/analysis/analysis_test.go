package analysis_test

import (
	"testing"

	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/facts"
	"example.com/hotleaf/plan/plantest"
)

func TestFocusIsTheHotLeafOrElseTheCostliestNode(t *testing.T) {
	a := analysis.Of(plantest.Recorded(t, "pg18-hotspot-v3b.json"), facts.Catalog{})
	if got := a.Target(a.Focus()); got != "o11_s109M" {
		t.Errorf("focus = %q", got)
	}
	a = analysis.Of(plantest.Parse(t, `{"Plan": {"Node Type": "Sort", "Total Cost": 10,
		"Plans": [{"Node Type": "Seq Scan", "Relation Name": "t", "Total Cost": 8}]}}`), facts.Catalog{})
	if got := a.Target(a.Focus()); got != "t" {
		t.Errorf("focus = %q", got)
	}
}

func TestAnAppendIsNamedOnlyAfterATableThatAllItsMembersRead(t *testing.T) {
	const leaves = `{"Node Type": "Seq Scan", "Relation Name": "t_p0", "Alias": "t_1"},
		{"Node Type": "Seq Scan", "Relation Name": "t_p1", "Alias": "t_2"}`
	const other = `{"Node Type": "Seq Scan", "Relation Name": "other", "Alias": "other"`
	for members, want := range map[string]string{
		leaves:                "t",
		other + "}," + leaves: "",
		leaves + "," + other + `, "Parent Relationship": "SubPlan"}`: "t",
	} {
		a := analysis.Of(plantest.Parse(t, `{"Plan": {"Node Type": "Append", "Plans": [`+members+`]}}`), facts.Catalog{})
		if got := a.Target(a.Plan.Root); got != want {
			t.Errorf("target = %q, want %q, for %s", got, want, members)
		}
	}
}
