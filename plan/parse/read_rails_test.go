package parse

import (
	"strings"
	"testing"
)

func TestRailsExplainGivesItsQueryWithoutTheValues(t *testing.T) {
	const query = `SELECT "t".* FROM "t" WHERE "t"."a" = $1`
	for _, start := range []string{"EXPLAIN for: ", "=> EXPLAIN for: ", "EXPLAIN ", "EXPLAIN (ANALYZE, BUFFERS) "} {
		plans, err := Read(strings.NewReader(start+query+` [["a", "x\";y"]]`+"\n   QUERY PLAN\n----------------\n Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)\n(1 row)\n"), nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := plans[0].Fields.Text("Query Text"); got != query {
			t.Errorf("after %q, the query is %q", start, got)
		}
	}
}
