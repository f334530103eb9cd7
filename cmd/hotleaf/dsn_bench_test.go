package main

import (
	"fmt"
	"os/exec"
	"slices"
	"testing"
	"time"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

const leavesSQL = `
CREATE TABLE events (id int, day int, kind int) PARTITION BY RANGE (day);
DO $$ BEGIN FOR d IN 1..%[1]d LOOP
  EXECUTE format('CREATE TABLE events_%%s PARTITION OF events FOR VALUES FROM (%%s) TO (%%s)', d, d, d + 1);
END LOOP; END $$;
INSERT INTO events SELECT n, 1 + n %% %[1]d, n %% 7 FROM generate_series(1, %[1]d * 20) AS n;
CREATE INDEX ON events (kind, id)`

// BenchmarkRunAgainstPsql compares the medians of alternating runs of the same EXPLAIN, each in a new process.
// Target: 50 ms added on 22 leaves, and 0.5 s on 2,000.
func BenchmarkRunAgainstPsql(b *testing.B) {
	const sql = "SELECT * FROM events WHERE kind = 3"
	primary := staging{pgtest.Primary(b), "postgres"}
	databases := 0 // -count runs each size again
	for _, leaves := range []int{22, 2000} {
		b.Run(fmt.Sprint(leaves), func(b *testing.B) {
			databases++
			s := primary.newDatabase(b, fmt.Sprint("leaves", databases), fmt.Sprintf(leavesSQL, leaves), "VACUUM ANALYZE")
			h := uitest.Hotleaf{Home: uitest.NewHome(b)}
			hotleaf := func() { wantText(b, h.Output(b, "run", "--dsn", s.dsn(), "-c", sql), "events") }
			psql := func() {
				explain := "EXPLAIN (ANALYZE, BUFFERS, WAL, VERBOSE, SETTINGS, SUMMARY, FORMAT JSON) " + sql
				if out, err := exec.Command(s.Program("psql"), "-XAt", s.dsn(), "-c", explain).CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, out)
				}
			}
			hotleaf() // builds the program
			var times [2][]float64
			for b.Loop() {
				for i, run := range []func(){hotleaf, psql} {
					began := time.Now()
					run()
					times[i] = append(times[i], time.Since(began).Seconds()*1000)
				}
			}
			slices.Sort(times[0])
			slices.Sort(times[1])
			ours, theirs := times[0][b.N/2], times[1][b.N/2]
			for unit, value := range map[string]float64{"ns/op": 0, "hotleaf-ms": ours, "psql-ms": theirs, "added-ms": ours - theirs, "x-psql": ours / theirs} {
				b.ReportMetric(value, unit)
			}
		})
	}
}
