package fixes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

func TestAQueryThatTimesOutIsDiagnosedFromItsEstimate(t *testing.T) {
	t.Parallel()
	const endless = "SELECT id FROM orders o WHERE 5 < (SELECT avg(id) FROM orders WHERE customer = o.id)"
	h := e2e.OnDatabase(pgtest.Empty(t, e2e.UnindexedSQL))
	result := h.Run(t, "run", "-c", endless, "--timeout", "300ms", "--format", "json", "--fail-on", "findings")
	e2e.WantExit(t, result, e2e.ExitFailed, "timed out", "--timeout", "did not finish")
	if f := e2e.FindingsOf(t, result.Stdout)[0]; !f.Estimated || f.Certainty != "likely" || f.Table != "orders" || !strings.Contains(f.SQL, "orders (customer)") {
		t.Errorf("%+v", f)
	}
	e2e.WantText(t, h.Output(t, "try", "-c", endless, "--timeout", "300ms"), "CREATE INDEX CONCURRENTLY", "lock_timeout")
}

func TestFailOnFindings(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, e2e.UnindexedSQL))
	e2e.WantExit(t, h.Run(t, "run", "-c", e2e.OneOrder, "--fail-on", "findings"), e2e.ExitCheck, "orders has no index on customer")
	e2e.WantExit(t, h.Run(t, "run", "-c", "SELECT count(*) FROM orders", "--fail-on", "findings"), 0)
}

func TestOpenReadsAPlanAgainstTheCatalog(t *testing.T) {
	t.Parallel()
	const sent = `Seq Scan on Visits  (cost=0.00..900.00 rows=150 width=4) (actual time=9.000..9.000 rows=1 loops=1)
  Filter: ((card)::text = '4242'::text)
  Rows Removed by Filter: 29999
  Buffers: shared hit=500`
	config := pgtest.Empty(t, `CREATE SCHEMA off_path; CREATE TABLE off_path."Visits" AS SELECT n AS card, repeat('x', 100) FROM generate_series(1, 30000) AS n;
		CREATE INDEX by_card ON off_path."Visits" (card); ANALYZE`)
	dsn := "host='" + config.Host + "' user=" + config.User + " dbname=" + config.Database
	path, saved := filepath.Join(t.TempDir(), "plan.txt"), filepath.Join(t.TempDir(), "run.json")
	if err := os.WriteFile(path, []byte(sent), 0o600); err != nil {
		t.Fatal(err)
	}
	h := uitest.Hotleaf{Home: uitest.NewHome(t)}
	e2e.WantText(t, h.Output(t, "open", path), "were not checked")
	e2e.WantText(t, h.Output(t, "open", path, "--dsn", dsn), "hides by_card", "Nothing was run")

	// The advice is the same under --redact, in a saved run too.
	masked := h.Output(t, "open", path, "--dsn", dsn, "--redact", "--save", saved, "--format", "json")
	for _, output := range []string{masked, h.Output(t, "open", saved, "--format", "json")} {
		if f := e2e.FindingsOf(t, output)[0]; !strings.Contains(f.Title, "hides by_card") || strings.Contains(output+e2e.FileText(t, saved), "4242") {
			t.Errorf("%+v", f)
		}
	}
	e2e.WantText(t, h.Output(t, "open", e2e.RecordedPlan, "--dsn", dsn), "The catalog does not have")
	e2e.WantExit(t, h.Run(t, "open", path, "--dsn", dsn+"_not"), e2e.ExitFailed, "_not")
}

func TestASortOfManyRowsForEachGroupGetsARewrite(t *testing.T) {
	t.Parallel()
	// The searches take nearly as many blocks as the scan.
	h := e2e.OnDatabase(pgtest.Empty(t, `CREATE TABLE sites (id int PRIMARY KEY); INSERT INTO sites SELECT generate_series(0, 199);
		CREATE TABLE hits (id int PRIMARY KEY, site int NOT NULL REFERENCES sites, note char(100));
		INSERT INTO hits SELECT n, n % 200, '' FROM generate_series(1, 60000) AS n; ANALYZE`))
	printed := h.Output(t, "run", "-c", "SELECT DISTINCT ON (site) site, id FROM hits ORDER BY site, id DESC", "--format", "json")
	if f := e2e.FindingsOf(t, printed)[0]; f.Rule != "first-of-group" || !strings.Contains(f.SQL, "(site, id DESC)") {
		t.Errorf("%+v", f)
	}
}
