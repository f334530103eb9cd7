package analysis_test

import (
	"reflect"
	"slices"
	"testing"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
)

// fill gives every exported text, number and flag a value, so that a new member is noticed if it is not stored.
func fill(v reflect.Value, except ...string) {
	switch v.Kind() { //nolint:exhaustive // findings have no other kinds
	case reflect.String:
		v.SetString("text")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Float64:
		v.SetFloat(0.5)
	case reflect.Int, reflect.Int64:
		v.SetInt(3)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case reflect.Array:
		fill(v.Index(0))
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() && !slices.Contains(except, field.Name) {
				fill(v.Field(i))
			}
		}
	}
}

func TestEveryShownMemberOfAFindingIsKept(t *testing.T) {
	p := plantest.Recorded(t, "pg18-hotspot-v3b.json")
	p = p.With(plan.Inside{Statements: slices.Repeat([]plan.Statement{{Plan: p}}, 3)}) // the finding is filled with 3 as its statement
	known := catalog.Catalog{Tables: []catalog.Table{{}}}
	finding := advice.Finding{Node: p.Root, Fix: &advice.Fix{Settings: map[string]string{"jit": "off"}}}
	finding.Alternatives = []*advice.Fix{finding.Fix}
	fill(reflect.ValueOf(&finding).Elem(), "Alternatives")
	fill(reflect.ValueOf(finding.Fix).Elem(), "Indexes", "Why") // those are only for measuring, which runs the query again
	a := analysis.Of(p, known)
	a.Findings = []advice.Finding{finding}
	reopened := analysis.OfKept(p, known, "", a.Kept())
	if !reflect.DeepEqual(reopened.Findings, a.Findings) || !reflect.DeepEqual(reopened.Findings[0].Fix, finding.Fix) {
		t.Errorf("got %+v with %+v, want %+v with %+v", reopened.Findings, reopened.Findings[0].Fix, a.Findings, finding.Fix)
	}
}
