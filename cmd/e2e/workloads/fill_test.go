package workloads

import (
	"path/filepath"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

const firmsSQL = `
CREATE TABLE firm (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), slug text NOT NULL UNIQUE);
CREATE TABLE invoice (id bigserial PRIMARY KEY, firm_id uuid NOT NULL REFERENCES firm, reference text NOT NULL, state text NOT NULL, issued timestamptz NOT NULL, token uuid);
ALTER TABLE schema_migrations ENABLE ROW LEVEL SECURITY; UPDATE schema_migrations SET dirty = false;`

const firmQueries = `-- name: Invoices :many
SELECT i.* FROM firm f JOIN invoice i ON i.firm_id = f.id WHERE f.slug = @slug;
-- name: ByReference :one
SELECT * FROM invoice WHERE reference = @reference;
-- name: CountByReference :one
SELECT count(*) FROM invoice WHERE reference = @reference AND state = 'overdue';
-- name: Oldest :many
SELECT * FROM invoice WHERE issued < @before ORDER BY issued LIMIT 5;
-- name: RemoveFirm :exec
DELETE FROM firm WHERE id = @id;`

func TestMigrationsWithoutRowsMakeAGate(t *testing.T) {
	t.Parallel()
	project := folderOf(t, map[string]string{"m/1.up.sql": firmsSQL, "more.sql": "CREATE INDEX by_firm ON invoice (firm_id)", "q.sql": firmQueries})
	in := func(name string) string { return filepath.Join(project, name) }
	h, check := e2e.Shared(t), []string{"check", in("q.sql"), "--dataset", in("m"), "--dataset", in("more.sql")}
	e2e.WantExit(t, h.Run(t, check...), e2e.ExitCheck, "Add --fill")

	check = append(check, "--fill", "--baseline", in("b.yaml"))
	first := h.Run(t, append(check, "--rows", "2K", "--table-rows", "invoice=12K", "--update")...)
	e2e.WantExit(t, first, 0, "m + more.sql with generated rows", "Measured 4 of 5", "hotleaf generated 16,000 rows in 3 tables",
		"If these tables grow", "q.sql:ByReference", "ON public.invoice (reference);")
	e2e.WantNoText(t, first.Stdout, "(issued", "foreign key")
	e2e.WantText(t, e2e.FileText(t, in("b.yaml")), "invoice: 12000", "- overdue")

	writeIn(t, project, "m/2.up.sql", "CREATE TABLE remark (invoice_id bigint REFERENCES invoice)")
	e2e.WantExit(t, h.Run(t, check...), 0, "5 as in the baseline")
	writeIn(t, project, "more.sql", "")
	e2e.WantExit(t, h.Run(t, check...), e2e.ExitCheck, "2 worse", "Buffers rose", "has lost its index", "ON public.invoice (firm_id);")
}

func TestAFixOnGeneratedRowsSaysSoAndMakesAMigration(t *testing.T) {
	t.Parallel()
	const table = "CREATE TABLE invoice (id int PRIMARY KEY, reference text NOT NULL, token uuid NOT NULL, memo text NOT NULL);"
	try := []string{"try", "-c", "SELECT * FROM invoice WHERE token = md5('none')::uuid", "--dataset", e2e.WriteFile(t, "schema.sql", table), "--fill", "--finding", "1"}
	h := e2e.Shared(t)
	e2e.WantText(t, h.Output(t, try...), "Buffers fell", "The rows were generated")

	migration := h.Output(t, append(try, "--format", "sql")...)
	e2e.WantText(t, migration, "-- This cannot run inside a transaction.", "\nCREATE INDEX CONCURRENTLY invoice_token_", "-- DROP INDEX CONCURRENTLY IF EXISTS public.invoice_token_")
	config := pgtest.Empty(t, table, migration)
	e2e.Observe(t, config).Await(t, 0, "SELECT count(*)::text FROM pg_indexes WHERE tablename = 'invoice'", "2")
}

func TestFillRefusesWhatItCannotDo(t *testing.T) {
	t.Parallel()
	h, schema := e2e.Shared(t), e2e.WriteFile(t, "schema.sql", "CREATE TABLE t (id int)")
	for message, flags := range map[string][]string{
		"already has rows":                    {"--fill"},
		"Add --fill":                          {"--dataset", schema, "--table-rows", "t=5"},
		"or add --fill":                       {"--dataset", schema, "--rows", "5K"},
		"are too many":                        {"--dataset", schema, "--fill", "--table-rows", "t=11M"},
		"is not a number of rows":             {"--dataset", schema, "--fill", "--rows", "many"},
		"never loads data into your database": {"--fill", "--dsn", "host=/nowhere"},
	} {
		e2e.WantExit(t, h.Run(t, append([]string{"run", "-c", "TABLE t"}, flags...)...), e2e.ExitUsage, message)
	}
}
