package redact

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
)

const leaky = `Custom Scan (Citus Adaptive) (actual time=9.0..9.0 rows=2 loops=1)
  Task Count: 2
  Tuple data received from nodes: 16 bytes
  Tenant: 424242
  Future Cond: x costs $424242 and hunter2 is $0
  InitPlan 1 (returns $0)
    ->  Result (actual time=1.0..1.0 rows=1 loops=1)
          Output: 424242, 'hunter2'::text
  ->  Task
        Query: SELECT 1 FROM sales_102 WHERE a = 'hunter2'
        Node: host=hunter2 port=5432 dbname=shop
        ->  Foreign Scan on sales_102 sales (actual time=1.0..6.0 rows=1 loops=1)
              Remote SQL: SELECT a FROM sales WHERE ((a = 424242))
              Rows Removed by Filter: 17
              Filter: (a = 'it was cut off at hunter2
              hunter2 stands alone
              hunter2: is no key
Settings: work_mem = '64MB', app.tenant = '424242'
Query Parameters: $1 = 'hunter2'
Execution Time: 9.5 ms
`

func dump(p *plan.Plan) string {
	text := fmt.Sprintln(p.Warnings, plan.Field{Items: p.Fields})
	for _, n := range p.Nodes {
		text += fmt.Sprintln(n, plan.Field{Items: n.Fields})
	}
	return text
}

func TestConstantsGoAndFiguresStay(t *testing.T) {
	p := plantest.Parse(t, leaky)
	before, masked := dump(p), Plan(p)
	got := dump(masked)
	if strings.Contains(got, "hunter2") || strings.Contains(got, "424242") {
		t.Errorf("a constant is left in\n%s", got)
	}
	for _, want := range []string{
		"Task Count: 2", "16 bytes", "Rows Removed by Filter: 17", "work_mem: 64MB", "Execution Time: 9.5",
		"Future Cond: ('?', ($0))", "WHERE ((a = '?'))", "$1 = '?'", "sales_102",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
	if dump(p) != before || dump(Plan(masked)) != got {
		t.Error("masking changed the original, or masking twice differs from once")
	}
}

func TestWarningsLoseWhatTheyQuote(t *testing.T) {
	if got := warning(`Line 3 names "hunter2", but no node follows it.`); got != "Line 3 names '?'" {
		t.Errorf("got %s", got)
	}
}

func sameAccounting(t plantest.Failer, p *plan.Plan) {
	masked := Plan(p)
	for i, n := range p.Nodes {
		if m := masked.Nodes[i]; m.Self != n.Self || m.WallMS != n.WallMS || m.RowsMargin() != n.RowsMargin() ||
			m.HeapFetches() != n.HeapFetches() || m.HeapBlocks() != n.HeapBlocks() || m.RowsRemoved() != n.RowsRemoved() {
			t.Fatalf("%s has %+v when masked, and %+v before", n, m.Self, n.Self)
		}
	}
	if len(masked.Overheads()) != len(p.Overheads()) || masked.ExecutionMS() != p.ExecutionMS() {
		t.Fatalf("the times beside the tree changed: %v", masked.Fields)
	}
}

func TestTheAccountingIsUnchanged(t *testing.T) {
	for _, name := range []string{"pg15-cte-twice", "pg15-initplan-two-users", "pg15-writable-cte", "pg18-hotspot-v3b", "pg18-parallel-append"} {
		sameAccounting(t, plantest.Recorded(t, name+".json"))
	}
	plantest.Check(t, func(t *rapid.T) { sameAccounting(t, plantest.Damaged(t)) })
}

// plant puts a constant in every text of v, whatever members the catalog has by now.
func plant(v reflect.Value, path string) {
	switch v.Kind() { //nolint:exhaustive // the other kinds hold no text
	case reflect.String:
		v.SetString("'planted:" + path + "'")
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		plant(v.Index(0), path)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		plant(v.Elem(), path)
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		plant(key, path)
		plant(value, path)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() {
				plant(v.Field(i), field.Name)
			}
		}
	}
}

// survivors lists the members of a catalog whose text is left.
func survivors(t *testing.T, strip func(catalog.Catalog) catalog.Catalog) string {
	var c catalog.Catalog
	plant(reflect.ValueOf(&c).Elem(), "")
	data, err := json.Marshal(strip(c))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, match := range regexp.MustCompile(`planted:(\w+)`).FindAllSubmatch(data, -1) {
		names = append(names, string(match[1]))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func TestOnlyNamesSurviveInACatalog(t *testing.T) {
	if got := survivors(t, Catalog); got != "Branch Include Method Name Parent Root Schema" {
		t.Errorf("these are left: %s", got)
	}
}

func TestOnlyNamesAndDefinitionsAreStored(t *testing.T) {
	const want = "Arguments Bounds Branch Category Class Collation Expression Extensions Impossible Include Method Name Order Parent " +
		"PartitionKey Predicate Result Root Schema Type Volatility"
	if got := survivors(t, Storable); got != want {
		t.Errorf("these are stored: %s", got)
	}
}
