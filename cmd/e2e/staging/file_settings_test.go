package staging

import (
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

const twoSchemas = `
	CREATE TABLE t AS SELECT g AS n, repeat('x', 80) AS pad FROM generate_series(1, 100) g;
	CREATE SCHEMA "Other"; CREATE TABLE "Other".t AS SELECT g AS n, repeat('y', 80) AS pad FROM generate_series(1, 30000) g; ANALYZE`

func TestAFilesSettingsHoldInEveryCommand(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, twoSchemas))
	file := e2e.WriteFile(t, "q.sql", "\\set n 5\n\\set schema Other\nBEGIN;\nSET LOCAL search_path = :\"schema\";\nSET statement_timeout = 0;\n"+
		"SELECT * FROM t WHERE n = :n;\nROLLBACK;\n")
	for _, args := range [][]string{{"run", file}, {"run", file + ":4"}, {"check", file}, {"try", file, "--twin"}} {
		e2e.WantText(t, h.Output(t, append(args, "--format", "json")...), `ON \"Other\".t (n)`)
	}
	e2e.WantText(t, h.Output(t, "run", file), "n = 5", "SET commands for statement_timeout")
	e2e.WantText(t, h.Output(t, "run", file, "--param", "n=7", "--set", "search_path=public", "--format", "json"), "n = 7", `"public"`)

	plain := e2e.WriteFile(t, "plain.sql", "SELECT * FROM t WHERE n = 5")
	e2e.WantText(t, h.Output(t, "compare", plain, file, "--runs", "1"), "It is not known whether", "as plain.sql: the queries' files set")
	steered := e2e.WriteFile(t, "steered.sql", "SET work_mem = '8MB'; SELECT * FROM t WHERE n = 5")
	e2e.WantText(t, h.Output(t, "compare", plain, steered, "--runs", "1"), "Every side returns the same rows")
	e2e.WantExit(t, h.Run(t, "try", plain, "--rewrite", file), e2e.ExitFailed, "different SET commands")
}

// Each file ends with a query that fails unless the setting has the value that the server would have given it.
func TestAFilesSettingHasTheServersValue(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t))
	long := strings.Repeat("long ", 60)
	var file strings.Builder
	cases := []struct{ commands, name, want string }{
		{`SET app.x = 'O''Brien'`, "app.x", "O'Brien"},
		{`SET app.x TO $$a;b$$`, "app.x", "a;b"},
		{`SET app.x = Acme`, "app.x", "acme"},
		{`/* c */ SET "App".X = "Acme"`, "app.x", "Acme"},
		{`SET app.x = E'a\t  b'`, "app.x", "a\t  b"},
		{`SET app.x = 'default'`, "app.x", "default"},
		{`SET app.x = -1.50`, "app.x", "-1.50"},
		{`SET app.x = '` + long + `'`, "app.x", long},
		{`SELECT pg_catalog.set_config('app.x', 'by call', false)`, "app.x", "by call"},
		{`BEGIN; SET app.x = undone; ROLLBACK`, "app.x", "by call"},
		{`BEGIN; SET app.x = kept; SAVEPOINT s; SET app.x = undone; ROLLBACK TO s; SET LOCAL app.x = brief; COMMIT`, "app.x", "kept"},
		{`SET search_path = '$user', "A b", C`, "search_path", `"$user", "A b", c`},
		{`SET SCHEMA 'Up'`, "search_path", `"Up"`},
		{`SET TIME ZONE 'Asia/Tokyo'`, "timezone", "Asia/Tokyo"},
		{`SET ROLE pg_monitor; RESET ALL`, "role", "pg_monitor"},
		{`RESET ROLE`, "role", "none"},
	}
	for _, c := range cases {
		file.WriteString(c.commands + ";\nSELECT 1 / (current_setting('" + c.name + "') = $v$" + c.want + "$v$)::int;\n")
	}
	got := h.Run(t, "check", e2e.WriteFile(t, "q.sql", file.String()), "--format", "csv")
	if got.Code != 0 || strings.Count(got.Stdout, "q.sql:") != len(cases) {
		t.Errorf("exit %d:\n%s%s", got.Code, got.Stdout, got.Stderr)
	}
}
