package advice_test

import (
	"regexp"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/facts"
	"example.com/hotleaf/plan/redact"
)

var createIndex = regexp.MustCompile(`CREATE INDEX \S+ ON (?:public\.)?orders (.*);`)

// proposed returns the definition of the first index that the findings propose on orders, or "".
func proposed(a *analysis.Analysis) string {
	for _, f := range a.Findings {
		if match := createIndex.FindStringSubmatch(f.Fix.SQL()); match != nil {
			return match[1]
		}
	}
	return ""
}

func (s shop) testAdvisor(t *testing.T) {
	for _, c := range []struct{ sql, param, index string }{
		{sql: "SELECT pad FROM orders WHERE placed > 100 AND customer = 7", index: "(customer, placed)"},
		{sql: "SELECT id FROM orders WHERE status = 'done' ORDER BY placed DESC LIMIT 5", index: "(status, placed DESC) INCLUDE (id)"},
		{sql: "SELECT pad FROM orders WHERE status = 'failed' AND placed > 100", index: "(placed) WHERE status = 'failed'"},
		{sql: "SELECT status FROM orders WHERE status = 'failed' AND placed > 100", index: "(placed) INCLUDE (status) WHERE status = 'failed'"},
		{sql: "SELECT pad, 'failed' FROM orders WHERE status = $1 AND placed > 100", param: "failed", index: "(status, placed)"},
		{sql: `SELECT pad FROM orders WHERE "Order By" = 7`, index: `("Order By")`},
		{sql: "SELECT pad FROM orders WHERE code = 'k7'", index: "(code)"},
		{sql: "SELECT pad FROM orders WHERE lower(code) = 'k7'", index: "(lower(code))"},
		{sql: "SELECT pad FROM orders ORDER BY shipped DESC NULLS LAST LIMIT 5", index: "(shipped DESC NULLS LAST)"},
		{sql: "SELECT sum(day) FROM sales WHERE buyer = 7", index: "(customer)"}, // what a view reads is not known

		{sql: "SELECT pad FROM orders WHERE customer::text = '7'"},
		{sql: `SELECT pad FROM orders WHERE note < '01' COLLATE "C"`},
		{sql: `SELECT pad FROM orders ORDER BY note COLLATE "C" LIMIT 5`},
		{sql: "SELECT pad FROM orders WHERE area = '(0,0),(1,7)'"},
		{sql: "SELECT pad FROM orders WHERE customer = (random() * 2000)::int"},
		{sql: "SELECT pad FROM orders o WHERE customer = (SELECT o.placed + 1)"},
		{sql: "SELECT pad FROM orders WHERE status = 'done' AND placed % 1000 = 7"},
		{sql: "SELECT pad FROM orders WHERE customer = 7 OR placed = 7"},
		{sql: "SELECT o.pad FROM orders o JOIN customers c ON c.id = o.customer ORDER BY c.name LIMIT 5"},
	} {
		if a := s.analyze(t, query{sql: c.sql, param: c.param}); proposed(a) != c.index {
			t.Errorf("%s\nproposes %q, want %q:%s", c.sql, proposed(a), c.index, describe(a))
		}
	}

	t.Run("what exists", func(t *testing.T) {
		pgtest.Exec(t, s.config, "CREATE INDEX e1 ON orders (lower(code)); CREATE INDEX e2 ON orders (placed) WHERE status = 'failed'")
		defer pgtest.Exec(t, s.config, "DROP INDEX e1, e2")
		for _, rest := range []string{"WHERE shop = 7", "WHERE lower(code) = 'k7'", "WHERE status = 'failed' AND placed > 100", "ORDER BY shipped DESC LIMIT 5"} {
			a := s.analyze(t, query{sql: "SELECT pad FROM orders " + rest, set: "enable_indexscan=off enable_bitmapscan=off"})
			if len(a.Findings) == 0 || proposed(a) != "" {
				t.Errorf("%s:%s", rest, describe(a))
			}
		}
	})

	t.Run("an unparsable condition", func(t *testing.T) {
		p, known := s.explain(t, query{sql: "SELECT pad FROM orders WHERE customer = 7"}, nil)
		p.Root.Fields = append(plan.Fields{{Key: "Filter", Value: "((orders.customer = 7) AND (orders.pla"}}, p.Root.Fields...)
		if f := want(t, analysis.Of(p, known), "filter-discards"); f.Fix != nil {
			t.Errorf("it proposes %s", f.Fix.SQL())
		}
	})
}

func (s shop) testRedacted(t *testing.T) {
	p, known := s.explain(t, query{sql: "SELECT pad FROM orders WHERE status = 'failed' AND placed > 100"}, nil)
	for _, known := range []facts.Catalog{redact.Catalog(known), {}} {
		if a := analysis.Of(redact.Plan(p), known); proposed(a) != "(status, placed)" {
			t.Errorf("it proposes %q:%s", proposed(a), describe(a))
		}
	}
}

func (s shop) testScript(t *testing.T) {
	q := query{sql: `SELECT pad FROM "My Logs"."Visit's" WHERE "user" = 7`}
	before := s.analyze(t, q)
	f := want(t, before, "filter-discards")
	if !strings.Contains(f.Fix.SQL(), ` ON "My Logs"."Visit's" ("user");`) {
		t.Fatal(describe(before))
	}
	psql := pgtest.Server(t).Psql(s.config.Database, "", "-X", "-v", "ON_ERROR_STOP=1", "--echo-queries")
	psql.Stdin = strings.NewReader(f.Fix.Script)
	// Each of the five leaves is indexed without blocking writes.
	if out, err := psql.CombinedOutput(); err != nil || strings.Count(string(out), "\nCREATE INDEX CONCURRENTLY") != 5 {
		t.Fatalf("%v\n%s", err, out)
	}
	after := s.analyze(t, q)
	root := after.Catalog[facts.Name{Schema: "My Logs", Name: "Visit's"}]
	if len(root.Indexes) != 1 || !root.Indexes[0].Valid || buffers(after.Plan) > buffers(before.Plan)/2 {
		t.Errorf("indexes %+v:%s", root.Indexes, describe(after))
	}
}
