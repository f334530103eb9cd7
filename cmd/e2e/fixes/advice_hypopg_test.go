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

func TestHypoPGDoesNotRejectAnIndexThatItCannotApply(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, `CREATE TABLE towns (id int PRIMARY KEY); INSERT INTO towns SELECT generate_series(0, 9);
		CREATE TABLE people AS SELECT n % 10 AS town, md5(n::text)::varchar(40) AS name FROM generate_series(1, 30000) AS n; ANALYZE`)
	if !e2e.AddHypoPG(t, config) {
		return // it is packaged for one of the servers that are tested
	}
	h := e2e.OnDatabase(config)
	const joined = "SELECT * FROM towns JOIN people ON town = id WHERE lower(name) = 'x'"
	for sql, certainty := range map[string]string{joined: "likely", "SELECT * FROM people WHERE lower(name) = 'x'": "estimated"} {
		if f := e2e.FindingsOf(t, h.Output(t, "run", "-c", sql, "--format", "json"))[0]; !strings.Contains(f.SQL, "lower(") || f.Certainty != certainty {
			t.Errorf("%s: %+v", sql, f)
		}
	}
	e2e.WantText(t, e2e.TryOf(t, h, "-c", joined).SQL, "lower(")
	e2e.WantText(t, h.Output(t, "indexes", "--propose", e2e.WriteFile(t, "q.sql", joined)), "CREATE INDEX CONCURRENTLY", "lower(")
}
