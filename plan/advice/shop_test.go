package advice_test

import (
	_ "embed"
	"maps"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/introspect"
)

//go:embed testdata/shop.sql
var shopSQL string

// flush makes the counts of changed and dead rows visible at once.
const flush = "SELECT pg_stat_force_next_flush()"

const faults = `
DROP INDEX missing_p0_v_idx;
UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'invalid_p0_v_idx'::regclass;
TRUNCATE stale_p0, unvacuumed_p0, moved;
INSERT INTO stale SELECT * FROM leaf_rows(0, 4000);
INSERT INTO unvacuumed SELECT * FROM leaf_rows(0, 4000);
INSERT INTO moved SELECT * FROM leaf_rows(0, 4000);
INSERT INTO dead SELECT 0, 7, 'gone' FROM generate_series(1, 6000);
DELETE FROM dead_p0 WHERE pad = 'gone'`

// A shop is the database that the tests share.
type shop struct {
	config *pgx.ConnConfig
	conn   *db.Conn
}

func TestOnAServer(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, shopSQL, flush, "VACUUM (ANALYZE)", faults, flush)
	s := shop{config, db.New(config)}
	t.Cleanup(s.conn.Close)
	t.Run("causes", s.testCauses)
	t.Run("likely causes", s.testLikelyCauses)
	t.Run("healthy", s.testHealthy)
	t.Run("rules", s.testRules)
	t.Run("cold cache", s.testColdCache)
	t.Run("JIT", s.testJIT)
	t.Run("advisor", s.testAdvisor)
	t.Run("redacted", s.testRedacted)
	t.Run("script", s.testScript)
	t.Run("script behind a lock", s.testScriptGivesUp)
	t.Run("figures", s.testFigures)
}

// A query is SQL with its settings, as "name=value name=value", and the value of its $1.
type query struct {
	sql, set, param string
	detail          db.Detail
}

func (s shop) explain(t *testing.T, q query, more map[string]string) (*plan.Plan, catalog.Catalog) {
	t.Helper()
	policy := db.Policy{AllowWrites: strings.HasPrefix(q.sql, "DELETE"), AllowVolatile: true,
		Settings: map[string]string{"max_parallel_workers_per_gather": "0", "jit": "off", "random_page_cost": "4", "work_mem": "4MB"}}
	for setting := range strings.FieldsSeq(q.set) {
		name, value, _ := strings.Cut(setting, "=")
		policy.Settings[name] = value
	}
	maps.Copy(policy.Settings, more)
	parsed, err := queries.Parse("test", q.sql, nil)
	if err != nil {
		t.Fatal(err)
	}
	call := db.Call{Query: parsed[0], Values: map[string]string{}}
	for _, name := range call.Query.Params() {
		call.Values[name] = q.param
	}
	var p *plan.Plan
	var known catalog.Catalog
	if err := s.conn.Do(t.Context(), policy, func(tx *db.Tx) error {
		out, err := tx.Explain(t.Context(), call, q.detail)
		if err == nil {
			p = plantest.Parse(t, string(out))
			known, err = introspect.ForPlans(t.Context(), tx, []*plan.Plan{p})
		}
		if err == nil {
			err = introspect.MeasureKeys(t.Context(), tx, known, []*plan.Plan{p})
		}
		return err
	}); err != nil {
		t.Fatalf("%s: %v", q.sql, err)
	}
	return p, known
}

func (s shop) analyze(t *testing.T, q query) *analysis.Analysis {
	t.Helper()
	p, known := s.explain(t, q, nil)
	return analysis.OfQuery(p, known, q.sql)
}

func find(a *analysis.Analysis, rule string) *advice.Finding {
	for i, f := range a.Findings {
		if f.Rule == rule {
			return &a.Findings[i]
		}
	}
	return nil
}

func describe(a *analysis.Analysis) string {
	var out strings.Builder
	for _, n := range a.Plan.Nodes[:min(len(a.Plan.Nodes), 12)] {
		out.WriteString("\n  " + n.String())
	}
	for _, f := range a.Findings {
		out.WriteString("\n" + f.Rule + ": " + f.Title + ". " + f.Message + " " + f.Fix.SQL())
	}
	return out.String()
}

func want(t *testing.T, a *analysis.Analysis, rule string) *advice.Finding {
	t.Helper()
	f := find(a, rule)
	if f == nil {
		t.Fatalf("no %s:%s", rule, describe(a))
	}
	return f
}

func wantNo(t *testing.T, a *analysis.Analysis, rule string) {
	t.Helper()
	if find(a, rule) != nil {
		t.Errorf("an unwanted %s:%s", rule, describe(a))
	}
}

func buffers(p *plan.Plan) float64 { return float64(p.Total.Buffers.Shared()) }

// wantFixed applies a finding's fix, and checks that the measure at least halves and the finding goes.
func (s shop) wantFixed(t *testing.T, q query, before *analysis.Analysis, f *advice.Finding, measure func(*plan.Plan) float64) {
	t.Helper()
	if f.Fix == nil {
		t.Fatalf("no fix:%s", describe(before))
	}
	pgtest.Exec(t, s.config, f.Fix.Statements...)
	defer pgtest.Exec(t, s.config, dropProposed)
	p, known := s.explain(t, q, f.Fix.Settings)
	after := analysis.OfQuery(p, known, q.sql)
	if was, is := measure(before.Plan), measure(p); was == 0 || is > was/2 {
		t.Errorf("%s takes it from %v to %v:%s", f.Fix.SQL(), was, is, describe(after))
	}
	wantNo(t, after, f.Rule)
}

func (s shop) psql(t *testing.T, script string) (string, error) {
	psql := pgtest.Server(t).Psql(s.config.Database, "", "-X", "--echo-queries")
	psql.Stdin = strings.NewReader(script)
	out, err := psql.CombinedOutput()
	return string(out), err
}
