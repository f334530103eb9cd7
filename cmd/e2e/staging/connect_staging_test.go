package staging

import (
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

// ordersSQL is a table by month, in which March lacks the index.
const ordersSQL = `
CREATE TABLE orders (id int, customer int, placed date, note text) PARTITION BY RANGE (placed);
DO $$ BEGIN FOR m IN 1..6 LOOP
  EXECUTE format('CREATE TABLE orders_2025_0%s PARTITION OF orders FOR VALUES FROM (%L) TO (%L)', m, make_date(2025, m, 1), make_date(2025, m + 1, 1));
  IF m <> 3 THEN EXECUTE format('CREATE INDEX ON orders_2025_0%s (customer)', m); END IF;
END LOOP; END $$;
INSERT INTO orders SELECT n, n / 6, date '2025-01-10' + n % 6 * 30, repeat('x', 400) FROM generate_series(1, 60000) AS n;
ANALYZE orders;
CREATE TABLE salaries (amount int);
CREATE ROLE reader LOGIN PASSWORD '` + pgtest.Password + `';
GRANT SELECT ON orders TO reader;
REVOKE TEMPORARY ON DATABASE postgres FROM PUBLIC`

const byCustomer = "SELECT * FROM orders WHERE customer = 7"

// stagingTests share one server, each with a database of its own if it needs one.
var stagingTests = map[string]func(*testing.T, e2e.Staging){
	"guard":       testGuardChangesNothing,
	"stopping":    testStoppedQueriesLeaveTheServer,
	"hot leaf":    testLeafWithoutIndexIsHot,
	"ways in":     testWaysToConnect,
	"wrong ways":  testFailuresAreOneLine,
	"prompt":      testPasswordPrompt,
	"standby":     testStandby,
	"counters":    testStandbyCounters,
	"huge SQL":    testHugeSQL,
	"lost server": testLostConnection,
}

func TestStaging(t *testing.T) {
	t.Parallel()
	s := e2e.NewStaging(t)
	pgtest.Exec(t, s.Config(t, s.Database), ordersSQL)
	for name, test := range stagingTests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, s)
		})
	}
}
