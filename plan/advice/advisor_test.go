package advice_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/redact"
	"example.com/hotleaf/plan/report"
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
		{sql: "SELECT pad FROM orders WHERE placed > 100 AND customer = 7", index: "(customer)"},
		{sql: "SELECT pad FROM orders WHERE placed > 27000 AND customer = 7", index: "(customer, placed)"},
		{sql: "SELECT id FROM orders WHERE status = 'done' ORDER BY placed DESC LIMIT 5", index: "(status, placed DESC)"},
		{sql: "SELECT id FROM orders WHERE status = 'done' ORDER BY placed DESC LIMIT 100", index: "(status, placed DESC) INCLUDE (id)"},
		{sql: "SELECT pad FROM orders WHERE status = 'failed' AND placed > 100", index: "(placed) WHERE status = 'failed'"},
		{sql: "SELECT status FROM orders WHERE status = 'failed' AND placed > 100", index: "(placed) WHERE status = 'failed'"},
		{sql: "SELECT pad, 'failed' FROM orders WHERE status = $1 AND placed > 20000", param: "failed", index: "(status, placed)"},
		{sql: `SELECT pad FROM orders WHERE "Order By" = 7`, index: `("Order By")`},
		{sql: "SELECT pad FROM orders WHERE code = 'k7'", index: "(code)"},
		{sql: "SELECT pad FROM orders WHERE lower(code) = 'k7'", index: "(lower(code::text))"},
		{sql: "SELECT pad FROM orders ORDER BY shipped DESC NULLS LAST LIMIT 5", index: "(shipped DESC NULLS LAST)"},
		{sql: "SELECT sum(day) FROM sales WHERE buyer < 20", index: "(customer) INCLUDE (placed)"},
		{sql: `SELECT pad FROM orders WHERE note < '01' COLLATE "C"`, index: `(note COLLATE "C")`},
		{sql: `SELECT pad FROM orders ORDER BY note COLLATE "C" LIMIT 5`, index: `(note COLLATE "C")`},
		{sql: "SELECT pad FROM orders WHERE status = 'done' AND placed % 1000 = 7", index: "((placed % 1000))"},
		{sql: "SELECT o.pad FROM orders o JOIN customers c ON c.id = o.customer ORDER BY c.name LIMIT 5", index: "(customer)"},
		{sql: "SELECT pad FROM orders WHERE placed > 0 AND 30000 / placed = 5000", index: "((30000 / placed)) WHERE placed > 0"},

		{sql: "SELECT pad FROM orders WHERE area = '(0,0),(1,7)'"},
		{sql: "SELECT pad FROM orders WHERE customer = (random() * 2000)::int"},
		{sql: "SELECT pad FROM orders o WHERE customer = (SELECT o.placed + 1)"},
		{sql: "SELECT pad FROM orders WHERE customer = 7 OR area = '(0,0),(1,7)'"},
		{sql: "SELECT pad FROM orders WHERE to_char(placed, '9') = '7'"},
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
	for _, known := range []catalog.Catalog{redact.Catalog(known), {}} {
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
	// Each of the five leaves is indexed without blocking writes.
	out, err := s.psql(t, f.Fix.Script)
	if err != nil || strings.Count(out, "\nCREATE INDEX CONCURRENTLY") != 5 {
		t.Fatalf("%v\n%s", err, out)
	}
	after := s.analyze(t, q)
	root := after.Catalog[catalog.Name{Schema: "My Logs", Name: "Visit's"}]
	if len(root.Indexes) != 1 || !root.Indexes[0].Valid || buffers(after.Plan) > buffers(before.Plan)/2 {
		t.Errorf("indexes %+v:%s", root.Indexes, describe(after))
	}
}

// The one step that blocks writes must not wait behind a transaction, or every writer would queue behind it.
func (s shop) testScriptGivesUp(t *testing.T) {
	writer, err := pgx.ConnectConfig(t.Context(), s.config)
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close(t.Context())
	if _, err := writer.Exec(t.Context(), "BEGIN; LOCK ONLY sound IN ROW EXCLUSIVE MODE"); err != nil {
		t.Fatal(err)
	}
	out, err := s.psql(t, advice.IndexFix("", catalog.Name{Name: "sound"}, true, "(k, v)").Script)
	if err == nil || !strings.Contains(out, "lock timeout") {
		t.Errorf("%v\n%s", err, out)
	}
}

func (s shop) testFigures(t *testing.T) {
	const parallel = "max_parallel_workers_per_gather=2 parallel_setup_cost=0 parallel_tuple_cost=0 min_parallel_table_scan_size=0"
	a := s.analyze(t, query{sql: "SELECT pad FROM orders ORDER BY placed LIMIT 20", set: parallel})
	if f := want(t, a, "sort-before-limit"); !f.Node.Parallel || !strings.Contains(f.Message, "LIMIT can keep 20.") {
		t.Error(describe(a))
	}
	a = s.analyze(t, query{sql: "SELECT * FROM orders ORDER BY id LIMIT 5"})
	if words := report.Describe(a, a.Plan.Nodes[1]); strings.Contains(words, "too many") {
		t.Errorf("a scan that LIMIT stopped: %s", words)
	}
}
