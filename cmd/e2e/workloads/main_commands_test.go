package workloads

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

const (
	salesSchema = `
CREATE TABLE shop (id int PRIMARY KEY, name text NOT NULL UNIQUE);
CREATE TABLE sale (id int PRIMARY KEY, shop int NOT NULL REFERENCES shop, receipt text NOT NULL, note text NOT NULL) WITH (autovacuum_enabled = off);
CREATE FUNCTION name_of(wanted int) RETURNS text LANGUAGE plpgsql STABLE AS 'BEGIN RETURN (SELECT name FROM shop WHERE id = wanted); END';
CREATE FUNCTION sales_of(wanted int) RETURNS bigint LANGUAGE plpgsql STABLE AS 'BEGIN RETURN (SELECT count(*) FROM sale WHERE shop = wanted); END';`
	salesRows = `
INSERT INTO shop SELECT n, 'shop ' || n FROM generate_series(1, 1000) AS n;
INSERT INTO sale SELECT n, 1 + n % 1000, md5(n::text), repeat('x', 200) FROM generate_series(1, 12000) AS n;`
	salesQueries = `-- name: OfShop :many
SELECT sale.* FROM shop JOIN sale ON sale.shop = shop.id WHERE shop.name = @name;
-- name: ByReceipt :one
SELECT * FROM sale WHERE receipt = @receipt;`
	salesOfAShop = "SELECT * FROM sale WHERE shop = 7"
)

// TestTheMainCommands is all that CI runs on the oldest supported PostgreSQL, so it has a little of everything that asks the server.
func TestTheMainCommands(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, "CREATE EXTENSION pg_stat_statements", salesSchema, salesRows, "VACUUM ANALYZE shop, sale", salesOfAShop)
	h := e2e.OnDatabase(config)
	h.Home = uitest.NewHome(t)
	project := folderOf(t, map[string]string{"schema.sql": salesSchema, "q.sql": salesQueries})
	schema, queries := filepath.Join(project, "schema.sql"), filepath.Join(project, "q.sql")

	t.Run("run", func(t *testing.T) {
		pgtest.Exec(t, config, "CREATE INDEX sale_by_shop ON sale (shop)")
		e2e.WantNoText(t, h.Output(t, "run", "-c", salesOfAShop), "CREATE INDEX", "untested")
		pgtest.Exec(t, config, "DROP INDEX sale_by_shop")
		e2e.WantText(t, h.Output(t, "run", "-c", salesOfAShop), "sale_by_shop", "ON public.sale (shop)")
	})
	t.Run("run --format sql", func(t *testing.T) {
		e2e.WantText(t, h.Output(t, "run", "-c", salesOfAShop, "--format", "sql"), "\nCREATE INDEX CONCURRENTLY sale_shop_", "-- DROP INDEX CONCURRENTLY")
		e2e.WantExit(t, h.Run(t, "run", "-c", "SELECT 1", "--format", "sql"), 1, "no fix was found")
	})
	t.Run("a rewrite", func(t *testing.T) {
		const sql = "SELECT note, now() AT TIME ZONE 'UTC' FROM sale WHERE id + 1 = 8"
		e2e.WantText(t, e2e.TryOf(t, h, "-c", sql).Query, "WHERE id = ")
	})
	t.Run("try --twin", func(t *testing.T) {
		got := e2e.TryOf(t, h, "-c", salesOfAShop, "--twin")
		e2e.WantText(t, got.SQL, "ON public.sale (shop)")
		if !got.Measured || got.After == nil || got.After.Buffers()*5 > got.Before.Buffers() {
			t.Errorf("no fix was measured: %q", got.Verdict)
		}
	})
	t.Run("inside a function", func(t *testing.T) {
		const calls = "SELECT sales_of(id) FROM shop WHERE id <= 5"
		seed := e2e.WriteFile(t, "seed.sql", salesSchema+salesRows)
		e2e.WantText(t, e2e.Shared(t).Output(t, "run", "-c", calls, "--dataset", seed), "ON public.sale (shop)")
		const manyCalls = "SELECT count(name_of(n)) FROM generate_series(1, 1500) AS n"
		e2e.WantText(t, e2e.Shared(t).Output(t, "run", "-c", manyCalls, "--dataset", seed, "--format", "json"), `"calls": 1500`)
		got := e2e.TryOf(t, h, "-c", calls, "--twin")
		if e2e.Observe(t, config)("SELECT (current_setting('server_version_num')::int >= 150000)::text") == "true" {
			e2e.WantText(t, got.SQL, "ON public.sale (shop)")
		} else {
			e2e.WantText(t, strings.Join(got.Notices, " "), "PostgreSQL 15 or later")
		}
	})
	t.Run("check", func(t *testing.T) {
		e2e.WantText(t, h.Output(t, "check", queries, "--format", "json"), "ON public.sale (shop)", "ON public.sale (receipt)")
	})
	t.Run("check --fill", func(t *testing.T) {
		printed := e2e.Shared(t).Output(t, "check", queries, "--dataset", schema, "--fill", "--rows", "1K", "--table-rows", "sale=40K")
		e2e.WantText(t, printed, "Measured 2 of 2", "with generated rows", "ON public.sale (receipt)")
	})
	t.Run("top", func(t *testing.T) {
		printed := h.Output(t, "top", "--format", "json")
		e2e.WantText(t, printed, "SELECT * FROM sale WHERE shop = $1")
		e2e.WantNoText(t, printed, "pg_is_in_recovery")
		h.Output(t, "top", "--live")
	})
	t.Run("indexes", func(t *testing.T) {
		e2e.WantText(t, h.Output(t, "indexes"), "shop_name_key", "sale_shop_fkey")
		e2e.WantText(t, h.Output(t, "indexes", "--propose", queries), "ON public.sale (shop)", "ON public.sale (receipt)")
	})
}
