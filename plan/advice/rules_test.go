package advice_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
)

func (s shop) testHealthy(t *testing.T) {
	for _, sql := range []string{
		"SELECT 1", "SELECT * FROM orders WHERE id = 7", "SELECT count(*), sum(placed) FROM orders", "SELECT count(pad) FROM sound",
		"SELECT * FROM orders WHERE status = 'done' LIMIT 5", "SELECT * FROM orders ORDER BY id DESC LIMIT 20", "SELECT * FROM sound WHERE k = 1 AND v = 7",
		"SELECT name, count(*) FROM orders JOIN customers c ON c.id = customer GROUP BY name",
	} {
		if a := s.analyze(t, query{sql: sql}); len(a.Findings) > 0 {
			t.Errorf("%s:%s", sql, describe(a))
		}
	}
}

func tempBlocks(p *plan.Plan) float64 { return float64(p.Total.Buffers[plan.TempWritten]) }

func rowsRemoved(p *plan.Plan) (rows float64) {
	for _, n := range p.Nodes {
		rows += n.RowsRemoved()
	}
	return rows
}

func triggerMS(p *plan.Plan) float64 { return p.Fields.Items("Triggers")[0].Items.Number("Time").Value }

func selfJoin(tables int) string {
	sql := "SELECT 1 FROM coupons c0"
	for i := 1; i < tables; i++ {
		sql += fmt.Sprintf(" JOIN (TABLE coupons OFFSET 0) c%d USING (id)", i) // OFFSET keeps the planner from removing it
	}
	return sql
}

func (s shop) testRules(t *testing.T) {
	const (
		little   = "work_mem=64kB"
		bitmap   = " enable_seqscan=off enable_indexscan=off"
		parallel = "max_parallel_workers_per_gather=2 parallel_setup_cost=0 min_parallel_table_scan_size=0"
		agreeing = "SELECT name FROM alike JOIN customers ON id = customer WHERE a = 1 AND b = 1 AND c = 1 AND d = 1"
		joined   = "SELECT count(*) FROM uses a JOIN uses b USING (n)"
	)
	for _, c := range []struct {
		rule, sql, set  string
		quiet, quietSet string                   // where it must not fire; the same SQL if ""
		at, says        string                   // the node's type, and some of the message
		helps           func(*plan.Plan) float64 // nil where there must be no fix
	}{
		{rule: "sort-before-limit", sql: "SELECT id FROM orders ORDER BY placed LIMIT 10", quiet: "SELECT id FROM orders ORDER BY placed", at: "Sort", helps: buffers},
		{rule: "filter-discards", sql: "SELECT * FROM orders WHERE customer = 7", quiet: "SELECT id FROM orders WHERE customer > 7", at: "Seq Scan", helps: buffers},
		{rule: "filter-discards", sql: "SELECT * FROM sound WHERE greatest(v, k) = 7", quiet: "SELECT * FROM sound WHERE greatest(v, k) > 7", at: "Seq Scan", says: "the same problem (4 of 4)", helps: buffers},
		{rule: "repeated-scan", sql: "SELECT (SELECT sum(placed) FROM orders WHERE customer = c.id) FROM customers c WHERE id < 10",
			quiet: "SELECT (SELECT placed FROM orders WHERE id = c.id) FROM customers c", at: "Seq Scan", helps: buffers},
		{rule: "index-only", sql: "SELECT placed FROM orders WHERE shop < 7", quiet: "SELECT placed FROM orders WHERE shop = 7", at: "Bitmap Heap Scan", helps: buffers},
		{rule: "like-trigram", sql: "SELECT id FROM orders WHERE note LIKE '%abcde%'", quiet: "SELECT id FROM orders WHERE note LIKE 'abcde%'", at: "Seq Scan", helps: buffers},
		{rule: "not-pruned", sql: "SELECT * FROM sound WHERE k + 0 = 1", quiet: "SELECT * FROM sound WHERE k = (SELECT 1)", at: "Append", says: "3 of them return no row"},
		{rule: "misestimate", sql: agreeing, quiet: agreeing + " LIMIT 5", at: "Seq Scan", says: "Extended statistics", helps: buffers},
		{rule: "misestimate", sql: "SELECT * FROM moved WHERE v = 7", quiet: "SELECT * FROM moved WHERE v = 7 LIMIT 1", at: "Seq Scan", says: "stale", helps: buffers},
		{rule: "sort-spill", sql: "SELECT note FROM orders ORDER BY note", set: little, quietSet: "work_mem=64MB", at: "Sort", helps: tempBlocks},
		{rule: "hash-spill", sql: joined, set: little + " enable_mergejoin=off", quietSet: "work_mem=64MB", at: "Hash", helps: tempBlocks},
		{rule: "hash-spill", sql: "SELECT n, count(*) FROM uses GROUP BY n", set: little + " enable_sort=off", quietSet: "work_mem=64MB", at: "Aggregate", helps: tempBlocks},
		{rule: "lossy-bitmap", sql: "SELECT pad FROM orders WHERE shop < 15", set: little + bitmap, quietSet: bitmap, at: "Bitmap Heap Scan", helps: rowsRemoved},
		{rule: "large-offset", sql: "SELECT * FROM orders ORDER BY id LIMIT 10 OFFSET 20000", quiet: "SELECT * FROM orders ORDER BY id LIMIT 20000 OFFSET 10", at: "Limit", says: "20,000 rows"},
		{rule: "workers-not-launched", sql: "SELECT sum(placed) FROM orders", set: parallel + " max_parallel_workers=0", at: "Gather", says: "got 0"},
		{rule: "planning", sql: selfJoin(10) + " LIMIT 0", set: "join_collapse_limit=10", quiet: selfJoin(2), at: "Limit", says: "9 joins"},
		{rule: "triggers", sql: "DELETE FROM coupons WHERE id > 50", quiet: "DELETE FROM coupons WHERE id > 100", at: "ModifyTable", says: "No index can search by coupon", helps: triggerMS},
	} {
		t.Run(c.rule, func(t *testing.T) {
			q, quiet := query{sql: c.sql, set: c.set}, query{sql: c.quiet, set: c.quietSet}
			if quiet.sql == "" {
				quiet.sql = c.sql
			}
			wantNo(t, s.analyze(t, quiet), c.rule)
			a := s.analyze(t, q)
			f := want(t, a, c.rule)
			if f.Node.Type != c.at || !strings.Contains(f.Message, c.says) || c.helps == nil && f.Fix != nil {
				t.Fatalf("at %s:%s", f.Node, describe(a))
			}
			if c.helps != nil {
				s.wantFixed(t, q, a, f, c.helps)
			}
		})
	}
}

// An index is built outside shared buffers, so its first reader finds it cold.
func (s shop) testColdCache(t *testing.T) {
	pgtest.Exec(t, s.config, "CREATE INDEX ON cold (id) INCLUDE (pad)")
	q := query{sql: "SELECT count(pad) FROM cold", set: "enable_seqscan=off enable_bitmapscan=off"}
	want(t, s.analyze(t, q), "cold-cache")
	wantNo(t, s.analyze(t, q), "cold-cache")
}

func (s shop) testJIT(t *testing.T) {
	q := query{sql: selfJoin(5), set: "jit=on jit_above_cost=0 jit_optimize_above_cost=0 jit_inline_above_cost=0"}
	wantNo(t, s.analyze(t, query{sql: q.sql, set: "jit=on"}), "jit")
	// Before PostgreSQL 18, the cost of a node that is turned off sets compiling going.
	wantNo(t, s.analyze(t, query{sql: "SELECT count(*) FROM uses WHERE n < 90000", set: "jit=on enable_seqscan=off"}), "jit")
	functions := func(p *plan.Plan) float64 { return p.Fields.Items("JIT").Number("Functions").Value }
	if a := s.analyze(t, q); functions(a.Plan) > 0 {
		s.wantFixed(t, q, a, want(t, a, "jit"), functions)
	} else {
		wantNo(t, a, "jit") // a server built without LLVM
	}
}

func TestOverheadsInText(t *testing.T) {
	const root = "Result  (cost=0.00..0.01 rows=1 width=4) (actual time=%[1]d.000..%[1]d.000 rows=1 loops=1)\n%[2]s\nExecution Time: 400.000 ms"
	for _, c := range []struct {
		ms           int
		beside, rule string
	}{
		{400, "JIT:\n  Functions: 9\n  Timing: Generation 1.0 ms, Inlining 9.0 ms, Optimization 190.0 ms, Emission 100.0 ms, Total 300.0 ms", "jit"},
		{400, "JIT:\n  Functions: 9\n  Timing: Generation 1.0 ms, Inlining 9.0 ms, Optimization 10.0 ms, Emission 10.0 ms, Total 30.0 ms", ""},
		{10, "Trigger audit: time=380.000 calls=5", "triggers"},
		{400, "Planning Time: 700.000 ms", ""}, // as a stall on a busy machine looks
		{400, "Planning Time: 2000.000 ms", "planning"},
	} {
		a := analysis.Of(plantest.Parse(t, fmt.Sprintf(root, c.ms, c.beside)), catalog.Catalog{})
		if c.rule == "" && len(a.Findings) > 0 || c.rule != "" && find(a, c.rule) == nil {
			t.Errorf("%s, want %q:%s", c.beside, c.rule, describe(a))
		}
	}
}
