package workload

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/plan/sqltext"
)

// logOf puts a prefix before each message. A line starts with its session's number.
func logOf(prefix string, lines []string) string {
	var log strings.Builder
	for i, line := range lines {
		head := strings.NewReplacer("%m", fmt.Sprintf("2025-03-01 10:00:%02d.000 UTC", i), "%p", line[:1], "%l", fmt.Sprint(i+1)).Replace(prefix)
		log.WriteString(head + strings.ReplaceAll(line[2:], "SQL", "SELECT * FROM t WHERE a = $1") + "\n")
	}
	return log.String()
}

func TestALogGivesEachCallOnceAndTheSlowestOnesValues(t *testing.T) {
	const timeout = "1 ERROR:  canceling statement due to statement timeout"
	const slow, fast = "1 DETAIL:  parameters: $1 = 'slow'", "2 DETAIL:  parameters: $1 = 'fast'"
	for name, c := range map[string]struct {
		lines []string
		calls float64
		value string
	}{
		"slow only at bind":  {[]string{"1 LOG:  duration: 90.0 ms  bind <unnamed>: SQL", slow, "2 LOG:  duration: 9.0 ms  execute a: SQL", fast}, 2, "slow"},
		"slow only at parse": {[]string{"1 LOG:  duration: 90.0 ms  parse <unnamed>: SQL"}, 1, ""},
		"every step": {[]string{
			"1 LOG:  duration: 1.0 ms  parse my query: SQL", "1 LOG:  duration: 6.0 ms  bind my query: SQL", slow,
			"2 LOG:  duration: 9.0 ms  execute a: SQL", fast, "1 LOG:  duration: 6.0 ms  execute my query: SQL", slow,
		}, 2, "slow"},
		"durations apart": {[]string{
			"2 LOG:  execute a: SQL", fast, "1 LOG:  execute a: SQL", slow, "2 LOG:  duration: 1.0 ms", "1 LOG:  duration: 9.0 ms", "2 LOG:  duration: 50.0 ms",
		}, 2, "slow"},
		"further fetches": {[]string{
			"2 LOG:  duration: 9.0 ms  execute a: SQL", fast, "1 LOG:  duration: 6.0 ms  execute a/C_1: SQL", slow,
			"1 LOG:  duration: 6.0 ms  execute fetch from a/C_1: SQL", slow,
		}, 2, "slow"},
		"a timeout": {[]string{timeout, "1 LOCATION:  ProcessInterrupts, postgres.c:1", "1 STATEMENT:  SQL"}, 1, ""},
		"a timeout with values": {[]string{
			"2 LOG:  duration: 9.0 ms  execute a: SQL", fast, timeout, "1 CONTEXT:  unnamed portal with parameters: $1 = 'slow'", "1 STATEMENT:  SQL",
		}, 2, "slow"},
		"a timeout of a logged call": {[]string{
			"1 LOG:  execute a: SQL", slow, "2 LOG:  execute a: SQL", fast, "2 LOG:  duration: 9.0 ms", timeout, "1 STATEMENT:  SQL",
		}, 2, "slow"},
		"a pasted timeout": {[]string{"1 ERROR:  canceling\u00a0statement due to statement timeout", "1 STATEMENT:  SQL"}, 1, ""},
		"another error":    {[]string{"2 LOG:  execute a: SQL", fast, "1 ERROR:  syntax error", "1 STATEMENT:  SELEC 1"}, 1, "fast"},
		"a plan without the values": {[]string{
			"1 LOG:  duration: 9.0 ms  plan:\n\tQuery Text: SQL\n\tSeq Scan on t  (cost=0.00..1.00 rows=1 width=4)\n\t  Filter: (a = 'slow'::text)",
		}, 1, "slow"},
	} {
		for _, prefix := range []string{"%m [%p] ", "%m [%p]: [%l-1] db=shop ", "%m [%p-%l] app@shop ", "%m %p ", "%m:10.0.0.1(5000):app@shop:[%p]:"} {
			set := mustRead(t, Options{}, folderOf(t, map[string]string{"a.log": logOf(prefix, c.lines)}))
			if it := set.Items[0]; len(set.Items) != 1 || it.Calls != c.calls || it.Values["1"] != c.value {
				t.Errorf("%s, after %q: %d queries, %g calls and %q", name, prefix, len(set.Items), it.Calls, it.Values)
			}
		}
	}
}

func TestATimeoutIsFoundInEveryFormOfLog(t *testing.T) {
	const message, context = "canceling statement due to statement timeout", "unnamed portal with parameters: $1 = '7'"
	fields := `"error_severity":"ERROR","message":"` + message + `","context":"` + context + `",`
	for name, text := range map[string]string{
		"server.csv": `2025-03-01 10:00:00.000 UTC,"app","shop",7,"[local]",1.1,1,"SELECT",2025-03-01 10:00:00 UTC,3/1,0,ERROR,57014,"` +
			message + `",,,,,"` + context + `","SELECT $1",,,"app","client backend",,0` + "\n",
		"server.json":   `{"pid":7,` + fields + `"statement":"SELECT $1"}`,
		"operator.json": `{"logger":"postgres","record":{` + fields + `"query":"SELECT $1"}}`,
		"docker.json":   fmt.Sprintf(`{"log":%q}`+"\n"+`{"log":%q}`+"\n"+`{"log":%q}`, "ERROR:  "+message, "CONTEXT:  "+context, "STATEMENT:  SELECT $1"),
	} {
		set := mustRead(t, Options{}, folderOf(t, map[string]string{name: text}))
		if it := set.Items[0]; len(set.Items) != 1 || it.Query.Source != "SELECT $1" || it.Values["1"] != "7" {
			t.Errorf("%s gives %+v", name, set.Items)
		}
	}
}

func TestALoggedStatementPastTheLimitIsCountedAndTheOthersAreRead(t *testing.T) {
	log := "LOG:  statement: INSERT INTO t VALUES (0)" + strings.Repeat("\n\t,(1234567890)", sqltext.MaxStatementBytes/10) + "\nLOG:  statement: SELECT 1\n"
	set := mustRead(t, Options{}, folderOf(t, map[string]string{"a.log": log}))
	if len(set.Items) != 1 || len(set.Notices) != 1 || !strings.Contains(set.Notices[0], "1 logged statement larger than 4 MiB") {
		t.Errorf("got %d queries and %q", len(set.Items), set.Notices)
	}
}

func TestALogGivesTheSameStatementsWithAnyLineEnds(t *testing.T) {
	const prefix = "2025-03-01 10:00:00.000 UTC [7] "
	csv := func(sql string) string {
		return `2025-03-01 10:00:00.000 UTC,"app","shop",7,"[local]",1.1,1,"SELECT",2025-03-01 10:00:00 UTC,3/1,0,LOG,00000,"statement: ` +
			sql + `",,,,,,,,,"app","client backend",,0` + "\n"
	}
	want := []string{"SELECT a\nFROM t", "SELECT 'é'"}
	for name, log := range map[string]string{
		"a.log": prefix + "LOG:  statement: SELECT a\n\tFROM t\n" + prefix + "LOG:  statement: SELECT '\xe9'\n",
		"a.csv": csv(want[0]) + csv(want[1]),
		"a.json": `{"error_severity":"LOG","message":"statement: SELECT a\nFROM t"}` + "\n" +
			`{"error_severity":"LOG","message":"statement: SELECT 'é'"}` + "\n",
	} {
		withCR := strings.ReplaceAll(log, "\n", "\r")
		for _, text := range []string{log, strings.ReplaceAll(log, "\n", "\r\n"), withCR, withCR + "\n"} {
			var got []string
			for _, it := range mustRead(t, Options{}, folderOf(t, map[string]string{name: text})).Items {
				got = append(got, it.Query.Source)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%q gives %q, want %q", text, got, want)
			}
		}
	}
	set := mustRead(t, Options{}, folderOf(t, map[string]string{"a.log": prefix + "LOG:  statement: SELECT 'a\rb'\n"}))
	if len(set.Items) != 1 || set.Items[0].Query.Source != "SELECT 'a\rb'" {
		t.Errorf("a CR inside a value gives %+v", set.Items)
	}
}
