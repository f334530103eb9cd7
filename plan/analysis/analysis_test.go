package analysis_test

import (
	"testing"

	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
)

func TestFocusIsTheHotLeafOrElseTheCostliestNode(t *testing.T) {
	a := analysis.Of(plantest.Recorded(t, "pg18-hotspot-v3b.json"), catalog.Catalog{})
	if got := a.Target(a.Focus()); got != "o11_s109M" {
		t.Errorf("focus = %q", got)
	}
	a = analysis.Of(plantest.Parse(t, `{"Plan": {"Node Type": "Sort", "Total Cost": 10,
		"Plans": [{"Node Type": "Seq Scan", "Relation Name": "t", "Total Cost": 8}]}}`), catalog.Catalog{})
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
		a := analysis.Of(plantest.Parse(t, `{"Plan": {"Node Type": "Append", "Plans": [`+members+`]}}`), catalog.Catalog{})
		if got := a.Target(a.Plan.Root); got != want {
			t.Errorf("target = %q, want %q, for %s", got, want, members)
		}
	}
}

func TestANestedAppendIsNamedForItsPartition(t *testing.T) {
	const scan = "  (cost=0.00..1.00 rows=1 width=4)\n"
	text := "Append" + scan
	for _, region := range []string{"eu", "us"} {
		text += "  ->  Append" + scan + "        ->  Seq Scan on public.sales_" + region + "_1 sales_1" + region + scan + "        ->  Seq Scan on public.sales_" + region + "_2 sales_2" + region + scan
	}
	var tables []catalog.Table
	for _, leaf := range []string{"eu_1", "eu_2", "us_1", "us_2"} {
		tables = append(tables, catalog.Table{Name: catalog.Name{Schema: "public", Name: "sales_" + leaf}, Root: catalog.Name{Schema: "public", Name: "sales"}, Branch: "sales_" + leaf[:2], Parent: "sales_" + leaf[:2]})
	}
	a := analysis.Of(plantest.Parse(t, text), catalog.Catalog{Tables: tables})
	for id, want := range map[int]string{0: "sales", 1: "eu", 4: "us"} {
		if got := a.Target(a.Plan.Nodes[id]); got != want {
			t.Errorf("node %d is named %q, want %q", id, got, want)
		}
	}
}
