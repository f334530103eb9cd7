//go:build services

package fixes

import (
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

func TestHypoPGVetsEachProposal(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, e2e.UnindexedSQL)
	first := func(flags ...string) e2e.Finding {
		return e2e.FindingsOf(t, e2e.OnDatabase(config).Output(t, append([]string{"run", "-c", e2e.OneOrder, "--format", "json"}, flags...)...))[0]
	}
	if f := first(); f.Certainty != "likely" {
		t.Errorf("without HypoPG: %+v", f)
	}
	if !e2e.AddHypoPG(t, config) {
		return // it is packaged for one of the servers that are tested
	}
	if f := first(); f.Certainty != "estimated" || !strings.Contains(f.Message, "the planner's cost goes from") {
		t.Errorf("an index that would be used: %+v", f)
	}
	if f := first("--set", "random_page_cost=100000"); f.SQL != "" || !strings.Contains(f.Message, "would not use an index on customer") {
		t.Errorf("an index that would not be used: %+v", f)
	}
}
