package workloads

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/uitest"
)

var (
	lookups = []string{"SELECT * FROM t1 WHERE id = %d"}
	// A mixture is mostly quick queries, with one in five that scans a table of 20,000 rows and so has a finding.
	mixture = []string{
		lookups[0],
		"SELECT * FROM t2 WHERE id > %d ORDER BY id LIMIT 50",
		"SELECT t1.a, t2.a FROM t1 JOIN t2 ON t2.id = t1.next JOIN t3 ON t3.id = t2.next WHERE t1.id BETWEEN %[1]d AND %[1]d + 20",
		"SELECT kind, count(*), sum(c) FROM t4 WHERE id BETWEEN %[1]d AND %[1]d + 2000 GROUP BY kind ORDER BY 2 DESC LIMIT 10",
		"SELECT * FROM t5 WHERE next = %d",
	}
)

// queryFiles writes a file for each query, and a script that has psql explain them all as check does.
func queryFiles(b *testing.B, forms []string, count int) (folder, script string) {
	files := map[string]string{}
	var all strings.Builder
	for i := range count {
		sql := fmt.Sprintf(forms[i%len(forms)], i+1)
		files[fmt.Sprintf("%05d.sql", i)] = sql
		all.WriteString("EXPLAIN (ANALYZE, BUFFERS, WAL, VERBOSE, SETTINGS, SUMMARY, FORMAT JSON) " + sql + ";\n")
	}
	return folderOf(b, files), e2e.WriteFile(b, "all.sql", all.String())
}

// BenchmarkCheck compares the medians of alternating runs. Targets: 1.5x psql on 500 queries, and 12x the time on ten times as many.
func BenchmarkCheck(b *testing.B) {
	s := e2e.NewStaging(b).NewDatabase(b, "many", e2e.JoinSQL, "VACUUM ANALYZE")
	h := uitest.Hotleaf{Home: uitest.NewHome(b)}
	for name, forms := range map[string][]string{"mixture": mixture, "lookups": lookups} {
		b.Run(name, func(b *testing.B) {
			some, script := queryFiles(b, forms, 500)
			many, _ := queryFiles(b, forms, 5000)
			runs := []func(){
				func() { e2e.WantText(b, h.Output(b, "check", some, "--dsn", s.DSN()), "Check of 500 queries") },
				func() {
					if out, err := exec.Command(s.Program("psql"), "-XAt", "-v", "ON_ERROR_STOP=1", s.DSN(), "-f", script).Output(); err != nil {
						b.Fatalf("%v: %s", err, out)
					}
				},
				func() { e2e.WantText(b, h.Output(b, "check", many, "--dsn", s.DSN()), "Check of 5,000 queries") },
			}
			runs[0]() // builds the program
			var times [3][]float64
			for b.Loop() {
				for i, run := range runs {
					began := time.Now()
					run()
					times[i] = append(times[i], time.Since(began).Seconds()*1000)
				}
			}
			median := func(i int) float64 { return slices.Sorted(slices.Values(times[i]))[b.N/2] }
			for unit, value := range map[string]float64{
				"ns/op": 0, "hotleaf-ms": median(0), "psql-ms": median(1), "x-psql": median(0) / median(1), "x-tenfold": median(2) / median(0),
			} {
				b.ReportMetric(value, unit)
			}
		})
	}
}
