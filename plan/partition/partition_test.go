package partition_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/plantest"
)

// appendOf makes an Append that does some work of its own, over leaves t_p0, t_p1 and so on.
// A leaf without work never ran.
func appendOf(t *testing.T, key string, own float64, work ...float64) *plan.Plan {
	var scans []string
	for i, amount := range work {
		scans = append(scans, fmt.Sprintf(`{"Node Type": "Seq Scan", "Parent Relationship": "Member",
			"Relation Name": "t_p%d", "Alias": "t_%d", "Actual Loops": %v, %q: %v}`, i, i+1, min(1, amount*1e3), key, amount))
		own += amount
	}
	return plantest.Parse(t, fmt.Sprintf(`{"Plan": {"Node Type": "Append", "Actual Loops": 1, %q: %v, "Plans": [%s]}}`,
		key, own, strings.Join(scans, ",")))
}

func labels(leaves []*partition.Leaf) string {
	var names []string
	for _, leaf := range leaves {
		names = append(names, leaf.Label)
	}
	return strings.Join(names, " ")
}

func TestHotRule(t *testing.T) {
	const blocks, ms, cost = "Shared Hit Blocks", "Actual Total Time", "Total Cost"
	for _, c := range []struct {
		name, key string
		own       float64
		work      []float64
		hot       string
	}{
		{"four times the median", blocks, 0, []float64{90, 400, 100, 110}, "p1"},
		{"just under four times", blocks, 0, []float64{90, 399, 100, 110}, ""},
		{"two hot, costliest first", blocks, 0, []float64{500, 10, 10, 10, 900}, "p4 p0"},
		{"one sibling", blocks, 0, []float64{10, 500}, "p1"},
		{"100 blocks", blocks, 0, []float64{1, 1, 100}, "p2"},
		{"99 blocks", blocks, 0, []float64{1, 1, 99}, ""},
		{"5% of the plan", blocks, 9480, []float64{10, 10, 500}, "p2"},
		{"under 5% of the plan", blocks, 9481, []float64{10, 10, 500}, ""},
		{"the biggest of similar leaves", blocks, 0, []float64{900, 1000, 1500}, ""},
		{"a lone executed leaf", blocks, 0, []float64{0, 0, 5000}, ""},
		{"idle leaves set no standard", blocks, 0, []float64{0, 0, 0, 900, 1000}, ""},
		{"most are equally bad", blocks, 0, []float64{5, 900, 900, 900}, ""},
		{"time without buffers", ms, 0, []float64{1, 1, 8}, "p2"},
		{"too quick to matter", ms, 0, []float64{0.01, 0.01, 0.9}, ""},
		{"estimates", cost, 0, []float64{1, 1, 9000}, ""},
	} {
		r := partition.Of(appendOf(t, c.key, c.own, c.work...), nil)
		if got := labels(r.Hot); got != c.hot || len(r.Leaves) != len(c.work) {
			t.Errorf("%s: hot = %q of %d leaves, want %q of %d", c.name, got, len(r.Leaves), c.hot, len(c.work))
		}
	}
}

func TestRecordedHotLeaves(t *testing.T) {
	if hot := partition.Of(plantest.Recorded(t, "pg15-initplan-two-users.json"), nil).Hot; len(hot) > 0 {
		t.Errorf("an InitPlan's blocks make %s hot", labels(hot))
	}
	r := partition.Of(plantest.Recorded(t, "pg18-hotspot-v3b.json"), nil)
	if got := labels(r.Hot); got != "o11_s109M" {
		t.Fatalf("hot = %q", got)
	}
	leaf := r.Hot[0]
	if leaf.Loops.Value != 1000 || leaf.HeapBlocks.Value != 70000 || leaf.HeapFetches.Known || leaf.Branch != "o11" {
		t.Errorf("leaf = %+v", leaf)
	}
	if r.LeafOf(leaf.MainScan().Children[0]) != leaf {
		t.Error("the bitmap index scan does not belong to its heap scan's leaf")
	}
}

func TestLabels(t *testing.T) {
	root := catalog.Name{Schema: "app", Name: "t"}
	for relations, want := range map[string]string{
		"t_o1_s0_1000000 t_o1_s109000000_110000000": "o1_s0M o1_s109M",
		"t_s500000_1000000 t_2024_01 t_default":     "s500000_1000000 2024_01 default",
		"t_s0_1000000 t_s0_2000000":                 "s0_1000000 s0_2000000",
		"_hyper_1_27_chunk archive top":             "chunk_27 archive top",
	} {
		var known catalog.Catalog
		top := &plan.Node{Type: "Append"}
		for relation := range strings.FieldsSeq(relations) {
			known.Tables = append(known.Tables, catalog.Table{Name: catalog.Name{Schema: "app", Name: relation}, Root: root, Branch: relation})
			top.Children = append(top.Children, &plan.Node{Type: "Seq Scan", Relation: relation})
		}
		r := partition.Of(plan.New(top, nil, nil), known.Lookup())
		if got := labels(r.Leaves); got != want || r.Tables[0].Inferred {
			t.Errorf("labels = %q, want %q from the catalog", got, want)
		}
	}
}

func TestInferredTables(t *testing.T) {
	session := plantest.Connect(t, pgtest.Empty(t, `
		CREATE TABLE sales (k int) PARTITION BY LIST (k);
		CREATE TABLE sales_2024_01 PARTITION OF sales FOR VALUES IN (1);
		CREATE TABLE sales_default PARTITION OF sales DEFAULT;
		CREATE TABLE towns (k int) PARTITION BY LIST (k);
		CREATE TABLE north PARTITION OF towns FOR VALUES IN (1);
		CREATE TABLE south PARTITION OF towns FOR VALUES IN (2);
		CREATE TABLE log_1 (k int); CREATE TABLE log_2 (k int); CREATE TABLE people (k int)`))
	for sql, want := range map[string]string{
		"TABLE sales":                                            "sales: 2024_01 default",
		"SELECT * FROM sales s":                                  "sales: 2024_01 default",
		"TABLE towns":                                            "towns: north south",
		"DELETE FROM sales":                                      "sales: 2024_01 default",
		"SELECT * FROM sales a, sales b":                         "sales: 2024_01 default",
		"TABLE sales UNION ALL TABLE people":                     "sales: 2024_01 default",
		"TABLE sales UNION ALL TABLE towns":                      "sales: 2024_01 default", // towns looks like the last case
		"TABLE log_1 UNION ALL TABLE log_2":                      "",
		"TABLE people UNION ALL TABLE people":                    "",
		"SELECT * FROM people x UNION ALL SELECT * FROM log_1 x": "",
	} {
		for _, options := range []string{"FORMAT JSON", "VERBOSE, FORMAT JSON"} {
			var tables []string
			for _, table := range partition.Of(session.Explain(t, options, sql), nil).Tables {
				tables = append(tables, table.Name+": "+labels(table.Leaves))
			}
			slices.Sort(tables)
			if got := strings.Join(tables, "; "); got != want {
				t.Errorf("%s (%s): %q, want %q", sql, options, got, want)
			}
		}
	}
}
