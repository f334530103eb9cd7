package advice_test

import (
	_ "embed"
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
)

//go:embed testdata/awkward.sql
var awkwardSQL string

const withoutStatistics = `
CREATE TABLE folder (id int PRIMARY KEY, parent int, owner int, pad char(100)) WITH (autovacuum_enabled = off);
CREATE TABLE owner (id int PRIMARY KEY, pad char(100)) WITH (autovacuum_enabled = off);
INSERT INTO folder SELECT g, CASE WHEN g % 8 > 0 THEN g - 1 END, g % 9000, '' FROM generate_series(1, 30000) g;
INSERT INTO owner SELECT g, '' FROM generate_series(0, 9000) g;
CREATE INDEX ON folder (parent);
CREATE TABLE tiny WITH (autovacuum_enabled = off) AS SELECT 7 AS id;
CREATE TABLE grown WITH (autovacuum_enabled = off) AS SELECT g AS id, ''::char(200) AS pad FROM generate_series(1, 20000) g;
ANALYZE grown;
ALTER TABLE grown ADD state int DEFAULT 1`

func TestOnAwkwardTables(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, awkwardSQL, flush, "VACUUM (ANALYZE)", withoutStatistics, flush)
	s := shop{config, db.New(config)}
	t.Cleanup(s.conn.Close)
	t.Run("indexes that build", s.testIndexesBuild)
	t.Run("virtual columns", s.testVirtualColumns)
	t.Run("the index of a rewrite", s.testIndexOfRewrite)
	t.Run("predicates", s.testPredicates)
	t.Run("array literals", s.testArrayLiterals)
	t.Run("inheritance", s.testInheritance)
	t.Run("true words", s.testTrueWords)
	t.Run("declined indexes", s.testDeclined)
	t.Run("a misestimated join", s.testRiskyIndex)
	t.Run("no statistics", s.testNoStatistics)
}

func firstIndexes(a *analysis.Analysis) string {
	for i := range a.Findings {
		if found := definitions(&a.Findings[i]); found != "" {
			return found
		}
	}
	return ""
}

func (s shop) testIndexesBuild(t *testing.T) {
	const longPage = "INSERT INTO page (site, link, wide, price, flag) SELECT 1, long_text(), left(long_text(), 4000), translate(long_text(), 'abcdef', '123456')::numeric, long_text()"
	for _, c := range []struct{ sql, builds, write string }{
		{"SELECT id, link FROM page WHERE site IN (1, 11, 21)", "", longPage},
		{"SELECT wide FROM page WHERE site IN (1, 11, 21)", "", longPage},
		{"SELECT price FROM page WHERE site IN (1, 11, 21)", "", longPage},
		{"SELECT code, title FROM page WHERE site IN (1, 11, 21)", "(site) INCLUDE (code, title)", longPage},
		{"SELECT pad FROM page WHERE flag <> ''", "(id) WHERE flag <> ''", longPage},

		{"SELECT pad FROM post WHERE body = md5('7')", "USING hash (body)", ""},
		{"SELECT pad FROM post WHERE upper(body) IN ('A', 'B')", "USING hash (upper(body))", ""},
		{"SELECT pad FROM post WHERE doc ->> 'k' = 'v7'", "USING hash ((doc ->> 'k'))", ""},
		{"SELECT pad FROM post WHERE body LIKE 'c4ca4238%'", "USING gin (body gin_trgm_ops)", ""},
		{"SELECT pad FROM post WHERE md5(body) = 'x'", "(md5(body))", ""},
		{"SELECT pad FROM post ORDER BY body LIMIT 5", "", ""},
		{"SELECT pad FROM post ORDER BY slug LIMIT 5", "(slug)", ""},
		{"SELECT pad FROM tagged WHERE tags @> '{a}'", "", ""},
		{"SELECT pad FROM tagged WHERE slugs @> '{a}'", "USING gin (slugs)", ""},
		{"SELECT pad FROM note WHERE id > 0 AND body = md5('7')", "USING hash (body)", ""},

		{"SELECT pad FROM part WHERE jsonb_typeof(doc) = 'array' AND jsonb_array_length(doc) = 2", "(jsonb_array_length(doc)) WHERE jsonb_typeof(doc) = 'array'", ""},
		{"SELECT pad FROM part WHERE kind = 0 AND qty * price = 1000", "((qty * price)) WHERE kind = 0", ""},
		{"SELECT pad FROM part WHERE code ~ '^[0-9]+$' AND code::int = 7", "((code::integer)) WHERE code ~ '^[0-9]+$'", "INSERT INTO part (code) VALUES ('y')"},
		{"SELECT pad FROM part WHERE id + qty = 14", "", "INSERT INTO part (id, qty) VALUES (2147483647, 1)"},
		{"SELECT pad FROM part WHERE 20000 / id = 10000", "", "INSERT INTO part (id) VALUES (0)"},
		{"SELECT pad FROM part WHERE id::smallint = 7", "", "INSERT INTO part (id) VALUES (40000)"},
		{"SELECT pad FROM part WHERE int4range(id, id + 1) @> 7", "", ""},
	} {
		a := s.analyze(t, query{sql: c.sql})
		if got := firstIndexes(a); got != c.builds {
			t.Errorf("%s\nproposes %q, want %q:%s", c.sql, got, c.builds, describe(a))
		}
		for _, f := range a.Findings {
			pgtest.Exec(t, s.config, "BEGIN; "+f.Fix.SQL()+c.write+"; ROLLBACK")
		}
		for _, scan := range a.IndexCandidates() {
			for _, fix := range scan.Fixes {
				pgtest.Exec(t, s.config, "BEGIN; "+fix.SQL()+c.write+"; ROLLBACK")
			}
		}
		pgtest.Exec(t, s.config, "VACUUM page, part")
	}
}

func (s shop) testVirtualColumns(t *testing.T) {
	if out, _ := s.psql(t, "SELECT 'before 18: ' || (current_setting('server_version_num')::int < 180000)"); strings.Contains(out, "before 18: true") {
		t.Skip("virtual columns came with PostgreSQL 18")
	}
	if out, err := s.psql(t, "\\set ON_ERROR_STOP on\nALTER TABLE part ADD bin int GENERATED ALWAYS AS (id % 10) VIRTUAL"); err != nil {
		t.Fatalf("adding a virtual column: %v\n%s", err, out)
	}
	q := query{sql: "SELECT DISTINCT ON (bin) id FROM part ORDER BY bin, id DESC"}
	if a := s.withRewrites(t, q.sql); a.Rewrites != nil || firstIndexes(a) != "" {
		t.Errorf("a rewrite would ask for an index on the virtual column:%s", describe(a))
	}
	q.sql = "SELECT pad FROM part WHERE bin = 11"
	a := s.analyze(t, q)
	s.wantFixed(t, q, a, &a.Findings[0], buffers)
}

// The rewrite's index leads with the column that the query fixes, so that has to fit into a B-tree too.
func (s shop) testIndexOfRewrite(t *testing.T) {
	pgtest.Exec(t, s.config, `CREATE TABLE remark AS SELECT g AS id, g % 5 AS topic, 'a'::text AS brief, 'a'::text AS body, ''::char(100) AS pad FROM generate_series(1, 50000) g;
		ALTER TABLE remark ALTER id SET NOT NULL, ALTER topic SET NOT NULL, ADD UNIQUE (id);
		UPDATE remark SET body = (SELECT string_agg(md5(g::text), '') FROM generate_series(1, 300) g) WHERE id = 1`, flush, "VACUUM ANALYZE remark")
	for column, wantRewrite := range map[string]bool{"brief": true, "body": false} {
		a := s.withRewrites(t, "SELECT DISTINCT ON (topic) topic, pad FROM remark WHERE "+column+" = 'a' ORDER BY topic, id DESC")
		if !a.Rewritable || (a.Rewrites != nil) != wantRewrite {
			t.Errorf("%s has the rewrites %q:%s", column, a.Rewrites, describe(a))
		}
		for _, f := range a.Findings {
			for _, fix := range f.Fixes() {
				pgtest.Exec(t, s.config, "BEGIN; "+fix.SQL()+" ROLLBACK")
			}
		}
	}
}

func (s shop) testPredicates(t *testing.T) {
	const unused = "enable_indexscan=off enable_bitmapscan=off"
	for _, c := range []struct{ where, set, rule, says string }{
		{where: "balance = 0", rule: "filter-discards", says: "needs another index on balance"},
		{where: "balance = 7", set: unused, rule: "index-not-chosen", says: "deal_positive matches this scan"},
		{where: "balance IN (7, 9)", set: unused, rule: "index-not-chosen", says: "deal_positive matches this scan"},
		{where: "balance BETWEEN 0 AND 9", rule: "partial-index", says: "only the rows with balance > 0"},
		{where: "client = 7 AND phase = 'running'", set: unused, rule: "index-not-chosen", says: "deal_open matches this scan"},
		{where: "client = 7 AND phase = 'running'::text::phase", rule: "partial-index", says: "cast from text to phase"},
		{where: "client = 7 AND phase = 'ended'::text::phase", rule: "filter-discards"},
		{where: "client = 7 AND phase = 'ended'", rule: "filter-discards"},
		{where: "client = 7", rule: "partial-index", says: "only the rows with phase <> 'ended'"},
		{where: "voucher = '' AND id = 7", rule: "filter-discards"},
	} {
		q := query{sql: "SELECT pad FROM deal WHERE " + c.where, set: c.set}
		a := s.analyze(t, q)
		if f := want(t, a, c.rule); len(a.Findings) > 1 || !strings.Contains(f.Title+f.Message, c.says) {
			t.Errorf("%s, want %q:%s", c.where, c.says, describe(a))
		} else if c.set == "" {
			s.wantFixed(t, q, a, f, buffers)
		}
	}
}

// Each list keeps as many rows, so how its values are spelled must not matter.
func (s shop) testArrayLiterals(t *testing.T) {
	for _, list := range []string{`'Oslo', 'x'`, `'New York', 'x'`, `'a,"b', NULL`} {
		a := s.analyze(t, query{sql: "SELECT pad FROM deal WHERE city IN (" + list + ") AND id > 100"})
		if got := firstIndexes(a); !strings.HasPrefix(got, "(id) WHERE city = ANY") {
			t.Errorf("%s proposes %q:%s", list, got, describe(a))
		}
	}
}

func (s shop) testInheritance(t *testing.T) {
	s.checkCase(t, liveCase{rule: "filter-discards", sql: "SELECT pad FROM pass WHERE gate = 7", says: "pass has no index on gate ", builds: "(gate); (gate)"})
	s.checkCase(t, liveCase{rule: "filter-discards", sql: "SELECT pad FROM pass_in WHERE weight = 7", says: "pass_in has no index on weight", builds: "(weight)"})
}

func (s shop) testTrueWords(t *testing.T) {
	for sql, rule := range map[string]string{
		"SELECT * FROM (SELECT song, rank() OVER (ORDER BY score) AS n FROM (SELECT song, avg(seconds) AS score FROM play GROUP BY 1) a) b WHERE n <= 5": "first-of-group",
		"SELECT DISTINCT ON (n) n, song FROM (SELECT song, sum(seconds) % 5 AS n FROM play GROUP BY 1) a ORDER BY n, song":                               "first-of-group",
		"SELECT * FROM (SELECT id, song, lag(seconds) OVER (ORDER BY id) FROM play) a WHERE song = 7":                                                    "grouped-subquery",
		"SELECT a.* FROM (SELECT id, lag(seconds) OVER (ORDER BY id) FROM play) a JOIN calendar c ON c.day = a.id WHERE c.day < 3":                       "grouped-subquery",
		"SELECT a.* FROM (SELECT song, sum(seconds) AS n FROM play GROUP BY 1) a JOIN calendar c ON c.year = a.n WHERE c.day < 3":                        "grouped-subquery",
	} {
		wantNo(t, s.analyze(t, query{sql: sql, set: "work_mem=64MB"}), rule)
	}
}

// No title may name an index that the planner has turned down, and no fix may be for another finding's table alone.
func (s shop) testDeclined(t *testing.T) {
	q := query{sql: "SELECT (SELECT max(pad) FROM page WHERE id = 7), (SELECT max(pad) FROM part WHERE id = 7)", detail: db.Detail{NoTiming: true}}
	p, known := s.explain(t, q, nil)
	first := analysis.OfQuery(p, known, q.sql).Findings[0]
	if len(first.Fix.Indexes) != 2 {
		t.Fatalf("want an index for each table: %s", first.Fix.SQL())
	}
	known.Server.Hypothetical = map[string]catalog.HypotheticalIndex{first.Fix.Indexes[0].Name: {}, first.Fix.Indexes[1].Name: {Used: true}}
	a := analysis.OfQuery(p, known, q.sql)
	if f := a.Findings[0]; f.Fix != nil || strings.Contains(f.Title, "index") || a.Findings[1].Fix.Indexes[0].Table.Name != a.Findings[1].Table {
		t.Error(describe(a))
	}
}

func (s shop) testRiskyIndex(t *testing.T) {
	for _, sql := range []string{
		"SELECT count(s.pad) FROM sale s JOIN calendar c USING (day) WHERE year = 50",
		// The tills discard most sales, which a join from the calendar would look up first.
		"SELECT count(s.pad) FROM sale s JOIN till t ON t.id = s.till AND town = 7 JOIN calendar c USING (day) WHERE year = 50",
	} {
		a := s.analyze(t, query{sql: sql, set: "enable_nestloop=off enable_mergejoin=off"})
		f := want(t, a, "filter-discards")
		if f.Fix != nil || len(f.Alternatives) != 1 || f.Alternatives[0].Indexes[0].Table.Name != "calendar" {
			t.Error(describe(a))
		}
	}
}

func (s shop) testNoStatistics(t *testing.T) {
	for _, sql := range []string{"SELECT pad FROM folder WHERE id = 7", "SELECT count(pad) FROM folder", "SELECT pad FROM deal WHERE id = (SELECT max(id) FROM tiny)", "SELECT count(pad) FROM grown"} {
		wantNo(t, s.analyze(t, query{sql: sql}), "no-statistics")
	}
	if a := s.analyze(t, query{sql: "SELECT count(p.pad) FROM grown JOIN play p USING (id) WHERE state = 1"}); !strings.Contains(want(t, a, "no-statistics").Title, "grown.state") {
		t.Error(describe(a))
	}
	// ANALYZE alone cannot spare a scan that has no index.
	if a := s.analyze(t, query{sql: "SELECT pad FROM folder WHERE owner = 7"}); firstIndexes(a) != "(owner)" || !slices.Contains(a.Findings[0].Fix.Statements, "ANALYZE public.folder") {
		t.Error(describe(a))
	}
	q := query{sql: `WITH RECURSIVE below AS (SELECT id FROM folder WHERE id = 800 UNION ALL SELECT f.id FROM folder f JOIN below b ON f.parent = b.id)
		SELECT o.pad FROM folder f JOIN below USING (id) JOIN owner o ON o.id = f.owner`}
	a := s.analyze(t, q)
	f := want(t, a, "no-statistics")
	if sql := f.Fix.SQL(); f != &a.Findings[0] || !strings.Contains(sql, "public.folder") || !strings.Contains(sql, "public.owner") {
		t.Fatal(describe(a))
	}
	s.wantFixed(t, q, a, f, buffers)
}
