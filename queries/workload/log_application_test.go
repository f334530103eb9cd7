package workload

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/request"
)

func TestAnApplicationsLogIsAWorkload(t *testing.T) {
	const load = `  Parcel Load (%d.0ms)  SELECT * FROM parcels WHERE courier_id = $1 AND token = $2  [["courier_id", %[1]d], ["token", "[FILTERED]"]]` + "\n"
	// The first query comes late, and after an error of the server's that the application quotes.
	log := "PG::UndefinedTable: ERROR:  relation \"gone\" does not exist\n" + strings.Repeat("Booting the application\n", 5000) +
		"Started GET \"/\"\n  TRANSACTION (0.1ms)  BEGIN\n"
	for ms := range 6 {
		log += fmt.Sprintf(load, ms)
	}
	log += "  Parcel Load (0.1ms)  SELECT * FROM parcels WHERE\n"
	for _, name := range []string{"test.log", "pasted.sql"} {
		set := mustRead(t, Options{}, folderOf(t, map[string]string{name: log}))
		it := set.Items[0]
		if len(set.Items) != 1 || it.Calls != 6 || !maps.Equal(it.Values, map[string]string{"1": "5"}) || !strings.HasPrefix(it.Name, "log:") {
			t.Errorf("%s gives %+v", name, set.Items)
		}
		if it.Repeats == nil || it.Repeats.Title != "N+1: sent 6 times in one request" {
			t.Errorf("%s gives the finding %+v", name, it.Repeats)
		}
		said := fmt.Sprint(it.Notices, set.Notices)
		for _, want := range []string{"hides the value of $2", "Left out 1 logged statement", name + ", line 5010", "BEGIN"} {
			if !strings.Contains(said, want) {
				t.Errorf("%q is not in %s", want, said)
			}
		}
	}
}

func TestALoggedCursorCountsAsItsQuery(t *testing.T) {
	set := mustRead(t, Options{}, folderOf(t, map[string]string{"a.log": "LOG:  statement: /* for */ DECLARE \"a cursor for\" NO SCROLL CURSOR WITH HOLD FOR SELECT * FROM t WHERE a = 1\n" +
		"LOG:  statement: SELECT * FROM t WHERE a = 2\n"}))
	if it := set.Items[0]; len(set.Items) != 1 || it.Calls != 2 || it.Query.Source != "SELECT * FROM t WHERE a = 1" {
		t.Errorf("got %+v", set.Items)
	}
}

func TestALogWithMixedLineEndsLosesNothing(t *testing.T) {
	const time = "2025-03-01 10:00:00.000 UTC"
	for name, record := range map[string]string{
		"a.log":  time + " [7] LOG:  statement: SELECT * FROM t%d",
		"a.csv":  time + `,"app","shop",7,"[local]",1.1,1,"SELECT",` + time + `,3/1,0,LOG,00000,"statement: SELECT * FROM t%d",,,,,,,,,"app","client backend",,0`,
		"a.json": `{"error_severity":"LOG","message":"statement: SELECT * FROM t%d"}`,
	} {
		for _, ends := range [][]string{{"\n", "\r", "\r", "\n"}, {"\r", "\r", "\r\n", "\r"}, {"\r", "\n", "\r", ""}} {
			log := ""
			for i, end := range ends {
				log += fmt.Sprintf(record, i) + end
			}
			set := mustRead(t, Options{}, folderOf(t, map[string]string{name: log}))
			if len(set.Items) != len(ends) || set.Items[1].Query.Source != "SELECT * FROM t1" || set.Notices != nil {
				t.Errorf("%q gives %+v", log, set)
			}
		}
		first := fmt.Sprintf(record, 0) + "\n"
		set := mustRead(t, Options{}, folderOf(t, map[string]string{name: first + first[:strings.Index(first, "statement:")+len("statement:")] + "\n"}))
		if !strings.Contains(fmt.Sprint(set.Notices), "Left out 1 ") {
			t.Errorf("%s with a record that is cut off gives %q", name, set.Notices)
		}
	}
}

func TestStatementsSavedAsCSVAreAWorkload(t *testing.T) {
	const rows = "Calls,total_exec_time,query\n\"9,000\",43.5,\"SELECT a, b\nFROM t WHERE at > now() - interval $1\"\n" +
		"5,1,\"SELECT a, b FROM t WHERE at > now() - interval $1\"\n7,1,COMMIT\n1,1,<insufficient privilege>\n1,1,SELECT a FROM t WHERE\n"
	for _, text := range []string{rows, "sep=,\r\nThe top of staging\r\n\r\n" + rows, strings.ReplaceAll(rows, "\n", "\r"), "\ufeff" + strings.ReplaceAll(rows, "\n", "\r\n"), strings.NewReplacer(", ", ", ", ",000", ".000", ",", ";").Replace(rows)} {
		set := mustRead(t, Options{}, folderOf(t, map[string]string{"top.csv": text}))
		if it := set.Items[0]; len(set.Items) != 1 || it.Calls != 9005 || !strings.HasSuffix(it.Query.Source, "CAST($1 AS interval)") {
			t.Errorf("%q gives %+v", text, set.Items)
		}
		if said := fmt.Sprint(set.Notices); !strings.Contains(said, "Left out 2 rows") || !strings.Contains(said, "COMMIT") {
			t.Errorf("%q gives %s", text, said)
		}
	}
}

func TestPgtypedsQueriesHaveTheirNamesAndParameters(t *testing.T) {
	set := mustRead(t, Options{}, folderOf(t, map[string]string{"q.sql": `/* @name ById */
SELECT ':no!' FROM t WHERE id = :id!::int AND a!=:a;
/*
  @name ByIds
  @param ids -> (...)
*/
SELECT * FROM t WHERE id IN :ids!;
/* @name Add @param rows -> ((name!, age)...) */
INSERT INTO t (name, age) VALUES :rows;`}))
	var got []string
	for _, it := range set.Items {
		got = append(got, fmt.Sprint(it.Name, it.Query.Main.Params, " ", strings.Join(strings.Fields(it.Query.OneLine()), " ")))
	}
	want := []string{
		"q.sql:ById[id a] SELECT ':no!' FROM t WHERE id = :id ::int AND a!=:a",
		"q.sql:ByIds[ids] SELECT * FROM t WHERE id IN (:ids)",
		"q.sql:Add[rows_name rows_age] INSERT INTO t (name, age) VALUES (:rows_name, :rows_age)",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAPlanInAnEnglishLogIsNoSignOfAnotherLanguage(t *testing.T) {
	const log = "2026-12-30 10:00:00.100 UTC [411] LOG:  duration: 3.2 ms  plan:\n\tQuery Text: SELECT 1\n\tResult  (cost=0.00..0.01 rows=1 width=4)\n"
	set, err := Read(t.Context(), []string{folderOf(t, map[string]string{"server.log": log})}, Options{})
	if err != nil || len(set.Items) != 1 || set.Notices != nil {
		t.Errorf("got %+v, %v", set, err)
	}
}

func TestWhatIsNotReadIsNamed(t *testing.T) {
	const time = "2026-12-30 10:00:00.100 UTC [411] app@depot "
	for _, c := range []struct{ name, text, want string }{
		{"ParcelMapper.xml", `<?xml version="1.0"?><mapper namespace="a"><select id="b">SELECT 1</select></mapper>`, "MyBatis mapper"},
		{"copied.sql", "SELECT * FROM t WHERE a = #{id}", "MyBatis mapper"},
		{"model.sql", "select * from {{ ref('parcels') }}", "dbt compile"},
		{"test.log", "[INFO] Scanning for projects...\n[INFO] Total time: 1.2s\n", "found no query in"},
		{"de.log", time + "LOG:  Dauer: 40.2 ms  Ausführen <unnamed>: SELECT 1\n", "lc_messages"},
		{"fr.log", time + "LOG:  instruction : SELECT 1\n", "lc_messages"},
		{"ru.log", time + "СООБЩЕНИЕ:  продолжительность: 40.2 мс  оператор: SELECT 1\n", "lc_messages"},
		{"zh.log", time + "日志:  语句: SELECT 1\n", "lc_messages"},
		{"es.json", `{"error_severity":"LOG","message":"duración: 1.5 ms  sentencia: SELECT 1"}`, "lc_messages"},
	} {
		set, err := Read(t.Context(), []string{folderOf(t, map[string]string{c.name: c.text})}, Options{})
		if err == nil {
			err = set.Items[0].Fault
		}
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s gives %v", c.name, err)
		}
	}
	set := mustRead(t, Options{}, folderOf(t, map[string]string{"a.sql": "-- {{ a }}\nSELECT '{{1},{2}}'::int[], $$ #{a} {% $$"}))
	if set.Items[0].Fault != nil {
		t.Error(set.Items[0].Fault)
	}
}

func TestAValueThatTheServerCutShortIsLeftOpen(t *testing.T) {
	for _, list := range []string{"$1 = '7', $2 = 'abc...'", "$1 = '7', $2 = 'ab, $3 = c"} {
		set := mustRead(t, Options{}, folderOf(t, map[string]string{"a.log": "LOG:  execute a: SELECT $1, $2, $3\nDETAIL:  parameters: " + list}))
		if it := set.Items[0]; !maps.Equal(it.Values, map[string]string{"1": "7"}) || len(it.Notices) != 1 {
			t.Errorf("%s gives %q and %q", list, it.Values, it.Notices)
		}
	}
}

func TestAPastedIntervalTakesItsValue(t *testing.T) {
	it := mustRead(t, Options{}, folderOf(t, map[string]string{"a.sql": "-- params: 1 = '2 days'\nSELECT now() - interval $1"})).Items[0]
	if it.Name != "a.sql" || it.Values["1"] != "2 days" || !strings.HasSuffix(it.Query.Main.SQL, "CAST($1 AS interval)") {
		t.Errorf("got %+v", it)
	}
}

// run, try and the explorer get a log's values through a comment.
func TestAnyValueOfAnApplicationsReachesARequest(t *testing.T) {
	pieces := []string{"a", "'", `"`, "\\", "\n", "\r", " -- ", ", 2 = 3", ";", "\u00a0", "\u3000", "\n```\n", "null", `\set a b`, "{{", "@name x"}
	rapid.Check(t, func(r *rapid.T) {
		value := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(r, "pieces"), "")
		log := fmt.Sprintf(`  T Load (0.1ms)  SELECT $1, $2  [["a", %q], ["b", nil]]`, value)
		pasted, err := queries.LogAsSQL("a.log", log)
		if err != nil {
			r.Fatal(err)
		}
		for _, text := range []string{log, pasted} {
			all, err := queries.Read("a.log", text, nil)
			if err != nil {
				r.Fatal(err)
			}
			if got := WithQuery(request.Request{}, all[0]).Params; len(all) != 1 || !maps.Equal(got, map[string]string{"1": value, "2": queries.Null}) {
				r.Fatalf("%s gives %q", text, got)
			}
		}
	})
}
