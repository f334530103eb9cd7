package staging

import (
	"fmt"
	"os/exec"
	"slices"
	"testing"
	"time"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/uitest"
)

// BenchmarkRunAgainstPsql compares the medians of alternating runs of the same EXPLAIN, each in a new process.
// Target: 50 ms added on 22 leaves and on a join of five tables, and 0.5 s on 2,000.
func BenchmarkRunAgainstPsql(b *testing.B) {
	const onLeaves = "SELECT * FROM events WHERE kind = 3"
	const onJoin = `SELECT * FROM t1 JOIN t2 ON t2.next = t1.id JOIN t3 ON t3.id = t2.next JOIN t4 ON t4.next = t3.id JOIN t5 ON t5.id = t4.kind
		WHERE t1.kind = 3 AND t1.id < 2000 AND lower(t5.a) <> 'x'`
	primary := e2e.NewStaging(b)
	databases := 0 // -count runs each size again
	for _, c := range []struct{ name, setup, sql, says string }{
		{"22", fmt.Sprintf(e2e.LeavesSQL, 22), onLeaves, "events"}, {"2000", fmt.Sprintf(e2e.LeavesSQL, 2000), onLeaves, "events"}, {"join", e2e.JoinSQL, onJoin, "CREATE INDEX"},
	} {
		b.Run(c.name, func(b *testing.B) {
			databases++
			s := primary.NewDatabase(b, fmt.Sprint("leaves", databases), c.setup, "VACUUM ANALYZE")
			h := uitest.Hotleaf{Home: uitest.NewHome(b)}
			hotleaf := func() { e2e.WantText(b, h.Output(b, "run", "--dsn", s.DSN(), "-c", c.sql), c.says) }
			psql := func() {
				explain := "EXPLAIN (ANALYZE, BUFFERS, WAL, VERBOSE, SETTINGS, SUMMARY, FORMAT JSON) " + c.sql
				if out, err := exec.Command(s.Program("psql"), "-XAt", s.DSN(), "-c", explain).CombinedOutput(); err != nil {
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
