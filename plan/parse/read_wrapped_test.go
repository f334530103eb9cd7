package parse_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/plan/parse"
)

// A collector turns the lines of a process's message into those of its own log.
type collector func(pid, message int, lines []string) []string

func perLine(format string, change ...string) collector {
	return func(pid, message int, lines []string) (out []string) {
		for i, line := range lines {
			envelope := strings.NewReplacer("PID", fmt.Sprint(pid), "SEQ", fmt.Sprint(message), "PART", fmt.Sprint(i+1),
				"TIME", fmt.Sprintf("10:15:%02d", i/5%60), "NANOS", fmt.Sprint(1+37*i))
			line = strings.NewReplacer(change...).Replace(line)
			out = append(out, strings.NewReplacer("LINE", line, "JSON", asJSON(line), "ENDED", asJSON(line+"\n")).Replace(envelope.Replace(format)))
		}
		return out
	}
}

func perMessage(format string, change ...string) collector {
	return func(pid, message int, lines []string) []string {
		return perLine(format, change...)(pid, message, []string{strings.Join(lines, "\n")})
	}
}

// splitLong cuts lines at a space, as the server does for syslog.
func splitLong(c collector) collector {
	return func(pid, message int, lines []string) []string {
		var short []string
		for _, line := range lines {
			at := strings.LastIndexByte(line, ' ')
			if line[0] == '\t' && at > 60 && line[at-1] != ' ' {
				short, line = append(short, line[:at]), line[at:]
			}
			short = append(short, line)
		}
		return c(pid, message, short)
	}
}

func within(outer, inner collector) collector {
	return func(pid, message int, lines []string) []string {
		return outer(pid, message, inner(pid, message, lines))
	}
}

func asJSON(text string) string {
	data, _ := json.Marshal(text) // a string cannot fail
	return string(data)
}

var (
	syslog = perLine("Mar  4 TIME db postgres[PID]: [SEQ-PART] LINE", "\t", "#011")
	cnpg   = perMessage(`{"level":"info","ts":"2026-03-04T10:15:02Z","logging_pod":"db-1","record":{"message":JSON,"query":""}}`,
		logPrefix+"LOG:  ", "", "\n\t", "\n")
	dockerFile = perLine(`{"log":ENDED,"stream":"stderr","time":"2026-03-04TTIME.NANOSZ"}`)

	// These name the process on every line, so two may write at once.
	namingCollectors = map[string]collector{
		"syslog":             syslog,
		"syslog, long lines": splitLong(syslog),
		"syslog, unnumbered": perLine("2026-03-04TTIME.NANOS+00:00 db postgres[PID]: [PART] LINE", "\t", "#011"),
		"RFC 5424":           perLine("<134>1 2026-03-04TTIMEZ db postgres PID - - [SEQ-PART] LINE"),
		"journald":           perLine("Mar 04 TIME db postgres[PID]: LINE", "\t", "        "),
		"journald, no tabs":  perLine("Mar 04 TIME db postgres[PID]: LINE", "\tLOG:", "a statement's line", "\t", ""),
		"Compose":            perLine("\x1b[36mdb-PID  | \x1b[0m2026-03-04TTIME.NANOSZ LINE"),
		"kubectl --prefix":   perLine("[pod/db-PID/postgres] LINE"),
		"Heroku":             perLine("2026-03-04TTIME+00:00 app[postgres.PID]: [TEAL] [SEQ-PART] LINE"),
		"journald's JSON":    within(perLine(`{"_PID":"PID","MESSAGE":JSON,"PRIORITY":"6"}`), perLine("[PID-PART] LINE")),
	}
	otherCollectors = map[string]collector{
		"docker logs -t": perLine("2026-03-04TTIME.NANOSZ LINE"),
		"short-monotonic": func(_, _ int, lines []string) (out []string) {
			for i, line := range lines {
				out = append(out, fmt.Sprintf("[%12.6f] db postgres[7]: %s", 9998.5+float64(i), line))
			}
			return out
		},
		"containerd":       perLine("2026-03-04TTIME.NANOSZ stderr F LINE"),
		"mail":             perLine("> LINE"),
		"syslog, unsplit":  perMessage("Mar  4 TIME db postgres[PID]: [SEQ] LINE", "\t", "#011", "\n", "#012"),
		"Docker's file":    dockerFile,
		"CloudNativePG":    cnpg,
		"the same, named":  within(perLine("[pod/db-PID/postgres] LINE"), cnpg),
		"the same, stored": within(dockerFile, cnpg),
		"Cloud SQL":        perMessage("  {\n    \"insertId\": \"SEQ\",\n    \"textPayload\": JSON\n  },", "\n\t", "\n"),
		"CloudWatch":       perMessage("\t{\n\t\t\"timestamp\": 1772619302000,\n\t\t\"message\": JSON\n\t},"),
		"an event a line":  perLine("{\n  \"stream\": \"db\",\n  \"message\": JSON\n},"),
		"CSV":              perMessage(`2026-03-04 TIME,"LINE"`, `"`, `""`),
	}
)

const logPrefix = "2026-03-04 10:15:02.118 UTC [7] "

// messagesOf cuts a stderr log into messages, each as its lines.
func messagesOf(log string) (messages [][]string) {
	for line := range strings.SplitSeq(strings.TrimSpace(log), "\n") {
		if strings.HasPrefix(line, "\t") {
			messages[len(messages)-1] = append(messages[len(messages)-1], line)
		} else {
			_, text, _ := strings.Cut(line, "> ")
			messages = append(messages, []string{logPrefix + text})
		}
	}
	return messages
}

func collect(c collector, pid int, messages [][]string) (lines []string) {
	for i, message := range messages {
		lines = append(lines, c(pid, i+1, message)...)
	}
	return lines
}

func TestReadLogsAsCollectorsKeepThem(t *testing.T) {
	script := "SET log_statement = 'all';\nSELECT 'a\nLOG:  duration: 1.0 ms  plan:\n';\n" +
		"LOAD 'auto_explain'; SET auto_explain.log_analyze = on; SET auto_explain.log_verbose = on;\n" +
		"SET auto_explain.log_timing = off; SET auto_explain.log_min_duration = 0;\n"
	for _, format := range explainFormats {
		script += "SET auto_explain.log_format = " + format + ";\n" + framedQuery + ";\n"
	}
	log := realLogs(t, script)[".log"]
	messages := messagesOf(log)
	describe := func(t *testing.T, text string) (plans []string) {
		for _, p := range mustRead(t, text) {
			plans = append(plans, fmt.Sprintln(treeOf(p), p.Fields.Text("Query Text"), p.Fields.Text("Duration"), p.Fields.Text("Logged At") != ""))
		}
		return plans
	}
	want := describe(t, log)
	check := func(t *testing.T, text string, want []string) {
		if got := describe(t, text); !slices.Equal(got, want) {
			t.Errorf("got %d plans\n%.3000s\nwant %d\n%.3000s", len(got), fmt.Sprint(got), len(want), fmt.Sprint(want))
		}
	}
	for name, c := range otherCollectors {
		t.Run(name, func(t *testing.T) { check(t, strings.Join(collect(c, 41, messages), "\n"), want) })
	}
	for name, c := range namingCollectors {
		t.Run(name, func(t *testing.T) {
			one, other := collect(c, 41, messages), collect(c, 412, messages)
			check(t, strings.Join(one, "\r\n"), want)
			var mixed, twice []string
			for i := range one {
				mixed = append(mixed, one[i], "web-1 | GET /", other[i])
			}
			for _, p := range want {
				twice = append(twice, p, p)
			}
			check(t, strings.Join(mixed, "\n"), twice)
		})
	}
	t.Run("one long line", func(t *testing.T) {
		events := strings.Join(collect(perMessage(`{"message":JSON}`), 41, messages), ",")
		padding := strings.Repeat(`{"message":"checkpoint \"x\" starting"},`, 5000)
		check(t, `{"events":[`+padding+events+","+padding+events+"]}", slices.Concat(want, want))
	})
	t.Run("a whole log in one string", func(t *testing.T) { check(t, `{"LogFileData": `+asJSON(log)+"}", want) })
}

var smallEntry = []string{
	logPrefix + "LOG:  duration: 1.500 ms  plan:", "\tQuery Text: SELECT 1 LIMIT 1",
	"\tLimit  (cost=0.00..0.01 rows=1 width=4)", "\t  Output: 1", "\t  ->  Result  (cost=0.00..0.01 rows=1 width=4)",
}

func TestNumberedLinesOfALog(t *testing.T) {
	lines := syslog(7, 3, append(slices.Clone(smallEntry), logPrefix+"CONTEXT:  SQL statement \"SELECT 1", "\tLIMIT 1\""))
	want := treeOf(mustRead(t, strings.Join(smallEntry, "\n"))[0])
	slices.Reverse(lines[1:])
	wantTrees(t, strings.Join(lines, "\n"), want, 1)
	slices.Reverse(lines[1:])
	for text, want := range map[string]string{
		strings.Join(slices.Concat(lines[:3], lines[4:]), "\n"):        "line 1: some of the log entry's numbered lines are missing",
		strings.Join(lines[:1], "\n"):                                  "line 1: no plan follows",
		strings.Join(lines[:4], "\nother\n") + "\n" + lines[4][:80]:    "line 8: this node's line is incomplete",
		"\n" + cnpg(7, 3, smallEntry)[0][:200]:                         "line 2: the log entry is cut off",
		cnpg(7, 3, []string{logPrefix + "LOG:  checkpoint is due"})[0]: "contains no plans",
	} {
		if _, err := parse.Read(strings.NewReader(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestARecordDoesNotHideThePlainLogAfterIt(t *testing.T) {
	plain := strings.Join(smallEntry, "\n") + "\n"
	wantTrees(t, plain+cnpg(7, 3, smallEntry)[0]+"\n"+plain, treeOf(mustRead(t, plain)[0]), 3)
}

func FuzzUnwrap(f *testing.F) {
	for _, collectors := range []map[string]collector{namingCollectors, otherCollectors} {
		for _, c := range collectors {
			f.Add(strings.Join(collect(c, 7, [][]string{smallEntry, smallEntry}), "\n"))
		}
	}
	for _, text := range asPrinted("Limit  (cost=0.00..0.01 rows=1 width=4)\n  ->  Result  (cost=0.00..0.01 rows=1 width=4)\n") {
		f.Add(text)
	}
	for _, text := range decodedPlans {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		plans, err := parse.Read(strings.NewReader(text), nil)
		if _, isFault := errors.AsType[*parse.Error](err); isFault == (len(plans) > 0) {
			t.Fatalf("%d plans and the error %v", len(plans), err)
		}
	})
}
