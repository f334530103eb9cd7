package parse_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/hotleaf/plan/parse"
)

func singleQuoted(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`).Replace(text) + "'"
}

// asPrinted returns a result as programs print it.
func asPrinted(clean string) map[string]string {
	rows := strings.Split(strings.TrimSuffix(clean, "\n"), "\n")
	list := func(format string, quote func(string) string, separator string) string {
		var items []string
		for i, row := range rows {
			items = append(items, fmt.Sprintf(format, quote(row), i+1))
		}
		return strings.Join(items, separator)
	}
	asIs := func(row string) string { return row }
	halved := func(glue string) func(string) string {
		return func(row string) string {
			at := strings.LastIndexByte(row, ' ') + 1
			return singleQuoted(row[:at]) + glue + singleQuoted(row[at:])
		}
	}
	return map[string]string{
		"JSON rows":       `{"rows":[` + list(`{"QUERY PLAN":%[1]s}`, asJSON, ",") + `],"command":"EXPLAIN"}`,
		"JSON strings":    "[\n" + list("  %[1]s", asJSON, ",\n") + "\n]",
		"JSON lines":      list(`{"QUERY PLAN": %[1]s}`, asJSON, "\n"),
		"psycopg":         "It's slow:\n>>> cur.fetchall()\n[" + list("(%[1]s,)", singleQuoted, ", ") + "]\nWhat's wrong?",
		"pprint":          "[" + list("(%[1]s,)", halved("\n  "), ",\n ") + "]",
		"RealDictRow":     list("RealDictRow([('QUERY PLAN', %[1]s)])", singleQuoted, "\n"),
		"asyncpg":         "[" + list("<Record QUERY PLAN=%[1]s>", singleQuoted, ", ") + "]",
		"Node":            "```\nResult {\n  command: 'EXPLAIN',\n  rows: [\n" + list("    { 'QUERY PLAN': %[1]s }", halved(" +\n "), ",\n") + "\n  ]\n}\n```",
		"console.table":   "│ (index) │ QUERY PLAN │\n" + list("│ %[2]d │ %[1]s │", singleQuoted, "\n"),
		"Ruby":            list(`{"QUERY PLAN"=>%[1]s}`, asJSON, "\n"),
		"escaped":         asJSON(clean),
		"escaped twice":   asJSON(asJSON(clean)),
		"escaped, bare":   strings.Trim(asJSON(clean), `"`),
		"in a record":     `{"level": "warn", "plan": ` + asJSON(clean) + "}",
		"repr":            "Out[3]: " + singleQuoted(clean),
		"numbered":        "QUERY PLAN\n" + list("%[2]d. %[1]s", asIs, "\n"),
		"cat -n":          list("%6[2]d\t%[1]s", asIs, "\n"),
		"grep -n":         list("%[2]d:%[1]s", asIs, "\n"),
		"numbers at left": list("%-5[2]d%[1]s", asIs, "\n"),
		"numbered grid":   list("| %3[2]d | %[1]s |", asIs, "\n"),
		"numbered CSV":    ",QUERY PLAN\n" + list("%[2]d,%[1]s", quotedWith(`"`), "\n"),
	}
}

func TestReadAsProgramsPrint(t *testing.T) {
	for _, format := range explainFormats {
		clean := psqlPrints(t, "\\a\n\\t on\n"+explainIn(format))[0]
		want := treeOf(mustRead(t, clean)[0])
		for name, text := range asPrinted(clean) {
			t.Run(format+"/"+name, func(t *testing.T) { wantTrees(t, text, want, 1) })
		}
	}
}

func TestReadAPlanWithAPrefixOnEveryLine(t *testing.T) {
	clean := psqlPrints(t, "\\a\n\\t on\n"+explainIn("text"))[0]
	want := treeOf(mustRead(t, clean)[0])
	for _, format := range []string{"2026-03-04 TIME,NANOS INFO app.db: LINE", "web-1  | LINE\ndb-1   | ready", "(\n    [QUERY PLAN] => LINE\n)"} {
		wantTrees(t, strings.Join(perLine(format)(7, 1, strings.Split(clean, "\n")), "\n"), want, 1)
	}
}

const plainPlan = `{"Plan": {"Node Type": "Limit", "Parallel Aware": true, "Total Cost": 1e-05,
	"Plans": [{"Node Type": "Result", "Output": ["'it''s \"é\"'"]}]}, "Execution Time": 2.5}`

var decodedPlans = map[string]string{
	"Python": `[([{'Execution Time': 2.5,
   'Plan': {'Node Type': 'Limit', 'Parallel Aware': True, 'Total Cost': 1e-05,
            'Plans': [{'Node Type': 'Result', 'Output': ["'it''s "
                                                         '"\xe9"\'']}]}}],)]`,
	"Node": `[ { 'QUERY PLAN': [ { Plan: { 'Node Type': 'Limit', 'Parallel Aware': true, 'Total Cost': 1e-05,
	Plans: [ { 'Node Type': 'Result', Output: [ ` + "`'it''s \"é\"'`" + `, ] } ] }, 'Execution Time': 2.5 } ] } ]`,
	"Ruby":      "=> " + strings.ReplaceAll(plainPlan, `":`, `" =>`),
	"a wrapper": `{"data": {"rows": [{"explain": [` + plainPlan + `]}]}}`,
}

func TestReadAPlanThatADriverDecoded(t *testing.T) {
	want := treeOf(mustRead(t, plainPlan)[0])
	for name, text := range decodedPlans {
		t.Run(name, func(t *testing.T) {
			if got := wantTrees(t, text, want, 1)[0].ExecutionMS().Value; got != 2.5 {
				t.Errorf("the execution time is %v", got)
			}
		})
	}
}

func TestWhatAPrinterLeftOutIsNamed(t *testing.T) {
	const row = "{ 'QUERY PLAN': 'Result  (cost=0.00..0.01 rows=1 width=4)' }"
	if p := mustRead(t, "[\n"+row+",\n... 12 more items\n]")[0]; !p.Incomplete || !strings.Contains(p.Warnings[0], "JSON.stringify") {
		t.Errorf("incomplete is %v, with the warnings %v", p.Incomplete, p.Warnings)
	}
	for text, want := range map[string]string{
		"[ { Plan: { 'Node Type': 'Limit', Plans: [Array] } } ]": "JSON.stringify",
		"[ { 'QUERY PLAN': [ [Object] ] } ]":                     "JSON.stringify",
		logPrefix + "LOG:  duration: 1.0 ms  plan: Query Text: x Limit (cost=0..1 rows=1 width=4) -> Result (cost=0..1 rows=1 width=4)": "one line",
		"[\n" + row + ",\n{ 'QUERY PLAN': '  Outp":       "line 3: this line opens a quotation mark",
		"\n[{'Plan': {'Node Type': 'Limit',\n'Plans': [": "line 3: the JSON ends before",
	} {
		if _, err := parse.Read(strings.NewReader(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestEachPlanOfARuleIsRead(t *testing.T) {
	const rules = `CREATE TEMP TABLE a (n int); CREATE TEMP TABLE b (n int);
		CREATE RULE copy AS ON INSERT TO a DO ALSO INSERT INTO b VALUES (new.n);
		CREATE RULE bell AS ON INSERT TO a DO ALSO NOTIFY a;
		CREATE RULE tidy AS ON INSERT TO a DO ALSO DELETE FROM b WHERE n < 0;` + "\n"
	scripts := []string{rules}
	for _, format := range explainFormats {
		for _, options := range []string{"ANALYZE", "COSTS", "COSTS OFF"} {
			scripts = append(scripts, fmt.Sprintf("EXPLAIN (%s, FORMAT %s) INSERT INTO a VALUES (1);\n", options, format))
		}
	}
	for _, text := range psqlPrints(t, scripts...)[1:] {
		var roots []string
		for _, p := range mustRead(t, text) {
			roots = append(roots, fmt.Sprintln(p.Root.Fields.Text("Operation"), p.Root.Relation, len(p.Nodes), p.Warnings))
		}
		if got := strings.Join(roots, ""); got != "Insert a 2 []\nInsert b 2 []\nDelete b 2 []\n" {
			t.Errorf("got\n%sfrom\n%.900s", got, text)
		}
	}
}
