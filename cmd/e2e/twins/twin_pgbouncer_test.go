//go:build services

package twins

import (
	"testing"

	"example.com/hotleaf/cmd/e2e"
)

func init() { twinTests["PgBouncer"] = testTwinThroughPgBouncer }

func testTwinThroughPgBouncer(t *testing.T, w twinning) {
	w = w.with(t, "pooled", visitsSQL, "VACUUM ANALYZE")
	w.Cluster = w.PgBouncer(t)
	next := w.Observe(t)
	before := next(e2e.SessionSQL) + next(databaseSQL)
	got := w.try(t, byPage, "--twin", "--dsn", w.DSN(), "--role", "reader")
	if !got.Twin.Faithful || !got.Measured || got.Twin.Copied == 0 {
		t.Errorf("%+v", got)
	}
	if after := next(e2e.SessionSQL) + next(databaseSQL); after != before {
		t.Errorf("the pooled session changed from %q to %q", before, after)
	}
}
