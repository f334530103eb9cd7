package samerows_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/samerows"
)

// The two tables hold the same rows, with NULLs, duplicates and ties, in opposite orders.
const tablesSQL = `
CREATE TABLE up AS SELECT n AS id, nullif(n % 7, 3) AS a, n % 3 AS b, 1.0::float8 / n AS f, json_build_object('k', n % 2) AS j FROM generate_series(1, 300) AS n;
CREATE TABLE down AS SELECT * FROM up ORDER BY id DESC;
CREATE VIEW shaky AS SELECT random() AS r FROM up`

func connect(t *testing.T) *db.Conn {
	t.Parallel()
	conn := db.New(pgtest.Empty(t, tablesSQL))
	t.Cleanup(conn.Close)
	return conn
}

func call(t *testing.T, sql string) db.Call {
	t.Helper()
	all, err := queries.Parse("SQL", sql, nil)
	if err != nil {
		t.Fatal(err)
	}
	return db.Call{Query: all[0], Values: map[string]string{"1": "2", "most": "5", "kind": "2"}}
}

func check(t *testing.T, conn *db.Conn, first, other string) samerows.Verdict {
	t.Helper()
	policy := db.Policy{AllowWrites: true, AllowVolatile: true}
	verdicts, err := samerows.Check(t.Context(), conn, policy, call(t, first), call(t, other))
	if err != nil {
		t.Fatal(err)
	}
	return verdicts[0]
}

func TestEachVerdictHasItsReason(t *testing.T) {
	conn := connect(t)
	const same, different, unknown = samerows.Same, samerows.Different, samerows.Unknown
	for _, c := range []struct {
		first, other string // "" for the first on the other table
		want         samerows.Outcome
		says         string
	}{
		{"SELECT a, a, j, b AS q FROM up -- to the end", "", same, ""},
		{"SELECT id FROM up WHERE b = @kind ORDER BY id LIMIT @most", "SELECT id FROM (SELECT * FROM down ORDER BY id LIMIT @most * 3) d WHERE b = @kind", same, ""},
		{"SELECT id, b FROM up ORDER BY b", "", same, "rows with equal sort keys"},
		{"SELECT id FROM up ORDER BY b DESC", "", same, "rows with equal sort keys"},
		{"SELECT id FROM up ORDER BY id", "SELECT id FROM up ORDER BY id DESC", different, "another order"},
		{"SELECT b FROM up", "SELECT DISTINCT b FROM up", different, "3 rows against 300"},
		{"VALUES (1), (1), (2), (2)", "VALUES (3), (3), (2), (2)", different, "different values"},
		{"SELECT NULL::text", "SELECT ''", different, "different values"},
		{"SELECT id FROM up WHERE id NOT IN (SELECT a FROM down)", "SELECT id FROM up WHERE NOT EXISTS (SELECT FROM down WHERE a = up.id)", different, "against 0"},
		{"SELECT id FROM up ORDER BY b LIMIT 5", "SELECT id FROM up ORDER BY b DESC LIMIT 5", different, "different values"},
		{"SELECT id FROM up ORDER BY b, a LIMIT @most OFFSET $1", "", unknown, ""},
		{"SELECT id FROM up ORDER BY b LIMIT 150", "", unknown, "so LIMIT or OFFSET can keep"},
		{"SELECT id FROM up LIMIT 5", "", unknown, "without ORDER BY"},
		{"SELECT DISTINCT ON (b) b, id FROM up ORDER BY b, a", "", unknown, "DISTINCT ON"},
		{"SELECT DISTINCT ON (b) b, id FROM up ORDER BY b, id", "SELECT b, max(id) FROM up GROUP BY b ORDER BY b", different, "different values"},
		{"SELECT sum(f) FROM up", "", unknown, "floating-point"},
		{"SELECT array_agg(id) FROM up", "", unknown, "any order"},
		{"SELECT array_agg(id) FROM up WHERE id < 4", "SELECT array_agg(id) FROM up WHERE id BETWEEN 4 AND 6", different, "different values"},
		{"SELECT id FROM up WHERE random() < 2", "", unknown, "random() is volatile"},
		{"SELECT r FROM shaky", "SELECT r FROM shaky", unknown, "each time"},
		{"DELETE FROM up RETURNING id", "", unknown, "changes data"},
		{"SELECT id FROM up WHERE b = 9", "", unknown, "nothing to compare"},
		{"SELECT id FROM up", "SELECT 1 / (id - 7) FROM up", unknown, "division by zero"},
	} {
		first := strings.ReplaceAll(c.first, "$1", "@kind")
		other := c.other
		if other == "" {
			other = strings.ReplaceAll(first, "FROM up", "FROM down")
		}
		got := check(t, conn, first, other)
		if got.Outcome != c.want || !strings.Contains(got.Why(), c.says) || c.want == different && len(got.Examples) == 0 {
			t.Errorf("%s\n%s\ngave %+v, want outcome %d with %q", first, other, got, c.want, c.says)
		}
	}
}

func TestExamplesShowBothSidesAndAreMasked(t *testing.T) {
	got := check(t, connect(t), "VALUES (1, 'kept'), (2, 'secret')", "VALUES (1, 'kept'), (3, 'hidden')")
	want := []string{"From old: (2,secret)", "From new: (3,hidden)"}
	if lines := got.ExampleLines("old", "new"); !slices.Equal(lines, want) {
		t.Errorf("got %q, want %q", lines, want)
	}
	masked := fmt.Sprint(got.Redacted())
	if strings.Contains(masked, "secret") || strings.Contains(masked, "hidden") {
		t.Errorf("rows survive masking: %s", masked)
	}
}

func randomQuery(random *rand.Rand) (sql string, isCut bool) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	cut := pick("", "", " LIMIT 40", " LIMIT 9 OFFSET 95")
	return "SELECT " + pick("a, b", "b, a", "id, a") + " FROM up" + pick("", " WHERE a <> 1", " WHERE a IS DISTINCT FROM 1") +
		pick("", " ORDER BY a", " ORDER BY 2 DESC, 1", " ORDER BY b + a NULLS FIRST") + cut, cut != ""
}

func bagOf(t *testing.T, conn *db.Conn, sql string) (rows []string) {
	t.Helper()
	err := conn.Do(t.Context(), db.Policy{}, func(tx *db.Tx) (err error) {
		rows, err = db.Select(t.Context(), tx, pgx.RowTo[string], "SELECT q::text FROM ("+sql+") AS q")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(rows)
	return rows
}

func TestVerdictsAgreeWithTheRowsThemselves(t *testing.T) {
	conn, random := connect(t), rand.New(rand.NewPCG(14, 1))
	for range 60 {
		first, isCut := randomQuery(random)
		if got := check(t, conn, first, strings.Replace(first, "FROM up", "FROM down", 1)); got.Outcome == samerows.Different || got.Failure != nil {
			t.Errorf("%s is said to differ from itself: %+v", first, got)
		}
		other, _ := randomQuery(random)
		got, agree := check(t, conn, first, other), slices.Equal(bagOf(t, conn, first), bagOf(t, conn, other))
		if !agree && (got.Outcome == samerows.Same || !isCut && got.Outcome != samerows.Different) {
			t.Errorf("%s\n%s\ngive other rows, but: %+v", first, other, got)
		}
	}
}
