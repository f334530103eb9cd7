package staging

import (
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

func TestOwnSQLFromEverySource(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, e2e.ShopSQL))
	file := e2e.WriteFile(t, "shop.sql", "\ufeff\\timing on\r\n-- name: ByShop :many\r\nSELECT * FROM orders WHERE shop=@shop AND tags<@tags LIMIT sqlc.arg('most');\r\n\r\n"+
		"-- name: Broken :one\r\nSELECT id,\r\n  @é + nope FROM orders;")
	h.Stdin = "EXPLAIN (ANALYZE, FORMAT TEXT) SELECT * FROM orders WHERE id < $1;"
	for _, c := range []struct {
		args []string
		code int
		want string
	}{
		{[]string{file + ":byshop", "--param", "shop=3", "--param", "@most=7"}, 0, "· 7 rows"},
		{[]string{"-", "--param", "1=43"}, 0, "· 42 rows"},
		{[]string{"-c", "SELECT WHERE $1::text IS NULL", "--param", `1=\N`}, 0, "· 1 row"},
		{[]string{"-c", "SELECT WHERE $1::text = $$'; --$$", "--param", "1='; --"}, 0, "· 1 row"},
		{[]string{file + ":1", "--generic"}, 0, "not run"},
		{[]string{file + ":1"}, e2e.ExitFailed, "shop (integer), most (bigint)"},
		{[]string{file}, e2e.ExitUsage, "ByShop, Broken"},
		{[]string{file + ":1", "--param", "shpo=1"}, e2e.ExitUsage, "It has shop, most"},
		{[]string{file + ":Broken", "--param", "é=1"}, e2e.ExitFailed, "shop.sql:7:8: column \"nope\" does not exist"},
		{[]string{"-c", "SELECT 'open"}, e2e.ExitFailed, "SQL:1:8: unterminated"},
		{[]string{"V3b"}, e2e.ExitFailed, "no gateway_envelopes_meta"},
		{[]string{"V3b", "--indexes", "final"}, e2e.ExitUsage, "cannot be used with --dsn"},
	} {
		if got := h.Run(t, append([]string{"run"}, c.args...)...); got.Code != c.code || !strings.Contains(got.Stdout+got.Stderr, c.want) {
			t.Errorf("%q: code %d, want %d with %q in:\n%s%s", c.args, got.Code, c.code, c.want, got.Stdout, got.Stderr)
		}
	}
}

func TestTheExplorerWaitsToBeAskedAndKeepsTheUsersSQL(t *testing.T) {
	t.Parallel()
	editor := e2e.WriteFile(t, "editor", "#!/bin/sh\necho 'SELECT * FROM orders LIMIT 5' > \"$1\"\n")
	s := e2e.OnDatabase(pgtest.Empty(t, e2e.ShopSQL), "VISUAL=", "EDITOR="+editor).Start(t)
	if welcome := s.WaitFor("Nothing has been run", "your own SQL"); strings.Contains(welcome, "study") {
		t.Errorf("the study is spoken of where it is not:\n%s", welcome)
	}
	s.Press("e")
	s.WaitFor("Edit SQL")
	s.Type("SELECT xid FROM orders WHERE shop = $1")
	s.Press("ctrl+r")
	s.WaitFor(`SQL:1:8: column "xid" does not exist`, "Edit SQL")
	s.Press("ctrl+d", "ctrl+r") // the caret is on the mistake
	s.WaitFor("Parameter 1", "integer")
	s.Type("4")
	s.Press("enter")
	s.WaitFor("· 100 rows", "Seq Scan")
	s.Press("P")
	s.WaitFor("Custom: planned", "Generic: planned")
	s.Press("E")
	s.WaitFor("· 5 rows")
	s.Quit()
}
