package advice_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/introspect"
)

// withRewrites advises on a query with all that the server can tell of its rewrites.
func (s shop) withRewrites(t *testing.T, sql string) *analysis.Analysis {
	q := query{sql: sql, detail: db.Detail{NoTiming: true}}
	p, known := s.explain(t, q, nil)
	s.addForecasts(t, q, p, &known)
	return analysis.OfQuery(p, known, sql)
}

// addForecasts adds to a catalog the schema that rewrites depend on, and the planner's price for each rewrite.
func (s shop) addForecasts(t *testing.T, q query, p *plan.Plan, known *catalog.Catalog) {
	err := s.conn.Do(t.Context(), db.Policy{}, func(tx *db.Tx) (err error) {
		known.Server.Schema, err = introspect.ForStatement(t.Context(), tx, q.sql)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	rewrites := analysis.OfQuery(p, *known, q.sql).Rewrites
	known.Server.Forecasts = map[string]catalog.Forecast{}
	for _, rewritten := range rewrites {
		planned := s.analyze(t, query{sql: rewritten, set: q.set, detail: db.Detail{NoAnalyze: true}})
		known.Server.Forecasts[rewritten] = planned.Forecast(planned.Plan)
	}
}

func (s shop) testRewrites(t *testing.T) {
	for _, c := range []struct{ rule, sql, has string }{
		{"index-hidden", "SELECT pad FROM visit_day WHERE day = '2024-02-02'", "at < '2024-02-03'"},
		{"index-hidden", "SELECT v.pad FROM generate_series(date '2024-02-01', '2024-02-03', '1 day') d JOIN visit v ON v.at::date = d::date", "v.at >= d::date"},
		{"keyset-or", "SELECT pad FROM loan WHERE due < 9000 OR due = 9000 AND id < 5 ORDER BY due DESC, id DESC LIMIT 5", "(due, id) < (9000, 5)"},
		{"or-condition", "SELECT v.pad FROM visit v JOIN member m ON m.id = v.member WHERE v.id = 4242 OR m.town = 9", "UNION ALL"},
		{"not-in", "SELECT id FROM member WHERE town = 7 AND id NOT IN (SELECT member FROM visit WHERE member >= 0 AND minutes > 0)", "NOT EXISTS"},
		{"materialized-cte", "WITH a AS MATERIALIZED (SELECT * FROM visit), b AS MATERIALIZED (SELECT * FROM a) SELECT pad FROM b WHERE member = 7", "a AS NOT"},
		{"grouped-subquery", "SELECT * FROM member_time t, member m WHERE t.member = m.id AND m.town = 7", "LATERAL"},
		{"grouped-subquery", "SELECT m.id, max(v.pad) FROM member m LEFT JOIN visit v ON v.member = m.id GROUP BY m.id ORDER BY m.visits, m.id LIMIT 5", "m.id IN (SELECT"},
		{"except", "SELECT id FROM member WHERE town = 7 EXCEPT SELECT member FROM visit WHERE minutes > 0", "(member) IN (SELECT id"},
		{"late-having", "SELECT member, max(at) FROM visit GROUP BY 1 HAVING max(at) > '2024-07-26'", "WHERE at >"},
		{"first-of-group", "SELECT pad FROM visit v WHERE at = (SELECT max(at) FROM visit WHERE branch = v.branch)", "WITH TIES"},
		{"distinct-join", "SELECT b.id, b.name FROM branch b JOIN visit v ON v.branch = b.id WHERE b.open AND v.minutes > 0 GROUP BY b.id", "EXISTS"},
		{"filter-discards", "SELECT pad FROM book WHERE to_tsvector(title) @@ plainto_tsquery('cfcd208495d565ef66e7dff9f98764da')", "', title)"},
	} {
		before := s.withRewrites(t, c.sql)
		f := find(before, c.rule)
		if f == nil || f != &before.Findings[0] || f.Fix == nil || !strings.Contains(f.Fix.Query, c.has) {
			t.Errorf("%s\nwant %s first, with %q:%s", c.sql, c.rule, c.has, describe(before))
			continue
		}
		if strings.Count(f.Message, "an index on (") > 1 {
			t.Errorf("it names its index twice: %s", f.Message)
		}
		pgtest.Exec(t, s.config, f.Fix.Statements...)
		if after := s.analyze(t, query{sql: f.Fix.Query}); buffers(after.Plan) > buffers(before.Plan)/3 {
			t.Errorf("%s takes it from %v to %v", f.Fix.Query, buffers(before.Plan), buffers(after.Plan))
		}
		pgtest.Exec(t, s.config, dropProposed)
	}
	// The matches lie at the far end, so to stop at the first would read more.
	for _, sql := range []string{
		"SELECT DISTINCT b.name FROM branch b JOIN loan l ON l.branch = b.id WHERE l.id > 20000",
		"SELECT name FROM branch b WHERE (SELECT count(*) FROM loan WHERE branch = b.id AND id > 25000) > 0",
		"SELECT DISTINCT ON (branch) pad FROM loan WHERE taken < '2024-05-01' AND fine > 0 ORDER BY branch, id DESC",
	} {
		a := s.withRewrites(t, sql)
		if a.Rewrites == nil || slices.ContainsFunc(a.Findings, func(f advice.Finding) bool { return f.Fix != nil && f.Fix.Query != "" }) {
			t.Errorf("%s:%s", sql, describe(a))
		}
	}
	tied := s.withRewrites(t, "SELECT v.id FROM branch b JOIN visit v ON v.branch = b.id WHERE v.at::date = '2024-02-02' ORDER BY b.name LIMIT 3")
	if f := want(t, tied, "index-hidden"); f.Fix != nil || !strings.Contains(f.Message, "Add a unique column") {
		t.Error(describe(tied))
	}
}
