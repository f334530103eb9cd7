package advice_test

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
)

//go:embed testdata/library.sql
var librarySQL string

const libraryFaults = `
INSERT INTO notice SELECT g % 50, '' FROM generate_series(1, 20000) g;
ANALYZE notice;
DELETE FROM outbox WHERE id < 29900`

func TestInALibrary(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, librarySQL, flush, "VACUUM (ANALYZE)", libraryFaults, flush)
	s := shop{config, db.New(config)}
	t.Cleanup(s.conn.Close)
	t.Run("healthy", s.testHealthyLibrary)
	t.Run("estimates", s.testEstimates)
	t.Run("masked", s.testMasked)
	t.Run("row policies", s.testRowPolicies)
	t.Run("wider rows", s.testWiderRows)
	t.Run("foreign", s.testForeign)
	t.Run("generic", s.testGeneric)
	t.Run("rewrites", s.testRewrites)
	t.Run("any conditions", s.testAnyConditions)
	for _, cases := range [][]liveCase{missingIndexes, unusedIndexes, wastefulShapes, wastedPages} {
		for _, a := range cases {
			t.Run(a.rule, func(t *testing.T) { s.checkCase(t, a) })
		}
	}
}

// A liveCase is a slow query, the finding that it must get, and a query like it that must get none.
type liveCase struct {
	rule, sql, set string
	says           string // in the title or the message
	builds         string // the definitions of the fix's indexes
	rewrite        string // the query as the finding's words would have it, where that is the fix
	healthy        string
}

var missingIndexes = []liveCase{
	{rule: "join-discards", sql: "SELECT l.pad FROM book b JOIN loan l ON l.book = b.id WHERE b.isbn = 'i7919'", says: "loan has no index on book", builds: "(book)",
		healthy: "SELECT count(l.pad) FROM book b JOIN loan l ON l.book = b.id WHERE b.id < 9000"},
	{rule: "join-discards", sql: "SELECT m.pad FROM member m WHERE town = 7 AND NOT EXISTS (SELECT FROM loan WHERE member = m.id)", builds: "(member)",
		healthy: "SELECT m.pad FROM member m WHERE NOT EXISTS (SELECT FROM loan WHERE member = m.id)"},
	{rule: "join-discards", sql: "SELECT m.pad FROM member m WHERE town = 7 AND id IN (SELECT member FROM loan)", builds: "(member)"},
	{rule: "join-discards", sql: "SELECT m.id, l.pad FROM member m LEFT JOIN loan l ON l.member = m.id WHERE town = 7", builds: "(member)",
		healthy: "SELECT count(l.pad), count(m.id) FROM loan l LEFT JOIN member m ON l.member = m.id AND town = 7"},
	{rule: "join-discards", sql: `SELECT l.pad FROM "Lending Desk"."Copy" c JOIN loan l ON (l.book, l.copy) = (c."Book", c."No") WHERE c."No" < 5`, builds: "(copy, book)"},
	{rule: "join-discards", says: "also needs an index on", builds: `(copy); (bought)`, sql: `SELECT l.pad, c.pad, r.name FROM book b JOIN "Lending Desk"."Copy" c ON c.bought = b.id
		JOIN loan l ON l.copy = c."No" JOIN member m ON m.id = l.member JOIN branch r ON r.id = m.branch WHERE b.isbn = 'i7919'`},
	{rule: "sort-before-limit", sql: "SELECT l.pad, m.pad FROM loan l JOIN member m ON m.id = l.member ORDER BY l.due DESC LIMIT 5", builds: "(due DESC)"},
	{rule: "sort-before-limit", sql: "SELECT pad FROM loan ORDER BY branch, due DESC LIMIT 5", builds: "(branch, due DESC)", healthy: "SELECT pad FROM loan ORDER BY id DESC LIMIT 5"},
	{rule: "sort-before-limit", sql: "SELECT pad FROM book ORDER BY shelf <-> point(5, 5) LIMIT 5", builds: "USING gist (shelf)"},
	{rule: "sort-before-limit", sql: "SELECT * FROM (SELECT due, pad FROM loan UNION ALL SELECT minutes, pad FROM visit) AS u ORDER BY 1 DESC LIMIT 3",
		builds: "(due DESC); (minutes DESC)"},
	{rule: "min-max", sql: "SELECT max(due) FROM loan WHERE branch = 3", builds: "(branch, due)", healthy: "SELECT max(due), count(*) FROM loan"},
	{rule: "min-max", sql: "SELECT min(due), max(fine), max(id) FROM loan", builds: "(due); (fine)"},
	{rule: "limit-walk", sql: "SELECT pad FROM loan WHERE taken < '2024-01-04' AND branch = 7 ORDER BY id DESC LIMIT 1", set: "random_page_cost=1.1 enable_seqscan=off",
		says: "reads loan_pkey in order", builds: "(branch, id DESC, taken)", healthy: "SELECT pad FROM loan WHERE branch = 7 ORDER BY id DESC LIMIT 1"},
	{rule: "filter-discards", sql: "SELECT pad FROM loan WHERE taken >= '2024-03-01' AND taken < '2024-03-08'", says: "BRIN",
		builds: "USING brin (taken) WITH (pages_per_range = 16, autosummarize = on)", healthy: "SELECT pad FROM loan WHERE due < 2400"},
	{rule: "filter-discards", sql: "SELECT pad FROM loan WHERE fine < 900 AND due >= 100 AND due < 130", builds: "(due)"},
	{rule: "filter-discards", sql: "SELECT sum(fine) FROM loan WHERE due < 600", builds: "(due) INCLUDE (fine)"},
	{rule: "filter-discards", sql: "SELECT sum(fine) FROM loan WHERE due < 6", builds: "(due)"},
	{rule: "filter-discards", sql: "SELECT pad FROM loan WHERE back > due", builds: "(back) WHERE back > due"},
	{rule: "filter-discards", sql: "SELECT sum(desk) FROM pickup WHERE collected IS NULL", builds: "(collected) INCLUDE (desk) WHERE collected IS NULL",
		healthy: "SELECT pad FROM pickup WHERE reminded IS NULL"},
	{rule: "filter-discards", sql: "SELECT pad FROM pickup WHERE paid IS NULL", builds: "(paid) WHERE paid IS NULL"},
	{rule: "filter-discards", sql: "SELECT pad FROM loan WHERE away && '[5,9)'", builds: "USING gist (away)"},
	{rule: "filter-discards", sql: "SELECT pad FROM book WHERE tags @> '{t7}'", builds: "USING gin (tags)"},
	{rule: "filter-discards", sql: `SELECT pad FROM book WHERE '{"lot": 7}' <@ facts`, builds: "USING gin (facts jsonb_path_ops)"},
	{rule: "filter-discards", sql: "SELECT pad FROM book WHERE facts ? 'k7'", builds: "USING gin (facts)"},
	{rule: "filter-discards", sql: "SELECT pad FROM book WHERE facts ->> 'lot' = '7'", builds: "((facts ->> 'lot'))"},
	{rule: "filter-discards", sql: "SELECT pad FROM book WHERE to_tsvector('simple', title) @@ 'cfcd208495d565ef66e7dff9f98764da'",
		builds: "USING gin (to_tsvector('simple'::regconfig, title))"},
	{rule: "filter-discards", sql: `SELECT pad FROM member WHERE phone = 'p7' OR "E-mail" = 'M9@example.org' OR phone = 'p8'`, says: "every branch", builds: "(phone)"},
	{rule: "like-trigram", sql: "SELECT pad FROM book WHERE upper(title) ~ 'ABCDE'", builds: "USING gin (upper(title) gin_trgm_ops)"},
	{rule: "index-only", sql: "SELECT count(DISTINCT a.minutes) FROM visit a WHERE a.member IN (SELECT b.branch * 20 + b.minutes FROM visit b WHERE b.id < 900)",
		set: "enable_nestloop=off enable_hashjoin=off enable_seqscan=off", says: "only to read minutes.", builds: "(member) INCLUDE (minutes)",
		healthy: "SELECT surname FROM member WHERE id = ANY (ARRAY(SELECT generate_series(1, 19000, 200)))"},
}

var unusedIndexes = []liveCase{
	{rule: "index-hidden", sql: "SELECT pad FROM member WHERE card::text = 'cfcd2084-95d5-65ef-66e7-dff9f98764da'", says: "A cast on member.card hides member_card",
		builds: "((card::text))", rewrite: "SELECT pad FROM member WHERE card = 'cfcd2084-95d5-65ef-66e7-dff9f98764da'", healthy: `SELECT pad FROM member WHERE "E-mail"::text = 'M7@example.org'`},
	{rule: "index-hidden", sql: "SELECT pad FROM member WHERE visits = 7.0", says: "Pass the value as bigint", builds: "((visits::numeric))", rewrite: "SELECT pad FROM member WHERE visits = 7"},
	{rule: "index-hidden", sql: `SELECT pad FROM member WHERE lower("E-mail") = 'm7@example.org'`, says: `lower() on member."E-mail" hides member_mail`, builds: `(lower("E-mail"::text))`},
	{rule: "index-hidden", sql: "SELECT pad FROM member WHERE visits + 1 = 7", says: "Arithmetic", rewrite: "SELECT pad FROM member WHERE visits = 7 - 1"},
	{rule: "index-hidden", sql: "SELECT pad FROM member WHERE coalesce(town, 0) = 7", says: "COALESCE on member.town hides member_town", builds: "((COALESCE(town, 0)))"},
	{rule: "index-hidden", sql: "SELECT pad FROM member WHERE surname LIKE 'abc%'", says: "The collation prevents the use of member_surname", builds: "(surname text_pattern_ops)"},
	{rule: "index-hidden", sql: "SELECT pad FROM visit WHERE at::date = '2024-02-02'", says: "with a range", rewrite: "SELECT pad FROM visit WHERE at >= '2024-02-02' AND at < '2024-02-03'"},
	{rule: "index-hidden", sql: "SELECT pad FROM book WHERE more ->> 'lot' = '7'", says: "hides book_more", builds: "((more ->> 'lot'))", rewrite: `SELECT pad FROM book WHERE more @> '{"lot": 7}'`},
	{rule: "index-hidden", sql: "SELECT pad FROM member WHERE town IS NOT DISTINCT FROM 7", says: "prevents the use of member_town", rewrite: "SELECT pad FROM member WHERE town = 7"},
	{rule: "index-hidden", sql: "SELECT pad FROM member WHERE town = my_town()", says: "volatile my_town() prevents the use of member_town", rewrite: "SELECT pad FROM member WHERE town = (SELECT my_town())"},
	{rule: "index-hidden", sql: "SELECT v.pad FROM member m JOIN visit v ON v.member::text = m.id::text WHERE m.town = 7", says: "hides visit_member",
		builds: "((member::text))", rewrite: "SELECT v.pad FROM member m JOIN visit v ON v.member = m.id WHERE m.town = 7"},
	{rule: "index-hidden", sql: `SELECT l.pad FROM member m JOIN visit v ON v.member = m.id JOIN book l ON l.id = v.id WHERE lower("E-mail") = 'm7@example.org'`,
		set: "random_page_cost=40", says: "hides member_mail", builds: `(lower("E-mail"::text))`},
	{rule: "invalid-index", sql: "SELECT pad FROM member WHERE badge = 7", says: "member_badge is invalid", healthy: "SELECT pad FROM member WHERE town = 7"},
	{rule: "partial-index", sql: "SELECT pad FROM member ORDER BY seen DESC LIMIT 5", says: "only the rows with left_on IS NULL", builds: "(seen DESC)",
		healthy: "SELECT pad FROM member WHERE left_on IS NULL ORDER BY seen DESC LIMIT 5"},
	{rule: "column-order", sql: "SELECT at FROM scan WHERE label > '1' AND gate = 7", set: "enable_seqscan=off", says: "scan_label_gate has its columns in the wrong order",
		builds: "(gate)", healthy: "SELECT at FROM scan WHERE label = 'x' AND gate = 7"},
	{rule: "index-not-chosen", sql: "SELECT pad FROM member WHERE town = 7", set: "enable_indexscan=off enable_bitmapscan=off", says: "enable_indexscan is off",
		healthy: "SELECT pad FROM member WHERE town < 900"},
	{rule: "index-not-chosen", sql: "SELECT pad FROM member WHERE town = 7", set: "random_page_cost=1000", says: "The planner does not use member_town"},
	{rule: "or-condition", sql: "SELECT v.id FROM visit v JOIN member m ON m.id = v.member WHERE v.id = 7 OR m.town = 9", says: "UNION",
		rewrite: "SELECT id FROM visit WHERE id = 7 UNION SELECT v.id FROM visit v JOIN member m ON m.id = v.member WHERE m.town = 9",
		healthy: "SELECT count(*) FROM visit v JOIN member m ON m.id = v.member WHERE v.minutes < 40 OR m.town = 9"},
	{rule: "or-condition", sql: "SELECT id FROM member WHERE town = 7 OR id IN (SELECT member FROM visit WHERE id < 5)", says: "prevents the use of member_town",
		rewrite: "SELECT id FROM member WHERE town = 7 UNION SELECT id FROM member WHERE id IN (SELECT member FROM visit WHERE id < 5)"},
	{rule: "keyset-or", sql: "SELECT pad FROM visit WHERE at > '2024-05-01' OR at = '2024-05-01' AND id > 7 ORDER BY at, id LIMIT 5", says: "row comparison",
		rewrite: "SELECT pad FROM visit WHERE (at, id) > ('2024-05-01', 7) ORDER BY at, id LIMIT 5", healthy: "SELECT pad FROM visit WHERE at > '2024-01-02' OR at = '2024-01-02' AND id > 7 ORDER BY at, id LIMIT 5"},
	{rule: "not-pruned", sql: "SELECT pad FROM fee WHERE extract(year FROM day) = 2023", says: "extract() on the partition key",
		rewrite: "SELECT pad FROM fee WHERE day >= '2023-01-01' AND day < '2024-01-01'"},
}

var wastefulShapes = []liveCase{
	{rule: "not-in", sql: "SELECT id FROM member m WHERE town = 7 AND id NOT IN (SELECT member FROM visit WHERE minutes > 0)", says: "NOT EXISTS",
		rewrite: "SELECT id FROM member m WHERE town = 7 AND NOT EXISTS (SELECT FROM visit WHERE minutes > 0 AND member = m.id)",
		healthy: "SELECT id FROM member WHERE id NOT IN (SELECT member FROM visit)"},
	{rule: "materialized-cte", sql: "WITH v AS MATERIALIZED (TABLE visit) SELECT pad FROM v WHERE member = 7", says: "NOT MATERIALIZED",
		rewrite: "WITH v AS NOT MATERIALIZED (TABLE visit) SELECT pad FROM v WHERE member = 7",
		healthy: "WITH v AS MATERIALIZED (SELECT member, sum(minutes) AS total FROM visit GROUP BY 1) SELECT * FROM v WHERE total = (SELECT max(total) FROM v)"},
	{rule: "grouped-subquery", sql: "SELECT t.* FROM member m JOIN member_time t ON t.member = m.id WHERE m.town = 7", says: "LATERAL",
		rewrite: "SELECT t.* FROM member m, LATERAL (SELECT * FROM member_time WHERE member = m.id OFFSET 0) t WHERE m.town = 7",
		healthy: "SELECT t.* FROM member m JOIN member_time t ON t.member = m.id WHERE m.id = 7"},
	{rule: "first-of-group", sql: "SELECT pad FROM (SELECT pad, row_number() OVER (PARTITION BY branch ORDER BY at DESC) AS n FROM visit) v WHERE n <= 2", set: "work_mem=64MB",
		says: "LATERAL", rewrite: "SELECT v.pad FROM branch b, LATERAL (SELECT pad FROM visit WHERE branch = b.id ORDER BY at DESC LIMIT 2) v",
		healthy: "SELECT DISTINCT ON (member) pad FROM visit ORDER BY member, at"},
	{rule: "first-of-group", sql: "SELECT DISTINCT ON (branch) pad FROM visit ORDER BY branch, at DESC", set: "work_mem=64MB", says: "(branch, at DESC)",
		healthy: "SELECT branch, max(at), sum(minutes) FROM visit GROUP BY branch"},
	{rule: "distinct-join", sql: "SELECT DISTINCT b.name FROM branch b JOIN visit v ON v.branch = b.id WHERE b.open AND v.minutes > 0", says: "EXISTS",
		rewrite: "SELECT name FROM branch b WHERE open AND EXISTS (SELECT FROM visit WHERE branch = b.id AND minutes > 0 OFFSET 0)",
		healthy: "SELECT b.name, count(*) FROM branch b JOIN visit v ON v.branch = b.id WHERE v.minutes > 0 GROUP BY 1"},
	{rule: "count-for-exists", sql: "SELECT name FROM branch b WHERE (SELECT count(pad) FROM visit WHERE branch = b.id) > 0", says: "EXISTS",
		rewrite: "SELECT name FROM branch b WHERE EXISTS (SELECT FROM visit WHERE branch = b.id AND pad IS NOT NULL OFFSET 0)",
		healthy: "SELECT name FROM branch b WHERE id = 3 AND (SELECT count(pad) FROM visit WHERE branch = b.id AND at > '2024-07-01') > 5"},
	{rule: "correlated-aggregate", sql: "SELECT name FROM branch b WHERE (SELECT count(pad) FROM visit WHERE branch = b.id) > 5", says: "20 times",
		rewrite: "SELECT name FROM branch b JOIN (SELECT branch, count(pad) FROM visit GROUP BY 1) v ON v.branch = b.id WHERE v.count > 5"},
	{rule: "per-row-call", sql: "SELECT count(*) FROM loan WHERE branch > my_branch() AND id < 3000", says: "runs once",
		rewrite: "SELECT count(*) FROM loan WHERE branch > (SELECT my_branch()) AND id < 3000", healthy: "SELECT count(*) FROM loan WHERE taken < now()"},
	{rule: "per-row-call", sql: "SELECT visits_of(id) FROM member WHERE id < 3000", says: "visits_of() is called for each row",
		rewrite: "SELECT count(v.member) FROM member m LEFT JOIN visit v ON v.member = m.id WHERE m.id < 3000 GROUP BY m.id", healthy: "SELECT md5(surname) FROM member"},
	{rule: "wasted-work", sql: "SELECT count(*) FROM generate_series(1, 1500) a JOIN generate_series(1, 1500) b ON a * b = 7", says: "hotleaf did not find the cause",
		healthy: "SELECT count(*) FROM generate_series(1, 700) a JOIN generate_series(1, 700) b ON a < b"},
}

var wastedPages = []liveCase{
	{rule: "bloat", sql: "SELECT count(*) FROM hold", says: "for 200 live rows", healthy: "SELECT count(*) FROM roomy"},
	{rule: "dead-entries", sql: "SELECT id FROM outbox ORDER BY key LIMIT 5", says: "29,899 dead rows", healthy: "SELECT id FROM outbox ORDER BY key DESC LIMIT 5"},
	{rule: "heap-fetches", sql: "SELECT count(*) FROM notice WHERE member = 7", says: "all-visible", healthy: "SELECT count(*) FROM visit WHERE branch = 7"},
	{rule: "data-skew", sql: "SELECT count(pad) FROM stamp", says: "hash partitions of stamp are uneven", healthy: "SELECT count(pad) FROM fee"},
}

const dropProposed = `DO $$ DECLARE i regclass; BEGIN
	FOR i IN SELECT oid FROM pg_class WHERE relname ~ '_[0-9a-f]{4}_idx$' AND NOT relispartition LOOP EXECUTE 'DROP INDEX ' || i; END LOOP; END $$`

func definitions(f *advice.Finding) string {
	if f.Fix == nil {
		return ""
	}
	var all []string
	for _, index := range f.Fix.Indexes {
		all = append(all, index.Definition())
	}
	return strings.Join(all, "; ")
}

// checkCase checks the finding, that the rewrite and the fix each halve the buffers, and that the healthy query is left alone.
func (s shop) checkCase(t *testing.T, a liveCase) {
	if a.healthy != "" {
		healthy := s.analyze(t, query{sql: a.healthy, set: "work_mem=64MB"})
		if len(healthy.Findings) > 0 {
			t.Errorf("%s:%s", a.healthy, describe(healthy))
		}
	}
	// Without times, the order of the findings repeats. Only work that takes no buffers needs them.
	q := query{sql: a.sql, set: a.set, detail: db.Detail{NoTiming: a.rule != "wasted-work"}}
	before := s.analyze(t, q)
	f := want(t, before, a.rule)
	if f != &before.Findings[0] || !strings.Contains(f.Title+" "+f.Message, a.says) || definitions(f) != a.builds {
		t.Fatalf("%s\nwant %q first, with %q:%s", a.sql, a.says, a.builds, describe(before))
	}
	if a.rewrite != "" {
		after := s.analyze(t, query{sql: a.rewrite, set: a.set})
		if buffers(after.Plan) > buffers(before.Plan)/2 {
			t.Errorf("%s takes it from %v to %v", a.rewrite, buffers(before.Plan), buffers(after.Plan))
		}
		wantNo(t, after, a.rule)
	}
	if f.Fix != nil {
		s.wantFixed(t, q, before, f, buffers)
	}
}

func (s shop) testHealthyLibrary(t *testing.T) {
	for _, sql := range []string{
		"SELECT b.name, count(*), sum(l.fine) FROM loan l JOIN member m ON m.id = l.member JOIN branch b ON b.id = m.branch JOIN book k ON k.id = l.book GROUP BY 1",
		"SELECT v.pad, b.name FROM member m JOIN visit v ON v.member = m.id JOIN branch b ON b.id = v.branch WHERE m.town = 7",
		"SELECT member, sum(minutes) FROM visit GROUP BY 1 ORDER BY 2 DESC LIMIT 5",
		"SELECT member FROM visit GROUP BY 1 HAVING sum(minutes) > 175",
		"SELECT pad FROM loan WHERE branch = 7 LIMIT 5",
		"SELECT pad FROM loan WHERE branch < 5",
		"SELECT count(DISTINCT member) FROM loan",
		"SELECT gate % 30, max(at) FROM scan GROUP BY 1",
		"SELECT l.id FROM loan l JOIN visit v USING (id) WHERE l.taken <> v.at",
		"SELECT branch, min(minutes), max(minutes) FROM visit GROUP BY 1",
		"SELECT count(pad) FROM visit WHERE extract(dow FROM at) IN (0, 6)",
		"SELECT sum(visits) FROM member WHERE town < 6",
		"SELECT EXISTS (SELECT FROM loan WHERE fine > 5)",
	} {
		a := s.analyze(t, query{sql: sql, set: "work_mem=64MB"})
		if len(a.Findings) > 0 {
			t.Errorf("%s:%s", sql, describe(a))
		}
	}
}

// A query that is only planned gets the index that it would get if it were run.
func (s shop) testEstimates(t *testing.T) {
	const repeated = "SELECT id FROM member m WHERE id < 400 AND 5 < (SELECT avg(fine) FROM loan WHERE member = m.id)"
	for sql, builds := range map[string]string{
		repeated: "(member)",
		"SELECT l.pad FROM book b JOIN loan l ON l.book = b.id WHERE b.isbn = 'i7919'": "(book)",
		"SELECT pad FROM loan WHERE branch = 3 ORDER BY due LIMIT 5":                   "(branch, due)",
		"SELECT pad FROM loan WHERE round(fine) = 7.5 LIMIT 1":                         "(round(fine, 0))",
		"SELECT count(pad) FROM loan":                                                  "",
		"SELECT pad FROM loan WHERE branch = 3 LIMIT 5":                                "",
	} {
		a := s.analyze(t, query{sql: sql, detail: db.Detail{NoAnalyze: true}})
		if builds == "" && len(a.Findings) == 0 {
			continue
		}
		if len(a.Findings) == 0 || definitions(&a.Findings[0]) != builds || !strings.HasPrefix(a.Findings[0].Message, "These are estimates") {
			t.Errorf("%s, want %q:%s", sql, builds, describe(a))
		}
	}
	want(t, s.analyze(t, query{sql: "SELECT pad FROM loan ORDER BY id LIMIT 5 OFFSET 25000", detail: db.Detail{NoAnalyze: true}}), "large-offset")
	p, _ := s.explain(t, query{sql: repeated, detail: db.Detail{NoAnalyze: true}}, nil)
	if n := p.Costliest(); n.Relation != "loan" || n.Self.Cost < 0.99*p.Total.Cost {
		t.Errorf("%s has a cost of %v in %v", n, n.Self.Cost, p.Total.Cost)
	}
}

var secret = regexp.MustCompile(`lot'|abc|4242`)

func (s shop) testMasked(t *testing.T) {
	for _, sql := range []string{
		"SELECT pad FROM book WHERE facts ->> 'lot' = '4242'", "SELECT pad FROM member WHERE surname LIKE 'abc%'",
		"SELECT pad FROM book WHERE title LIKE '%abcde%'", "SELECT pad FROM loan WHERE fine < 900 AND due >= 4242 AND due < 4250",
		"SELECT pad FROM member WHERE visits + 4242 = 4250", "SELECT v.id FROM visit v JOIN member m ON m.id = v.member WHERE v.id = 4242 OR m.town = 9",
	} {
		plain := s.analyze(t, query{sql: sql})
		masked := plain.Redacted()
		for _, a := range []*analysis.Analysis{masked, masked.Redacted(), analysis.OfKept(masked.Plan, catalog.Catalog{}, "", masked.Kept())} {
			same := slices.EqualFunc(plain.Findings, a.Findings, func(was, is advice.Finding) bool {
				return was.Rule == is.Rule && was.Share == is.Share && is.Node == a.Plan.Nodes[was.Node.ID] &&
					strings.Count(was.Fix.SQL(), " ") == strings.Count(is.Fix.SQL(), " ")
			})
			if !same || len(a.Findings) == 0 || secret.Match(a.Kept().Redacted) {
				t.Errorf("%s:%s\nmasked:%s", sql, describe(plain), describe(a))
			}
		}
	}
}

// as returns the same database as a new role sees it, after the grants.
func (s shop) as(t *testing.T, grants string) shop {
	role := s.config.Database + "_" + strings.ToLower(regexp.MustCompile(`\W`).ReplaceAllString(t.Name(), ""))
	role = role[:min(len(role), 60)]
	pgtest.Exec(t, s.config, "CREATE ROLE "+role+" LOGIN", grants+" TO "+role)
	config := s.config.Copy()
	config.User = role
	other := shop{s.config, db.New(config)}
	t.Cleanup(func() {
		other.conn.Close()
		pgtest.Exec(t, s.config, "DROP OWNED BY "+role, "DROP ROLE "+role)
	})
	return other
}

func (s shop) testWiderRows(t *testing.T) {
	pgtest.Exec(t, s.config, "CREATE TABLE essay WITH (autovacuum_enabled = off) AS SELECT n AS id, 'x' AS body FROM generate_series(1, 5000) AS n", flush, "ANALYZE essay",
		"INSERT INTO essay SELECT n, repeat('x', 1500) FROM generate_series(1, 1500) AS n", flush)
	wantNo(t, s.analyze(t, query{sql: "SELECT count(*) FROM essay"}), "bloat")
}

func (s shop) testRowPolicies(t *testing.T) {
	const letters, memos = "SELECT pad FROM letter", "SELECT pad FROM memo WHERE lower(subject) = 'letter 7'"
	bound := s.as(t, "GRANT SELECT ON letter, memo")
	for _, sql := range []string{letters, memos} {
		wantNo(t, s.analyze(t, query{sql: sql}), "row-policy")
	}
	bound.checkCase(t, liveCase{rule: "row-policy", sql: memos, says: "check the table's row policy first. It then cannot use memo_subject"})
	bound.checkCase(t, liveCase{rule: "row-policy", sql: letters, says: "The row policy own_branch prevents the use of letter_branch"})
	before := bound.analyze(t, query{sql: letters})
	if !strings.Contains(before.Findings[0].Message, "has no permission to see the statistics") {
		t.Error(describe(before))
	}
	pgtest.Exec(t, s.config, "ALTER POLICY own_branch ON letter USING (branch = coalesce(current_setting('app.branch', true), '7')::int)")
	after := bound.analyze(t, query{sql: letters})
	if len(after.Findings) > 0 || buffers(after.Plan) > buffers(before.Plan)/2 {
		t.Errorf("with the policy mended:%s", describe(after))
	}
	// Without statistics, it is not known whether the policy or the query's own test discards the rows.
	pgtest.Exec(t, s.config, "ALTER POLICY any_branch ON memo USING (branch = 7)")
	if blocked := bound.analyze(t, query{sql: memos}); blocked.Findings[0].Rule != "row-policy" {
		t.Errorf("with a policy that discards rows too:%s", describe(blocked))
	}
}

// The foreign tables are this database's own, reached through its own socket.
func (s shop) testForeign(t *testing.T) {
	pgtest.Exec(t, s.config, fmt.Sprintf(`
		CREATE SERVER here FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '%s', port '%d', dbname '%s');
		CREATE USER MAPPING FOR CURRENT_USER SERVER here OPTIONS (user '%s', password '%s');
		CREATE FOREIGN TABLE far_visit (id int, at timestamptz) SERVER here OPTIONS (table_name 'visit');
		CREATE TABLE mixed (id int, at timestamptz) PARTITION BY RANGE (id);
		CREATE TABLE mixed_near PARTITION OF mixed FOR VALUES FROM (MINVALUE) TO (0);
		CREATE FOREIGN TABLE mixed_far PARTITION OF mixed DEFAULT SERVER here OPTIONS (table_name 'visit')`, s.config.Host, s.config.Port, s.config.Database, s.config.User, s.config.Password))
	late := s.analyze(t, query{sql: "SELECT id FROM far_visit WHERE at > now()"})
	pushed := s.analyze(t, query{sql: "SELECT id FROM far_visit WHERE at > (SELECT now())"})
	if f := want(t, late, "late-filter"); f.Fix != nil || len(pushed.Findings) > 0 || rowsRemoved(pushed.Plan) > 0 {
		t.Errorf("%s\nwith a subquery:%s", describe(late), describe(pushed))
	}

	script := advice.IndexFix("mixed_at", catalog.Name{Name: "mixed"}, true, "(at)").Script
	out, err := s.psql(t, script+"\nSELECT 'valid=' || indisvalid FROM pg_index WHERE indexrelid = 'mixed_at'::regclass;")
	if err != nil || !strings.Contains(out, "valid=true") {
		t.Errorf("%v\n%s", err, out)
	}
}

func (s shop) testGeneric(t *testing.T) {
	q := query{sql: "SELECT pad FROM member WHERE $1::int IS NULL OR town = $1", param: "7"}
	custom := s.analyze(t, q)
	wantNo(t, custom, "generic-plan")
	q.detail.Generic = true
	generic := s.analyze(t, q)
	if f := want(t, generic, "generic-plan"); f.Fix.Settings["plan_cache_mode"] != "force_custom_plan" || buffers(custom.Plan) > buffers(generic.Plan)/2 {
		t.Error(describe(generic))
	}
	for _, test := range []string{"town = $1", "town % 1000 = $1", "town % $1 = 9"} {
		q.sql = "SELECT pad FROM member WHERE " + test
		wantNo(t, s.analyze(t, q), "generic-plan")
	}
	q.sql = "SELECT pad FROM member WHERE town = coalesce($1, town)"
	want(t, s.analyze(t, q), "generic-plan")
}
