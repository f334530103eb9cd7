package report_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/plan/report"
)

func write(t plantest.Failer, d doc.Document, format doc.Format) string {
	t.Helper()
	var out strings.Builder
	if err := d.Write(&out, format); err != nil {
		t.Fatalf("%v", err)
	}
	return out.String()
}

type members = map[string]json.RawMessage

type printedPlan struct {
	Top               members `json:"-"`
	Nodes, Partitions []members
}

func planJSON(t plantest.Failer, p *plan.Plan) (printed printedPlan) {
	t.Helper()
	var out bytes.Buffer
	if err := doc.WriteJSON(&out, func(o doc.Object) { report.PlanJSON(o, analysis.Of(p, catalog.Catalog{})) }); err != nil {
		t.Fatalf("%v", err)
	}
	if json.Unmarshal(out.Bytes(), &printed) != nil || json.Unmarshal(out.Bytes(), &printed.Top) != nil {
		t.Fatalf("not JSON: %s", &out)
	}
	return printed
}

// expect takes words of the form key, which must be present, or key=value.
func expect(t *testing.T, object members, words string) {
	t.Helper()
	for word := range strings.FieldsSeq(words) {
		key, want, exact := strings.Cut(word, "=")
		if got, ok := object[key]; !ok || exact && string(got) != want {
			t.Errorf("%s is %q, want %s", key, got, word)
		}
	}
}

func TestJSONFields(t *testing.T) {
	printed := planJSON(t, plantest.Recorded(t, "pg18-hotspot-v3b.json"))
	expect(t, printed.Top, "format=1 planning_ms execution_ms findings warnings=[]")
	expect(t, printed.Nodes[0], `id=0 parent=null type relation=null index=null loops=1 heap_fetches=null rows=500
		rows_per_loop=500 estimated_rows rows_approximate=false total_ms self_ms shared_blocks self_shared_blocks`)
	expect(t, printed.Partitions[0], `relation label="o11_s109M" table="gateway_envelopes_meta" loops=1000 self_ms
		shared_blocks=76000 heap_blocks=70000 heap_fetches=null hot=true cause inferred=true`)
}

func TestUnmeasuredFiguresAreNull(t *testing.T) {
	p := plantest.Parse(t, `{"Plan": {"Node Type": "Append", "Total Cost": 2, "Plans": [
		{"Node Type": "Index Only Scan", "Relation Name": "t_p0", "Alias": "t_1"},
		{"Node Type": "Bitmap Heap Scan", "Relation Name": "t_p1", "Alias": "t_2"}]}}`)
	printed := planJSON(t, p)
	const both = "loops=null rows=null self_ms=null shared_blocks=null heap_blocks=null heap_fetches=null"
	expect(t, printed.Top, "planning_ms=null execution_ms=null")
	for i := range 2 {
		expect(t, printed.Nodes[i+1], both+" total_ms=null rows_per_loop=null self_shared_blocks=null")
		expect(t, printed.Partitions[i], both+" hot=false")
	}
}

func TestRowMarks(t *testing.T) {
	for want, cell := range map[string]doc.Cell{
		"–":  doc.Rows(plan.Figure{}, 0, shortCount),
		"7":  doc.Rows(plan.Known(7), 0, shortCount),
		"~7": doc.Rows(plan.Known(7), 3, shortCount),
		"≤3": doc.Rows(plan.Known(0), 3, shortCount),
	} {
		if cell.Text != want {
			t.Errorf("got %q, want %q", cell.Text, want)
		}
	}
}

func shortCount(n float64) string { return doc.Count(plan.Known(n)).Text }

func TestDamagedPlansPrint(t *testing.T) {
	plantest.Check(t, func(t *rapid.T) {
		p := plantest.Damaged(t)
		if got := len(planJSON(t, p).Nodes); got != len(p.Nodes) {
			t.Fatalf("%d nodes printed of %d", got, len(p.Nodes))
		}
		a := analysis.Of(p, catalog.Catalog{})
		text := write(t, report.Plan("plan", a), doc.FormatText)
		for _, n := range p.Nodes {
			text += report.Describe(a, n)
		}
		if strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
			t.Fatalf("not a number in\n%s", text)
		}
	})
}

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	const controls = "\x1b\a\u009b\u202e\r"
	p := plan.New(&plan.Node{Type: "Seq Scan", Relation: "t" + controls}, nil, []string{controls})
	d := append(report.Plan(controls, analysis.Of(p, catalog.Catalog{})), doc.Block{Code: controls})
	quoted := planJSON(t, p).Nodes[0]["relation"]
	for _, out := range []string{string(quoted), write(t, d, doc.FormatText), write(t, d, doc.FormatMarkdown), write(t, d, doc.FormatCSV)} {
		if strings.ContainsAny(out, controls) {
			t.Errorf("control characters in %q", out)
		}
	}
	var name string
	if err := json.Unmarshal(quoted, &name); err != nil || name != p.Root.Relation {
		t.Errorf("JSON gives back %q, %v", name, err)
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	table := &doc.Table{Columns: doc.Columns("name")}
	table.Add(doc.Text("a|b\n<i>[x](y) *z* o11_s109M"))
	out := write(t, doc.Document{{Lines: []string{"1. one", "# two"}, Code: "```", Table: table}}, doc.FormatMarkdown)
	for _, want := range []string{`1\. one`, `\# two`, "``````\n```\n``````", `| a\|b \<i\>\[x\](y) \*z\* o11_s109M |`} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in\n%s", want, out)
		}
	}
}

func TestCSVHoldsNoFormulasAndPlainNumbers(t *testing.T) {
	table := &doc.Table{Columns: doc.Columns("a", "b", "c", "d", "e", "f", "g", "h")}
	table.Add(doc.Text("=1+1"), doc.Text("\t@x"), doc.Text("+1"), doc.Text("-a"), doc.Text(`a,"b"`),
		doc.Count(plan.Known(76000)), doc.Duration(plan.Known(-1.5)), doc.Count(plan.Figure{}))
	records, err := csv.NewReader(strings.NewReader(write(t, doc.Document{{Table: table}}, doc.FormatCSV))).ReadAll()
	if want := []string{"'=1+1", "' @x", "'+1", "'-a", `a,"b"`, "76000", "-1.5", ""}; err != nil || !slices.Equal(records[1], want) {
		t.Errorf("records = %q, %v; want %q", records, err, want)
	}
}
