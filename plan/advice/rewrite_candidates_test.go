package advice_test

import (
	"encoding/json"
	"slices"
	"testing"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
)

// A statement whose finding has a rewrite must have candidates too, though their search is told nothing by the finding.
func TestRewriteCandidatesNeedNoFinding(t *testing.T) {
	var rewritten int
	for _, path := range casePaths(t) {
		c := readCase(t, path)
		var known catalog.Catalog
		if json.Unmarshal([]byte(c.section("catalog")), &known) != nil {
			continue // the case has only a plan
		}
		a := analysis.OfQuery(plantest.Parse(t, c.section("plan")), known, c.section("query"))
		if a.RewriteCandidates(catalog.Schema{}) != nil {
			t.Errorf("%s has candidates without a schema", path)
		}
		if !slices.ContainsFunc(a.Findings, func(f advice.Finding) bool { return f.Fix != nil && f.Fix.Query != "" }) {
			continue
		}
		rewritten++
		if a.RewriteCandidates(known.Server.Schema) == nil {
			t.Errorf("%s has no candidate", path)
		}
	}
	if rewritten == 0 {
		t.Error("no case has a rewrite")
	}
}
