package advice_test

import (
	_ "embed"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
)

//go:embed testdata/repeats.sql
var repeatsSQL string

// handled is the work that the rules count: rows, and buffers at a higher price.
func handled(p *plan.Plan) float64 { return p.Total.Rows + 30*buffers(p) }

const (
	byBuyer = "WITH t AS (SELECT buyer, year, sum(amount) AS total FROM sale GROUP BY 1, 2) "
	// The planner takes these conditions to be independent, and so expects one row of 300.
	underestimated = "w.id % 10 = 0 AND w.id % 5 = 0 AND w.id % 2 = 0"
)

func TestRepeatedWork(t *testing.T) {
	t.Parallel()
	s := shopAt(t, pgtest.Empty(t, repeatsSQL, flush, "VACUUM (ANALYZE)"))
	t.Run("fixed", s.testRepeatsAreFixed)
	t.Run("left to try", s.testCTELoopsAreLeftToTry)
	t.Run("healthy", s.testHealthyRepeats)
	t.Run("one index for siblings", s.testSiblingsShareAnIndex)
	t.Run("function", s.testFunctionIsNamed)
}

func (s shop) testRepeatsAreFixed(t *testing.T) {
	const correlated, siblings = "correlated-aggregate", "sibling-scans"
	for _, c := range []struct{ rule, sql, has string }{
		{correlated, "SELECT id FROM wine a WHERE id < 60 AND price > 1.2 * (SELECT avg(price) FROM wine b WHERE b.region = a.region)", "LEFT JOIN"},
		{correlated, "SELECT *, (SELECT count(*) FROM wine WHERE region = r.id AND stock > 0), (SELECT sum(price) FROM wine w WHERE r.id = w.region) FROM region r", "FILTER"},
		{correlated, "SELECT name, s.* FROM region r LEFT JOIN LATERAL (SELECT count(*) AS n, avg(price) FROM wine WHERE region = r.id) s ON true", "GROUP BY 1"},
		{correlated, "SELECT name, coalesce((SELECT count(u.id) AS c FROM wine u WHERE u.region = r.id GROUP BY u.region LIMIT 1), 0) FROM region r", "CASE WHEN"},
		{correlated, "SELECT id FROM wine a WHERE id < 60 AND price > (SELECT sum(price) / sum(stock + 0.5) FROM wine b WHERE b.grape = a.grape)", "AS MATERIALIZED"},
		{correlated, "SELECT id, (SELECT sum(price) FROM wine b WHERE b.grape = a.grape AND b.id <= a.id) FROM wine a WHERE id > 2900", "OVER (PARTITION BY"},
		{correlated, "SELECT count(*) FROM dear WHERE id < 60", "LEFT JOIN"},
		{correlated, byBuyer + "SELECT buyer FROM t a WHERE buyer < 40 AND total > (SELECT avg(total) FROM t b WHERE b.year = a.year)", "LEFT JOIN"},
		{correlated, byBuyer + "SELECT buyer, (SELECT count(*) + 1 FROM t b WHERE b.total > a.total) AS place FROM t a WHERE buyer < 40", "GROUPS BETWEEN"},
		{correlated, "WITH RECURSIVE r AS (SELECT 0 AS id, 0::numeric AS total UNION ALL " +
			"SELECT r.id + 1, (SELECT sum(price) FROM wine WHERE region = r.id) FROM r WHERE r.id < 30) SELECT * FROM r", "AS MATERIALIZED"},
		{siblings, "SELECT (SELECT count(*) FROM wine WHERE stock = 0), (SELECT avg(price) FROM wine w WHERE w.year > 2010), " +
			"(SELECT sum(stock) FROM wine), (SELECT max(price) FROM wine WHERE grape = 'g1')", "FILTER"},
		{siblings, "SELECT 'old', count(*) FROM wine WHERE year < 2005 UNION ALL SELECT 'new', count(*) FROM wine WHERE year > 2015 " +
			"UNION ALL SELECT 'dear', count(*) FROM wine WHERE price > 80 UNION ALL SELECT 'all', count(stock) FROM wine", "FILTER"},
		{"recomputed-subquery", "SELECT w.id, y.total FROM wine w JOIN (SELECT DISTINCT ON (year) year, amount AS total FROM sale ORDER BY year, id) y ON y.year > w.year WHERE " +
			underestimated, "AS MATERIALIZED"},
	} {
		before := s.withRewrites(t, c.sql)
		f := find(before, c.rule)
		if f == nil || f != &before.Findings[0] || f.Fix == nil || !strings.Contains(f.Fix.Query, c.has) {
			t.Errorf("%s\nwant %s first, with %q:%s", c.sql, c.rule, c.has, describe(before))
			continue
		}
		after := s.analyze(t, query{sql: f.Fix.Query}).Plan
		if handled(after) > handled(before.Plan)/3 || buffers(after) > 1.5*buffers(before.Plan) {
			t.Errorf("%s takes the work from %v to %v, and the buffers from %v to %v", f.Fix.Query, handled(before.Plan), handled(after), buffers(before.Plan), buffers(after))
		}
	}
}

func (s shop) testCTELoopsAreLeftToTry(t *testing.T) {
	a := s.withRewrites(t, "WITH t AS (SELECT buyer, year, 'x' AS kind, sum(amount) AS total FROM sale GROUP BY 1, 2) SELECT a.buyer FROM t a JOIN t b USING (buyer) "+
		"WHERE a.year = 2020 AND b.year = 2021 AND a.kind = 'x' AND b.kind = 'x' AND b.total > a.total")
	f := want(t, a, "cte-loops")
	if f != &a.Findings[0] || f.Fix != nil || len(f.Alternatives) == 0 || !strings.Contains(f.Alternatives[0].Query, "NOT MATERIALIZED") {
		t.Errorf("the CTE would be worked out twice, so that has to be an alternative:%s", describe(a))
	}
}

func (s shop) testHealthyRepeats(t *testing.T) {
	for _, sql := range []string{
		"SELECT id, (SELECT sum(amount) FROM sale WHERE wine = w.id) FROM wine w WHERE id < 40",
		"SELECT (SELECT count(*) FROM wine WHERE stock > 2), (SELECT sum(amount) FROM sale)",
		byBuyer + "SELECT * FROM t WHERE total > (SELECT avg(total) FROM t)",
		byBuyer + "SELECT count(*) FROM t a JOIN t b USING (buyer, year)",
	} {
		if a := s.withRewrites(t, sql); len(a.Findings) > 0 {
			t.Errorf("%s:%s", sql, describe(a))
		}
	}
	// An index finds the three rows of each price in far fewer buffers than the table has.
	a := s.withRewrites(t, "SELECT id, (SELECT count(*) FROM wine WHERE price = r.id) FROM region r WHERE id < 12")
	wantNo(t, a, "correlated-aggregate")
	want(t, a, "repeated-scan")
}

// Each of twelve scans is under a tenth of the plan, which alone would be too little for a finding.
func (s shop) testSiblingsShareAnIndex(t *testing.T) {
	var counts []string
	for i := range 12 {
		counts = append(counts, "(SELECT max(notes) FROM wine WHERE price = "+strconv.Itoa(i)+")")
	}
	a := s.withRewrites(t, "SELECT "+strings.Join(counts, ", "))
	if f := want(t, a, "filter-discards"); len(a.Findings) != 1 || f.Share < 0.9 || !strings.Contains(f.Message, "in 12 places") || f.Fix.Indexes == nil {
		t.Error(describe(a))
	}
}

func (s shop) testFunctionIsNamed(t *testing.T) {
	if f := want(t, s.analyze(t, query{sql: "SELECT count(*) FROM wine WHERE is_even(stock)"}), "per-row-call"); !strings.Contains(f.Title, "is_even()") {
		t.Error(f.Title)
	}
}

// A busy machine stalls some steps and not others. Here one step of each recorded plan takes up to 20 ms longer.
func TestTheHeadlineDoesNotFollowTheClock(t *testing.T) {
	times := regexp.MustCompile(`(?m)^( *).*actual time=[\d.]+\.\.([\d.]+) rows=[\d.]+ loops=1\)`)
	headline := func(c caseFile) string { return strings.SplitN(c.advise(t), "\n", 2)[0] }
	byTime := regexp.MustCompile(`^(jit|planning|triggers|slow-reads|cold-cache|per-row-call|sort-spill|hash-spill):`)
	r := rand.New(rand.NewPCG(1, 24))
	compared := 0
	for _, path := range casePaths(t) {
		c := readCase(t, path)
		text, want := c.section("plan"), headline(c)
		if !strings.Contains(text, "Buffers:") || byTime.MatchString(want) || !times.MatchString(text) {
			continue
		}
		// A stall in one node shows in the time of every node that is less indented than it and stands before it.
		lines := strings.Split(text, "\n")
		depth, stall := len(text), 20*r.Float64()
		for i := r.IntN(len(lines)); i >= 0; i-- {
			at := times.FindStringSubmatchIndex(lines[i])
			if at == nil || at[3] >= depth {
				continue
			}
			ms, _ := strconv.ParseFloat(lines[i][at[4]:at[5]], 64)
			lines[i], depth = lines[i][:at[4]]+strconv.FormatFloat(ms+stall, 'f', 3, 64)+lines[i][at[5]:], at[3]
		}
		c.setSection("plan", strings.Join(lines, "\n"))
		if got := headline(c); got != want {
			t.Errorf("%s: a stall of %.0f ms turns %q into %q", path, stall, want, got)
		}
		compared++
	}
	if compared < 50 {
		t.Errorf("only %d plans were compared", compared)
	}
}
