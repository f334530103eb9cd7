package tune

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/units"
)

func building(definition string) candidate {
	return candidate{fix: &advice.Fix{Statements: []string{"CREATE INDEX i ON subscription_invoices " + definition}}}
}

func TestARowSaysHowItDiffersFromOneThatBeginsAlike(t *testing.T) {
	rewritten := func(sql string) candidate { return candidate{fix: &advice.Fix{Query: sql}, rewrite: "top rows"} }
	got := distinctLabels([]candidate{
		building("(account_id, issued_at) INCLUDE (total)"),
		building("(account_id, issued_at)"),
		building("(account_id, state)"),
		rewritten("SELECT a FROM t ORDER BY b"),
		rewritten("SELECT a FROM t ORDER BY b NULLS LAST"),
		building("(account_id) INCLUDE (issued_at, total)"),
		{fix: advice.StatisticsFix([]advice.Statistic{{Table: catalog.Name{Name: "t"}, Column: "b"}})},
	})
	want := []string{
		"index on subscription_invoices (account_id, issued_at) INCLUDE (total)",
		"as 1, without INCLUDE (total)",
		"as 1, but on (account_id, state)",
		"rewrite: top rows",
		"as 4, with NULLS LAST",
		"as 1, but on (account_id) INCLUDE (issued_at, total)",
		"finer statistics on b of t",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestNoTwoRowsAreCutToTheSameText(t *testing.T) {
	random := rand.New(rand.NewPCG(24, 6))
	columns := []string{"account_id", "issued_at", "state", "total", "id"}
	for range 200 {
		var all []candidate
		for range 8 {
			random.Shuffle(len(columns), func(i, j int) { columns[i], columns[j] = columns[j], columns[i] })
			c := building("(" + strings.Join(columns[:1+random.IntN(3)], ", ") + ")")
			if !slices.ContainsFunc(all, func(other candidate) bool { return c.sameAs(&other) }) {
				all = append(all, c)
			}
		}
		seen := map[string]bool{}
		for _, label := range distinctLabels(all) {
			cut := units.Clip(label, visibleLabel)
			if seen[cut] {
				t.Fatalf("%q stands twice in %q", cut, distinctLabels(all))
			}
			seen[cut] = true
		}
	}
}

func TestSettingsThatDidNotHelpShareOneLine(t *testing.T) {
	setting := func(name string) *candidate {
		c := steered(baselineBlocks)
		c.fix = &advice.Fix{Settings: map[string]string{name: "off", "jit": "off"}}
		return c
	}
	same := &candidate{fix: &advice.Fix{Statements: []string{"ANALYZE t"}}, isGuess: true, state: unchanged}
	s := &search{all: []*candidate{setting("enable_sort"), same, setting("enable_nestloop")}}
	ranking := s.snapshot().Ranking()
	want := []string{"Other fixes that did not change the plan, and so were not run: 1 (statistics).", "Planner settings that did not help: enable_sort and enable_nestloop."}
	if len(ranking.Table.Rows) != 0 || !slices.Equal(ranking.Lines, want) {
		t.Errorf("%d rows, and %q", len(ranking.Table.Rows), ranking.Lines)
	}
}

func TestOnlyTheUsersQueryIsCalledTheirRewrite(t *testing.T) {
	index := building("(account_id)")
	index.own = true
	if got := index.withFix(index.fix.And(&advice.Fix{Query: "SELECT 1"})).label(); strings.Contains(got, "your rewrite") {
		t.Errorf("a rewrite that was added to the user's index is called %q", got)
	}
	rewrite := candidate{fix: &advice.Fix{Query: "SELECT 1"}, own: true, ownRewrite: true}
	if got := rewrite.withFix(rewrite.fix.And(index.fix)).label(); !strings.HasPrefix(got, "your rewrite") {
		t.Errorf("the user's rewrite with an added index is called %q", got)
	}
}
