package study

import (
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

func TestIndexesAsAReader(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, e2e.ShopSQL, "CREATE INDEX orders_id ON orders (id)", "CREATE INDEX orders_shop ON orders (shop)", "ANALYZE")
	reader := config.Copy()
	reader.User = "reader_" + config.Database
	pgtest.Exec(t, config, "CREATE ROLE "+reader.User+" LOGIN", "GRANT SELECT ON orders TO "+reader.User)
	t.Cleanup(func() { pgtest.Exec(t, config, "DROP OWNED BY "+reader.User, "DROP ROLE "+reader.User) })
	h := e2e.OnDatabase(reader)
	file := e2e.WriteFile(t, "q.sql", "SELECT * FROM orders WHERE id = 1; SELECT * FROM orders WHERE id = $1 + 1;\n"+
		"SELECT count(*) FROM orders a, orders b, orders c, orders d, orders e WHERE e.id = 1;\n"+
		"SELECT sqlc.embed(orders) FROM orders WHERE id = $1;\n-- params: 1 = 2\nSELECT * FROM orders WHERE id = $1 + 1")
	page := h.Output(t, "indexes", file, "--timeout", "500ms", "--format", "markdown")
	e2e.WantText(t, page, "| orders_id (id) | q.sql:1, q.sql:2 (generic), q.sql:3 (estimated), q.sql:4, q.sql:5 | high |", "| orders_shop (shop) | none |", "timed out")
	e2e.WantText(t, h.Output(t, "indexes"), "No query was run")

	denied := h.Run(t, "indexes", e2e.WriteFile(t, "write.sql", "UPDATE orders SET shop = 1"))
	e2e.WantText(t, denied.Stderr, "write.sql could not be planned", "under Queries")
	e2e.WantText(t, denied.Stdout, "Queries", "permission denied")

	catalog := e2e.WriteFile(t, "indexes.md", "\ufeff"+page)
	e2e.WantText(t, h.Output(t, "indexes", "--check", catalog), "They agree")
	pgtest.Exec(t, config, "ALTER INDEX orders_shop RENAME TO by_shop")
	got := h.Run(t, "indexes", "--check", catalog)
	e2e.WantText(t, got.Stdout, "no entry", "by_shop", "no such index", "orders_shop")
	if got.Code != e2e.ExitCheck {
		t.Errorf("exit code %d, want %d", got.Code, e2e.ExitCheck)
	}
}

func TestEnterOnAnIndexOpensItsScanInAPlan(t *testing.T) {
	t.Parallel()
	screen := e2e.Shared(t).Start(t, "indexes", "expired-rows")
	screen.WaitFor("Index catalog", "gem_expiry_idx", "redundant")
	screen.Press("enter")
	screen.WaitFor("─ Index Only Scan") // the heading of the selected node's details
	screen.Quit()
}
