package sqltext

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestRunsOfOneQueryHaveOnePattern(t *testing.T) {
	params := map[string]string{"1": "8", "shop": "9"}
	spellings := []string{"7", "-7", "'it''s'", "$1", "$1::int", "@shop", "sqlc.arg(shop)", "true", "date '2020-01-01'", Mask, "1.5e3"}
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() string { return spellings[random.IntN(len(spellings))] }
	want, _ := Pattern("SELECT * FROM sale WHERE shop = 1 AND kind IN (2) LIMIT 3", nil)
	for range 200 {
		sql := fmt.Sprintf("select *\nfrom SALE /* why */ where shop = %s and kind in (%s, %s) limit %s;", pick(), pick(), pick(), pick())
		if got, values := Pattern(sql, params); got != want || len(values) != 3 {
			t.Fatalf("%s has the pattern %q, with %+v", sql, got, values)
		}
	}
}

func TestOtherQueriesHaveOtherPatterns(t *testing.T) {
	seen := map[string]string{}
	for _, sql := range []string{
		"SELECT a - 1 FROM t", "SELECT a + 1 FROM t", `SELECT "A" + 1 FROM t`, "SELECT a FROM t WHERE b IS TRUE", "SELECT a FROM t WHERE b IS FALSE",
		"SELECT a FROM t WHERE b IS NOT TRUE", "SELECT a FROM t WHERE b IS NOT FALSE", "SELECT date FROM t", "SELECT -", "SELECT 'cut off", "SELECT 1::",
	} {
		pattern, _ := Pattern(sql, nil)
		if other, taken := seen[pattern]; taken {
			t.Errorf("%s and %s share %q", sql, other, pattern)
		}
		seen[pattern] = sql
	}
}

func TestAPatternsValuesAreNamedAndUnquoted(t *testing.T) {
	_, values := Pattern("SELECT 1 FROM t WHERE t.a = lower('it''s') AND b IN (-1, $1) AND c = $2 AND d = '?' LIMIT $1", map[string]string{"1": "5"})
	const want = "[{  1 true} { a it's true} { b -1, 5 true} {2 c  false} { d ? false} {1 LIMIT 5 true}]"
	if got := fmt.Sprint(values); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
