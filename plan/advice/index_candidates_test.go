package advice_test

import (
	"encoding/json"
	"slices"
	"testing"

	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
)

// The index that a scan's finding names must be a candidate too, and the scans without a finding must not all be left out.
func TestIndexCandidatesGoBeyondTheFindings(t *testing.T) {
	var named, withoutFinding int
	for _, path := range casePaths(t) {
		c := readCase(t, path)
		var known catalog.Catalog
		if json.Unmarshal([]byte(c.section("catalog")), &known) != nil {
			continue // the case has only a plan
		}
		a := analysis.OfQuery(plantest.Parse(t, c.section("plan")), known, c.section("query"))
		var candidates []catalog.Index
		for _, scan := range a.IndexCandidates() {
			for _, fix := range scan.Fixes {
				candidates = append(candidates, fix.Indexes...)
			}
		}
		if len(a.Findings) == 0 && candidates != nil {
			withoutFinding++
		}
		for _, f := range a.Findings {
			// A hot partition's index is a copy of its siblings', and does not come from the scan.
			if f.Fix == nil || f.Fix.Query != "" || !f.Node.IsScan() || f.Hot {
				continue
			}
			for _, index := range f.Fix.Indexes {
				named++
				if !slices.ContainsFunc(candidates, func(other catalog.Index) bool { return other.Name == index.Name }) {
					t.Errorf("%s: %s is no candidate", path, index.Definition())
				}
			}
		}
	}
	if named == 0 || withoutFinding == 0 {
		t.Errorf("findings name %d indexes, and %d queries without a finding have candidates", named, withoutFinding)
	}
}
