package parse_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/parse"
)

const framedQuery = `SELECT "Größe".n, count(*) FROM generate_series(1, 50) "Größe"(n) JOIN generate_series(1, 9) b(n) USING (n)
WHERE b.n::text NOT IN ('it''s; a "b"', '', 'x | y + z.') GROUP BY 1 ORDER BY 2, 1`

var explainFormats = []string{"text", "json", "yaml", "xml"}

// explainIn has no times, so that each run prints the same.
func explainIn(format string) string {
	return "EXPLAIN (ANALYZE, VERBOSE, TIMING OFF, SUMMARY OFF, BUFFERS OFF, FORMAT " + format + ") " + framedQuery + ";\n"
}

// psqlPrints runs the scripts in one session and returns what each printed.
func psqlPrints(t *testing.T, scripts ...string) []string {
	t.Helper()
	cmd := pgtest.Server(t).Psql("postgres", "", "-X", "-q", "-v", "ON_ERROR_STOP=1")
	cmd.Stdin = strings.NewReader("\\encoding UTF8\n" + strings.Join(scripts, "\\echo @@@\n"))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("psql: %v\n%s", err, out)
	}
	return strings.Split(string(out), "@@@\n")
}

func treeOf(p *plan.Plan) string {
	var out strings.Builder
	for _, n := range p.Nodes {
		fmt.Fprintln(&out, n.Title(), len(n.Children), n.Estimate, n.Actual, n.Buffers, n.Fields)
	}
	return fmt.Sprint(out.String(), p.Warnings)
}

func mustRead(t *testing.T, text string) []*plan.Plan {
	t.Helper()
	plans, err := parse.Read(strings.NewReader(text), nil)
	if err != nil {
		t.Fatalf("%v in\n%.1500s", err, text)
	}
	return plans
}

func wantTrees(t *testing.T, text, want string, copies int) []*plan.Plan {
	t.Helper()
	plans := mustRead(t, text)
	if len(plans) != copies {
		t.Fatalf("%d plans, want %d, in\n%.1500s", len(plans), copies, text)
	}
	for _, p := range plans {
		if got := treeOf(p); got != want {
			t.Fatalf("got\n%s\nwant\n%s\nfrom\n%.1500s", got, want, text)
		}
	}
	return plans
}

func psqlSettings() (all []string) {
	for _, view := range []string{"x off|t off", "x on|t off", "x off|t on", "x on|t on"} {
		all = append(all, "format unaligned|"+view, "format csv|"+view)
		for _, style := range []string{"ascii", "old-ascii", "unicode|unicode_border_linestyle single", "unicode|unicode_border_linestyle double"} {
			for border := range 3 {
				table := fmt.Sprintf("linestyle %s|border %d|%s", style, border, view)
				all = append(all, "format aligned|"+table)
				// These show neither a mark nor a rule from which to tell where a line was wrapped.
				if style == "old-ascii" && (view == "x off|t on" || border == 0 && view != "x off|t off") {
					continue
				}
				all = append(all, "format wrapped|columns 61|"+table, "format wrapped|columns 80|"+table)
			}
		}
	}
	return all
}

func TestReadEveryPsqlDisplay(t *testing.T) {
	settings := psqlSettings()
	for _, format := range explainFormats {
		scripts := []string{"\\pset format unaligned\n\\t on\n" + explainIn(format)}
		for _, setting := range settings {
			scripts = append(scripts, "\\pset "+strings.ReplaceAll(setting, "|", "\n\\pset ")+"\n"+explainIn(format))
		}
		printed := psqlPrints(t, scripts...)
		want := treeOf(mustRead(t, printed[0])[0])
		for i, setting := range settings {
			t.Run(format+"/"+setting, func(t *testing.T) {
				wantTrees(t, printed[i+1], want, 1)
				session := "shop=# " + strings.Replace(explainIn(format), "\n", "\nshop-# ", 1) + printed[i+1] + "Time: 1.5 ms\n"
				for _, p := range wantTrees(t, session+session+"shop=# ", want, 2) {
					if got := p.Fields.Text("Query Text"); got != framedQuery {
						t.Errorf("the query is %q", got)
					}
				}
			})
		}
	}
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text) // a buffer cannot fail
	_ = w.Close()
	return out.String()
}

func eachLine(text string, change func(string) string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(change(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return out.String()
}

func quotedWith(quote string) func(string) string {
	return func(s string) string { return quote + strings.ReplaceAll(s, quote, quote+quote) + quote }
}

func asSaved(clean, table string) map[string]string {
	crlf := strings.ReplaceAll(table, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	latin, _ := charmap.ISO8859_1.NewEncoder().String(table)
	rowCount := regexp.MustCompile(`\(\d+ rows?\)`)
	return map[string]string{
		"CRLF": crlf, "UTF-16LE": little, "UTF-16BE": big, "Latin-1": latin, "BOM": "\ufeff" + clean,
		"gzip": gzipped(table), "gzip of UTF-16": gzipped(little),
		"no-break spaces":  strings.ReplaceAll(table, " ", "\u00a0"),
		"Russian":          rowCount.ReplaceAllString(table, "(12 строк)"),
		"Korean":           rowCount.ReplaceAllString(table, "(12개 행)"),
		"indented":         eachLine(table, func(s string) string { return "    " + s }),
		"fenced":           "[Slow](x) since Monday.\n\n```sql\nSELECT 1;\n```\n\n```\n" + clean + "```\nAny idea?\n",
		"fenced in quote":  eachLine("~~~text\n"+table+"~~~\n", func(s string) string { return "> " + s }),
		"after a message":  "LOG:  statement: SELECT 1\n" + table,
		"pgAdmin":          "\"QUERY PLAN\"\n" + eachLine(clean, quotedWith(`"`)),
		"sheet with notes": "QUERY PLAN,note\n" + eachLine(clean, func(s string) string { return quotedWith(`"`)(s) + ",slow" }),
		"coloured":         eachLine(table, func(s string) string { return "\x1b[1;32m" + s + "\x1b[0m" }),
		"old pgAdmin":      eachLine(clean, func(s string) string { return `"` + s + `"` }),
		"single quotes":    eachLine(clean, quotedWith("'")),
		"one cell":         quotedWith(`"`)(strings.TrimSpace(clean)),
		"DBeaver":          "QUERY PLAN |\n-----------+\n" + eachLine(clean, func(s string) string { return fmt.Sprintf("%-200s|", s) }),
		"spreadsheet": "\ufeffQUERY PLAN,,\r\n" + eachLine(clean, func(s string) string {
			if strings.HasPrefix(strings.TrimSpace(s), "-") {
				s = "'" + s
			}
			if strings.ContainsAny(s, `,"`) {
				s = quotedWith(`"`)(s)
			}
			return s + ",,\r"
		}) + ",,\r\n",
	}
}

func TestReadAsPeopleSave(t *testing.T) {
	for _, format := range explainFormats {
		printed := psqlPrints(t, explainIn(format), "\\a\n\\t on\n"+explainIn(format))
		want := treeOf(mustRead(t, printed[1])[0])
		for name, text := range asSaved(printed[1], printed[0]) {
			t.Run(format+"/"+name, func(t *testing.T) { wantTrees(t, text, want, 1) })
		}
	}
}

func TestReadNamesTheLineOfTheFile(t *testing.T) {
	table := psqlPrints(t, "\\pset format wrapped\n\\pset columns 50\n\\pset border 2\n"+explainIn("json"))[0]
	at := strings.LastIndex(table, `"Plan Rows":`)
	broken := "Look:\n```\n" + table[:at] + `"Plan Rows"?` + table[at+len(`"Plan Rows":`):] + "```\n"
	want := 3 + strings.Count(table[:at], "\n")
	_, err := parse.Read(strings.NewReader(broken), nil)
	if fault, ok := errors.AsType[*parse.Error](err); !ok || fault.Line != want {
		t.Errorf("got %v, want an error in line %d", err, want)
	}
	if got := fmt.Sprint(mustRead(t, broken+table)[0].Warnings); !strings.Contains(got, fmt.Sprintf("line %d:", want)) {
		t.Errorf("beside a whole plan, the warnings are %s", got)
	}
}

func TestReadKeepsTheDotsOfARange(t *testing.T) {
	const clean = "Function Scan on generate_series numbers  (cost=0.25..12.50 rows=9 width=4)\n"
	wantTrees(t, strings.Replace(clean, "..", ".\n.", 1), treeOf(mustRead(t, clean)[0]), 1)
}

// repeating gives its text without end, and counts what was taken.
type repeating struct {
	text  string
	taken int
}

func (r *repeating) Read(p []byte) (int, error) {
	n := copy(p, r.text[r.taken%len(r.text):])
	r.taken += n
	return n, nil
}

func TestReadRefusesAnEndlessPlan(t *testing.T) {
	endless := &repeating{text: strings.Repeat("  ->  Result  (cost=0.00..0.01 rows=1 width=4)\n", 1000)}
	if _, err := parse.Read(endless, nil); err == nil || !strings.Contains(err.Error(), "256 MiB") || endless.taken > 258<<20 {
		t.Errorf("got %v after %d bytes", err, endless.taken)
	}
}

func TestReadExplainsBadInput(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "does not look like a plan",
		"\x1f\x8bnot an archive": "gzip",
		gzipped(strings.Repeat("Result\n", 99))[:20]:                  "gzip",
		"2026-01-02 03:04:05.678 UTC [7] LOG:  checkpoint starting\n": "auto_explain.log_min_duration",
	} {
		if _, err := parse.Read(strings.NewReader(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	const clean = "Limit  (cost=0.00..0.01 rows=1 width=4)\n  ->  Result  (cost=0.00..0.01 rows=1 width=4)\n"
	for _, text := range asSaved(clean, "db=# explain select 1;\n QUERY PLAN\n-----\n"+clean+"(2 rows)\n") {
		f.Add(text)
	}
	f.Add("+-[ RECORD 1 ]---+\n| QUERY PLAN | [{\"Plan\":  +|\n|            | {\"Node Ty.|\n|            |.pe\":\"Result\"}}] |\n")
	f.Add("-[ RECORD 1 ]\nQUERY PLAN | Res\n           ; ult\n")
	f.Add("LOG:  duration: 1.0 ms  plan:\n\tQuery Text: x\n\t" + clean)
	f.Add("2026-01-02 03:04:05.678 UTC,,,7,,\"duration: 1.0 ms  plan:\n" + clean + "\",,\n")
	f.Add(`{"timestamp":"","message":"duration: 1.0 ms  plan:\nResult  (cost=0.00..0.01 rows=1 width=4)"}`)
	f.Fuzz(func(t *testing.T, text string) {
		plans, err := parse.Read(strings.NewReader(text), nil)
		if _, isFault := errors.AsType[*parse.Error](err); isFault == (len(plans) > 0) {
			t.Fatalf("%d plans and the error %v", len(plans), err)
		}
	})
}
