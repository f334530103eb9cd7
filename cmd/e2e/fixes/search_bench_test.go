package fixes

import (
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

// BenchmarkSearch compares a whole try --dsn with the time that the server spent on the query and its candidates.
func BenchmarkSearch(b *testing.B) {
	config := pgtest.Empty(b, strings.Replace(salesSQL, "30000", "2000000", 1), "VACUUM sales", "CREATE EXTENSION pg_stat_statements")
	conn, err := pgx.ConnectConfig(b.Context(), config)
	if err != nil {
		b.Fatal(err)
	}
	defer conn.Close(b.Context())
	serverMS := func() (ms float64) {
		// hotleaf's own look-ups are part of its overhead.
		const spent = `SELECT coalesce(sum(total_exec_time), 0) FROM pg_stat_statements JOIN pg_database AS d ON d.oid = dbid
			WHERE datname = current_database() AND toplevel AND query LIKE '%FROM sales%'`
		if err := conn.QueryRow(b.Context(), spent).Scan(&ms); err != nil {
			b.Fatal(err)
		}
		return ms
	}
	h := e2e.OnDatabase(config)
	search := func() { e2e.WantText(b, h.Output(b, "try", "-c", newestSales), "Buffers fell") }
	search() // builds the program
	before, began := serverMS(), time.Now()
	for b.Loop() {
		search()
	}
	whole, needed := time.Since(began).Seconds()*1000, serverMS()-before
	b.ReportMetric(needed/float64(b.N), "statements-ms")
	b.ReportMetric(whole/needed, "x-statements")
}
