package advice_test

import (
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
)

func (s shop) testCauses(t *testing.T) {
	const search = "SELECT * FROM TABLE WHERE v = 7"
	for _, c := range []struct{ table, cause, likely, sql, set, fix string }{
		{"missing", "index-missing", "index-missing", search, "", "CREATE INDEX"},
		{"invalid", "index-missing", "index-missing", search, "", "REINDEX"},
		{"stale", "index-not-chosen", "index-missing", search, "", "ANALYZE"},
		{"dead", "dead-entries", "dead-entries", search, "enable_indexscan=off", "VACUUM"},
		{"unvacuumed", "heap-fetches", "heap-fetches", "SELECT v FROM TABLE WHERE v < 1000", "enable_seqscan=off enable_bitmapscan=off", "VACUUM"},
	} {
		t.Run(c.table, func(t *testing.T) {
			on := func(table string) query { return query{sql: strings.Replace(c.sql, "TABLE", table, 1), set: c.set} }
			if sound := s.analyze(t, on("sound")); len(sound.Findings)+len(sound.Causes) > 0 {
				t.Errorf("a sound table has findings:%s", describe(sound))
			}
			a := s.analyze(t, on(c.table))
			f := want(t, a, c.cause)
			if cause := a.Causes[a.Partitions.Hot[0]]; len(a.Causes) != 1 || !cause.Confirmed || f.Node.Relation != c.table+"_p0" || !strings.HasPrefix(f.Fix.SQL(), c.fix) {
				t.Fatalf("cause %+v:%s", cause, describe(a))
			}
			want(t, analysis.Of(a.Plan, catalog.Catalog{}), c.likely)
			pgtest.Exec(t, s.config, f.Fix.Statements...)
			after := s.analyze(t, on(c.table))
			if buffers(after.Plan) > buffers(a.Plan)/2 || len(after.Findings) > 0 {
				t.Errorf("after %s:%s", f.Fix.SQL(), describe(after))
			}
		})
	}
	t.Run("large", func(t *testing.T) {
		a := s.analyze(t, query{sql: "SELECT count(pad) FROM skewed"})
		if len(a.Findings)+len(a.Partitions.Hot) > 0 || !a.Partitions.Leaves[0].Large {
			t.Errorf("a leaf that only holds more rows is not just large:%s", describe(a))
		}
	})
}

// A plan alone says what would confirm its guess, and builds no index on it.
func (s shop) testLikelyCauses(t *testing.T) {
	pgtest.Exec(t, s.config, "DROP INDEX missing_p1_v_idx", "INSERT INTO dead SELECT 1, 7, 'gone' FROM generate_series(1, 6000)", "DELETE FROM dead_p1 WHERE pad = 'gone'")
	for table, c := range map[string]struct{ cause, check string }{"missing": {"index-missing", `\d public.missing_p1`}, "dead": {"dead-entries", "n_dead_tup"}} {
		p, _ := s.explain(t, query{sql: "SELECT * FROM " + table + " WHERE v = 7", set: "enable_indexscan=off"}, nil)
		a := analysis.Of(p, catalog.Catalog{})
		f := want(t, a, c.cause)
		if a.Causes[a.Partitions.Hot[0]].Confirmed || !strings.Contains(f.Message, c.check) || strings.Contains(f.Fix.SQL(), "INDEX") {
			t.Errorf("%s:%s", table, describe(a))
		}
	}
}
