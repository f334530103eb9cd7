//go:build services

package fixes

import (
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

// Each table needs an index, and neither index gains much without the other.
const ordersSQL = `
CREATE TABLE customers AS SELECT n AS id, n % 3000 AS region, repeat('x', 80) AS name FROM generate_series(1, 30000) AS n;
CREATE TABLE orders AS SELECT n AS id, n AS customer, repeat('x', 80) AS note FROM generate_series(1, 30000) AS n;
ANALYZE`

func TestTheSearchOffersHypotheticalIndexes(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, ordersSQL, redrawsSQL[:strings.LastIndex(redrawsSQL, "VACUUM")], "VACUUM ANALYZE")
	ask := e2e.Observe(t, config)
	if !e2e.AddHypoPG(t, config) {
		t.Skip("HypoPG is packaged for only one of the servers that are tested")
	}
	h := e2e.OnDatabase(config)
	h.Home = uitest.NewHome(t)
	const indexesSQL = "SELECT count(*)::text FROM pg_index"
	indexes := ask(indexesSQL)

	// No finding asks for this index.
	got := e2e.TryOf(t, h, "-c", "SELECT sum(seconds) FROM visits WHERE page IN (1, 2, 3)")
	if got.Measured || !strings.HasSuffix(got.SQL, "(page) INCLUDE (seconds);") || !got.Indexes[0].Used {
		t.Errorf("want an estimate for a covering index: %+v", got)
	}

	// Without a twin, only the planner's choice among hypothetical indexes can put two of them in one fix.
	const join = "SELECT o.* FROM customers AS c JOIN orders AS o ON o.customer = c.id WHERE c.region = 7"
	got = e2e.TryOf(t, h, "-c", join)
	e2e.WantText(t, got.SQL, "orders (customer)", "customers (region)")
	e2e.WantText(t, got.Verdict[0], "An estimate from HypoPG")

	// With a twin, what HypoPG chooses is built and measured.
	got = e2e.TryOf(t, h, "-c", join, "--twin")
	e2e.WantText(t, got.SQL, "orders (customer)", "customers (region)")
	if !got.Measured || ask(indexesSQL) != indexes {
		t.Errorf("want a measured fix, and no new index on the source: %+v", got)
	}
}
