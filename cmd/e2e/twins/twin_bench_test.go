package twins

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

// The indexes are there before the rows, as they are in a database that has grown.
const ledgerSQL = `
CREATE TABLE accounts (id bigint PRIMARY KEY, token uuid NOT NULL UNIQUE, email text NOT NULL, opened timestamptz NOT NULL);
CREATE TABLE entries (id bigint PRIMARY KEY, account bigint NOT NULL, amount numeric(12, 2), memo text, at timestamptz NOT NULL);
CREATE INDEX ON entries (account); CREATE INDEX ON entries (at);
INSERT INTO accounts SELECT n, md5(n::text)::uuid, 'user' || n || '@example.com', timestamptz '2025-01-01' + n * interval '1 min' FROM generate_series(1, %[1]d / 10) AS n;
INSERT INTO entries SELECT n, 1 + abs(hashint4(n) %% (%[1]d / 10)), n %% 9000 / 7.0, md5(n::text), timestamptz '2025-01-01' + n * interval '7 s' FROM generate_series(1, %[1]d) AS n;
ALTER TABLE entries ADD FOREIGN KEY (account) REFERENCES accounts;
GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader`

// BenchmarkTwin compares the medians of alternating copies of the same tables to the same running server: a whole
// `try --refresh-twin` with nothing to search, and `pg_dump | psql`.
// Targets: at most 0.8x pg_dump's time, 13x the time for ten times the rows, 100 MiB, and nothing copied by a second try.
func BenchmarkTwin(b *testing.B) {
	const sql = "SELECT * FROM entries JOIN accounts ON accounts.id = account WHERE entries.id = 7"
	source := newTwinning(b)
	sizes := [2]twinning{}
	for i, rows := range []int{200_000, 2_000_000} {
		sizes[i] = source.with(b, fmt.Sprint("rows", rows), fmt.Sprintf(ledgerSQL, rows), "VACUUM ANALYZE", "CHECKPOINT")
	}
	other := e2e.WriteFile(b, "other.sql", "SELECT nothing")
	source.Output(b, "--version") // builds the program
	// Each side drops a database, and would wait there for the pages that the other has written.
	settle := func() { pgtest.Exec(b, source.private.Config("postgres"), "CHECKPOINT") }
	var ours, theirs [2][]float64
	var peak, again, copied float64
	for b.Loop() {
		for i, w := range sizes {
			settle()
			cost := w.Measure(b, w.args(sql, "--refresh-twin", "--rewrite", other)...)
			settle()
			ours[i], theirs[i] = append(ours[i], cost.Time.Seconds()), append(theirs[i], w.dumpAndRestore(b).Seconds())
			peak = max(peak, cost.PeakMiB)
		}
		began := time.Now()
		copied = max(copied, float64(sizes[1].check(b, sql).Twin.Copied))
		again = time.Since(began).Seconds()
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	for unit, value := range map[string]float64{
		"ns/op": 0, "small-s": median(ours[0]), "large-s": median(ours[1]), "x-tenfold": median(ours[1]) / median(ours[0]),
		"small-x-pg_dump": median(ours[0]) / median(theirs[0]), "large-x-pg_dump": median(ours[1]) / median(theirs[1]),
		"peak-MiB": peak, "second-try-s": again, "second-try-bytes": copied,
	} {
		b.ReportMetric(value, unit)
	}
}

func (w twinning) dumpAndRestore(b *testing.B) time.Duration {
	began := time.Now()
	pgtest.Exec(b, w.private.Config("postgres"), "DROP DATABASE IF EXISTS "+w.Database, "CREATE DATABASE "+w.Database+" TEMPLATE template0")
	dump := exec.Command(w.Program("pg_dump"), "--no-owner", "--no-privileges", w.DSN())
	restore := w.private.Psql(w.Database, "", "-Xq", "-v", "ON_ERROR_STOP=1")
	var complaints strings.Builder
	restore.Stderr = &complaints
	restore.Stdin, _ = dump.StdoutPipe() // it has not started
	err := dump.Start()
	if err != nil || restore.Run() != nil || dump.Wait() != nil {
		b.Fatal(err, &complaints)
	}
	return time.Since(began)
}
