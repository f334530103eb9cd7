package advice_test

import (
	"regexp"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
)

func TestAStoppedScriptCanBeRunAgain(t *testing.T) {
	t.Parallel()
	s := shopAt(t, pgtest.Empty(t, `CREATE SCHEMA "Old's"; CREATE TABLE plain (v int); CREATE TABLE parted (v int) PARTITION BY RANGE (v);
		CREATE TABLE low PARTITION OF parted FOR VALUES FROM (0) TO (5); CREATE TABLE "Old's".high PARTITION OF parted FOR VALUES FROM (5) TO (10)`))
	const countSQL = `SELECT 'valid ' || count(*) FILTER (WHERE indisvalid) || ' of ' || count(*) FROM pg_index WHERE indrelid >= 16384`
	for _, c := range []struct{ table, written, then, indexes string }{
		{"plain", "plain", "", "valid 1 of 1"},
		{"parted", `"Old's".high`, "CREATE TABLE late PARTITION OF parted DEFAULT;", "valid 5 of 5"},
	} {
		script := advice.IndexFix("", catalog.Name{Schema: "public", Name: c.table}, c.table == "parted", "(v)").Script
		writer := session(t, s.config, "BEGIN; LOCK "+c.written+" IN ROW EXCLUSIVE MODE")
		if out, err := s.psql(t, strings.ReplaceAll(script, "'10min'", "'300ms'")); err == nil || !strings.Contains(out, "lock timeout") {
			t.Fatalf("it was not stopped: %v\n%s", err, out)
		}
		_ = writer.Close(t.Context())
		out, err := s.psql(t, strings.Join([]string{script, c.then, script, countSQL}, "\n"))
		if err != nil || !strings.Contains(out, c.indexes) || !strings.Contains(out, "\nDROP INDEX CONCURRENTLY") {
			t.Errorf("want %s: %v\n%s", c.indexes, err, out)
		}
	}
}

func TestNoScriptLocksOutReads(t *testing.T) {
	t.Parallel()
	// The server that tests share could have an older snapshot, which would keep the rows that are deleted.
	s := shopAt(t, pgtest.Primary(t).Config(t, "postgres"))
	shrink := want(t, s.analyze(t, mostlyDeadTable(t, s.config, "emptied")), "bloat").Fix
	pgtest.Exec(t, s.config, "CREATE TABLE sparse AS SELECT n, md5(n::text) AS key FROM generate_series(1, 200000) AS n; CREATE INDEX ON sparse (key)",
		"DELETE FROM sparse WHERE n % 200 > 0", flush, "VACUUM ANALYZE sparse")
	reindex := want(t, s.analyze(t, query{sql: "SELECT count(key) FROM sparse WHERE key > '1'", set: "enable_seqscan=off enable_bitmapscan=off"}), "bloat").Fix
	index := advice.IndexesFix(catalog.Index{Table: catalog.Name{Schema: "public", Name: "emptied"}, Keys: []catalog.Key{{Expression: "abs(n)"}, {Expression: "pad"}}})
	all := index.And(shrink).And(reindex)
	blocking := regexp.MustCompile(`(?m)^(VACUUM.*FULL|REINDEX INDEX public)`)
	for _, fix := range append(all.Slimmer(), all) {
		if len(blocking.FindAllString(fix.SQL(), -1)) != 2 || blocking.MatchString(fix.Script) || strings.Count(fix.Script, "CREATE INDEX") != 1 ||
			!strings.Contains(fix.Script, "pg_repack") || !strings.Contains(fix.Script, "REINDEX INDEX CONCURRENTLY") {
			t.Errorf("%s\nhas the script\n%s", fix.SQL(), fix.Script)
		}
	}

	empty := shopAt(t, pgtest.Empty(t, `CREATE TABLE emptied (n int, pad text); CREATE TABLE sparse (key text); CREATE INDEX ON sparse (key);
		CREATE INDEX sparse_key_idx_ccnew ON sparse (key); UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'sparse_key_idx_ccnew'::regclass`))
	out, err := empty.psql(t, all.Script+"\n"+all.Script)
	if err != nil || strings.Count(out, "\nDROP INDEX CONCURRENTLY sparse_key_idx_ccnew") != 1 || !strings.Contains(out, "No table was shrunk") {
		t.Errorf("%v\n%s", err, out)
	}
}
