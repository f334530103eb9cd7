package history

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/plantest"
)

func sample(t testing.TB) (string, *Record) {
	t.Helper()
	data, err := os.ReadFile("testdata/format-1.json")
	if err != nil {
		t.Fatal(err)
	}
	record, _, err := Read(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return string(data), record
}

func TestFormat1ReadsHoweverItTravelled(t *testing.T) {
	text, _ := sample(t)
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &members); err != nil {
		t.Fatal(err)
	}
	members["added later"] = []byte(`{"x": [1]}`)
	sorted, _ := json.MarshalIndent(members, "", "  ")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	var zipped bytes.Buffer
	zip := gzip.NewWriter(&zipped)
	_, _ = zip.Write([]byte(text))
	_ = zip.Close()
	for name, file := range map[string]string{
		"as written": text, "sorted, with an unknown member": string(sorted), "UTF-16": utf16, "gzip": zipped.String(),
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
	} {
		r, _, err := Read(strings.NewReader(file))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		table := r.Catalog.Tables[0]
		got := fmt.Sprintln(r.Summary.Title, r.Params, r.Settings, r.Notices, r.Plan.Warnings, table.DeadRows, table.Indexes[0].Predicate, r.Plan.Total.Buffers.Shared(), r.SQL)
		if want := "orders.sql map[1:7] map[work_mem:64MB] [A notice.] [A warning.] 3 id > 5 12 SELECT * FROM orders WHERE id = $1\n"; got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	text, _ := sample(t)
	for file, want := range map[string]string{
		`{"hotleaf_run": 2, "summary": 7, "sql": []}`: "format 2, but this hotleaf reads only formats up to 1",
		`{"hotleaf_run": "one"}`:                      "damaged",
		`{"hotleaf_run": 1, "summary": {}}`:           "contains no plan",
		text[:40]:                                     "damaged",
		text[:len(text)-20]:                           "damaged",
	} {
		if _, _, err := Read(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s: got %v, want %s", file, err, want)
		}
	}
}

func TestOtherContentIsHandedBackWhole(t *testing.T) {
	for _, text := range []string{"", `{"Plan": {"hotleaf_run": 1}}`, strings.Repeat("Seq Scan on hotleaf_run\n", 1000)} {
		_, whole, err := Read(strings.NewReader(text))
		if back, _ := io.ReadAll(whole); !errors.Is(err, ErrNotSavedRun) || string(back) != text {
			t.Errorf("%.30q: %v, and %d bytes came back", text, err, len(back))
		}
	}
}

func dump(p *plan.Plan) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%q %q %v\n", p.Fields, p.Warnings, []any{p.Analyzed, p.Timed, p.HasBuffers, p.HasCosts, p.Total})
	for _, n := range p.Nodes {
		fmt.Fprintf(&text, "%q %q %v\n", []string{n.Type, n.Relationship, n.SubplanName, n.Schema, n.Relation, n.Alias, n.Index}, n.Fields,
			[]any{len(n.Children), n.Estimate, n.Actual, n.Buffers, n.Self, n.WallMS, n.Remote, n.Parallel, len(n.PaidBy)})
	}
	return text.String()
}

func reread(t plantest.Failer, p *plan.Plan) *plan.Plan {
	data, err := (&Record{Plan: p}).encode()
	if err != nil {
		t.Fatalf("%v", err)
	}
	back, err := decode(data)
	if err != nil {
		t.Fatalf("%v in %s", err, data)
	}
	return back.Plan
}

func wantSameAfterStoring(t plantest.Failer, p *plan.Plan) {
	t.Helper()
	if got, want := dump(reread(t, p)), dump(p); got != want {
		t.Fatalf("got\n%s\nwant\n%s", got, want)
	}
}

func randomField(t *rapid.T, depth int) plan.Field {
	f := plan.Field{Key: rapid.SampledFrom([]string{"Output", "", "Future", "Plan Rows", "é\"\n"}).Draw(t, "key")}
	if depth == 2 || rapid.Bool().Draw(t, "scalar") {
		f.Value = rapid.OneOf(rapid.String(), rapid.StringMatching(`[0-9.]{0,4}|true|null`)).Draw(t, "value")
		return f
	}
	f.Items = plan.Fields{}
	for range rapid.IntRange(0, 3).Draw(t, "items") {
		f.Items = append(f.Items, randomField(t, depth+1))
	}
	return f
}

func TestAnyPlanReadsBackTheSame(t *testing.T) {
	plantest.Check(t, func(t *rapid.T) {
		p := plantest.Damaged(t)
		for _, n := range p.Nodes {
			n.Set(plan.Field{Key: "Actual Rows", Value: rapid.SampledFrom([]string{"3", "3.00", "0.25"}).Draw(t, "rows")})
			n.Fields = append(n.Fields, plan.Field{Key: "Extra", Items: plan.Fields{randomField(t, 0)}})
		}
		// A parser fills in the roles that the drawn tree lacks, as it has for any plan that is stored.
		parsed := reread(t, p)
		for i, n := range p.Nodes {
			if got := parsed.Nodes[i]; got.Buffers != n.Buffers || got.Estimate != n.Estimate || got.RowsMargin() != n.RowsMargin() ||
				fmt.Sprintf("%q", got.Fields) != fmt.Sprintf("%q", n.Fields) {
				t.Fatalf("got %+v, want %+v", got, n)
			}
		}
		wantSameAfterStoring(t, parsed)
	})
}

func TestRemoteNodesAndWarningsReadBack(t *testing.T) {
	p := plantest.Parse(t, `Custom Scan (Citus Adaptive) (actual time=9.0..9.0 rows=2.00 loops=1)
  ->  Task
        Node: host=a
        ->  Sort (actual time=1.0..6.0 rows=0.50 loops=4)
              this line is not understood
`)
	if !p.Nodes[2].Remote || len(p.Warnings) < 2 {
		t.Fatalf("the plan lacks what is tested: %s", dump(p))
	}
	wantSameAfterStoring(t, p)
}

func TestAServersPlansReadBackFromEveryFormat(t *testing.T) {
	session := plantest.Connect(t, pgtest.Empty(t,
		`CREATE TABLE t (a int, b text) PARTITION BY HASH (a)`,
		`CREATE TABLE t0 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0)`,
		`CREATE TABLE t1 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1)`,
		`INSERT INTO t SELECT i, i % 7 FROM generate_series(1, 300) i`))
	for _, sql := range []string{
		`SELECT a % 3, b, count(*) FROM t GROUP BY GROUPING SETS ((1), (2), ()) ORDER BY 3`,
		`WITH c AS MATERIALIZED (SELECT * FROM t) SELECT (SELECT max(a) FROM c), 1 FROM c WHERE a < 9 AND EXISTS (SELECT FROM t WHERE a = c.a OFFSET 0)`,
		`UPDATE t SET b = 'x"y' WHERE a < 5`,
	} {
		for _, format := range []string{"TEXT", "JSON", "YAML", "XML"} {
			for _, options := range []string{"ANALYZE, BUFFERS, VERBOSE, SETTINGS", "ANALYZE, TIMING OFF", "COSTS OFF"} {
				wantSameAfterStoring(t, session.Explain(t, options+", FORMAT "+format, sql))
			}
		}
	}
}
