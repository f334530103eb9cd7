package advice_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
)

// Whatever the conditions, the server takes the proposed SQL, and the query then reads no more than before.
func (s shop) testAnyConditions(t *testing.T) {
	keys := []string{
		"due", "-due", "due % 977", "abs(due - back)", "fine", "round(fine)", "coalesce(copy, 0)", "greatest(due, copy)", "lower(away)", "nullif(due, 3)",
		"extract(doy FROM taken)", "extract(doy FROM taken AT TIME ZONE 'UTC')", "taken::date - date '2024-01-01'", "length(due || 'x')", "length(taken::text)",
		"CASE WHEN branch > 3 THEN due ELSE copy END", "(ARRAY[due, copy])[1]", "substring(due::text || '0' FROM 2)::numeric", "(due > 5 AND copy > 5)::int + due",
	}
	tests := []string{"%s = 7", "7 = %s", "%s IN (7, 9)", "%s BETWEEN 5 AND 9", "%[1]s = 7 OR member = 7", "%s = 7 AND branch < 15", "%s = (SELECT 7)"}
	tails := []string{"", "", " ORDER BY copy DESC NULLS LAST LIMIT 3", " LIMIT 3"}
	random := rand.New(rand.NewPCG(11, 11))
	var fixed int
	for _, key := range keys {
		q := query{sql: "SELECT pad FROM loan WHERE " + fmt.Sprintf(tests[random.IntN(len(tests))], key) + tails[random.IntN(len(tails))]}
		before := s.analyze(t, q)
		if len(before.Findings) == 0 || before.Findings[0].Fix == nil {
			continue
		}
		fix := before.Findings[0].Fix
		pgtest.Exec(t, s.config, fix.Statements...)
		after, _ := s.explain(t, q, fix.Settings)
		pgtest.Exec(t, s.config, dropProposed)
		if buffers(after) > buffers(before.Plan) {
			t.Errorf("%s: %s takes it from %v to %v", q.sql, fix.SQL(), buffers(before.Plan), buffers(after))
		}
		if buffers(after) < buffers(before.Plan)/2 {
			fixed++
		}
	}
	if fixed < len(keys)/2 {
		t.Errorf("%d of %d queries were fixed", fixed, len(keys))
	}
}
