package files

import (
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

func TestRedactMasksAFailingQuery(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, e2e.ShopSQL))
	for sql, says := range map[string]string{
		"SELECT 'secret', xid FROM orders WHERE id = 424242":   "  SELECT '?', xid FROM orders WHERE id = '?'\n              ^",
		"SELECT 1 FROM orders WHERE id = 'secret'":             "invalid input syntax for type integer: '?'",
		"SELECT 1 FROM orders WHERE id = E'secret\\n\"secret'": "integer: '?'",
		"SELECT 1 FROM orders WHERE id = $a$secret$a$":         "integer: '?'",
		"SELECT 1 FROM orders 'secret'":                        "syntax error at or near '?'",
		"SELECT 424242, 'secret":                               "unterminated quoted string",
		"SELECT 'a\nsecret', xid -- secret":                    "xid",
	} {
		for _, args := range [][]string{{"run", "-c", sql}, {"try", "-c", sql}, {"compare", "--runs", "1", e2e.WriteFile(t, "q.sql", sql)}} {
			got := h.Run(t, append(args, "--redact")...)
			e2e.WantNoText(t, got.Stdout+got.Stderr, "secret", "424242")
			if args[0] != "compare" {
				e2e.WantExit(t, got, e2e.ExitFailed, says)
			}
		}
	}
	e2e.WantExit(t, h.Run(t, "try", "--redact", "-c", "SELECT 1", "--index", "CREATE INDEX ON orders (id) 'secret'"), e2e.ExitUsage, "near '?'")
}

func TestRedactMasksATrial(t *testing.T) {
	t.Parallel()
	args := []string{
		"try", "--redact", "--dataset", e2e.WriteFile(t, "shop.sql", e2e.ShopSQL), "-c", "SELECT * FROM orders WHERE tags = '{secret}'",
		"--index", "CREATE INDEX ON orders (id) WHERE tags = '{secret}'",
	}
	s := e2e.Shared(t).Start(t, args...)
	s.Wait()
	for _, out := range []string{s.Raw(), e2e.Shared(t).Output(t, append(args, "--format", "json")...)} {
		e2e.WantText(t, out, "WHERE tags = '?'", "is used by 1 scan")
		e2e.WantNoText(t, out, "secret")
	}
}

func TestRedactMasksTopOnATerminal(t *testing.T) {
	t.Parallel()
	// A statement whose entry goes while it runs is recorded with its constants.
	config := pgtest.Empty(t, "CREATE EXTENSION pg_stat_statements",
		"SELECT 'secret', pg_sleep(0.2), pg_stat_statements_reset(0, oid, 0) FROM pg_database WHERE datname = current_database()")
	h := e2e.OnDatabase(config)
	e2e.WantText(t, h.Output(t, "top"), "secret")
	s := h.Start(t, "top", "--redact")
	e2e.WantNoText(t, s.WaitFor("pg_sleep"), "secret")
	s.Quit()
}
