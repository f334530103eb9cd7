package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui/uitest"
)

// onDatabase runs hotleaf against a test database as if it were the user's own.
func onDatabase(config *pgx.ConnConfig, env ...string) uitest.Hotleaf {
	dsn := fmt.Sprintf("host=%s port=%d user=%s dbname=%s", sqltext.Quote(config.Host), config.Port, config.User, config.Database)
	return uitest.Hotleaf{Env: append(env, dsnVariable+"="+dsn)}
}

func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

const shopSQL = `CREATE TABLE orders AS SELECT g AS id, g % 10 AS shop, '{a}'::text[] AS tags FROM generate_series(1, 1000) g`

func TestOwnSQLFromEverySource(t *testing.T) {
	t.Parallel()
	h := onDatabase(pgtest.Empty(t, shopSQL))
	file := writeFile(t, "shop.sql", "\ufeff\\timing on\r\n-- name: ByShop :many\r\nSELECT * FROM orders WHERE shop=@shop AND tags<@tags LIMIT sqlc.arg('most');\r\n\r\n"+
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
		{[]string{file + ":1"}, exitFailed, "shop (integer), most (bigint)"},
		{[]string{file}, exitUsage, "ByShop, Broken"},
		{[]string{file + ":1", "--param", "shpo=1"}, exitUsage, "It has shop, most"},
		{[]string{file + ":Broken", "--param", "é=1"}, exitFailed, "shop.sql:7:8: column \"nope\" does not exist"},
		{[]string{"-c", "SELECT 'open"}, exitFailed, "SQL:1:8: unterminated"},
		{[]string{"V3b"}, exitFailed, "no gateway_envelopes_meta"},
		{[]string{"V3b", "--indexes", "final"}, exitUsage, "do not go with --dsn"},
	} {
		if got := h.Run(t, append([]string{"run"}, c.args...)...); got.Code != c.code || !strings.Contains(got.Stdout+got.Stderr, c.want) {
			t.Errorf("%q: code %d, want %d with %q in:\n%s%s", c.args, got.Code, c.code, c.want, got.Stdout, got.Stderr)
		}
	}
}

func TestAFileWithTheVariantsParametersIsAVariant(t *testing.T) {
	t.Parallel()
	q, err := study.Variant("V3b")
	if err != nil {
		t.Fatal(err)
	}
	file := writeFile(t, "my.sql", strings.Replace(q.Source, "> ce.seq_id", "> ce.seq_id + 100000", 1))
	if rows := jsonOf[verification](t, "verify --topics rank:100-120 V3b "+file).Rows; rows[0].Lost > 0 || rows[1].Lost == 0 {
		t.Errorf("%+v", rows)
	}
	if rows := jsonOf[comparison](t, "compare --runs 1 --warmups 0 --topics 9 V3b "+file+"@final").Rows; rows[1].Query != "my.sql" || rows[1].Status != "ok" {
		t.Errorf("%+v", rows)
	}
}

// laterXmtpd has the newer name of the blob table, a gap in its bands, and nothing in gateway_envelopes_latest.
const laterXmtpd = `
CREATE TABLE gateway_envelopes_meta (gateway_time timestamp, originator_node_id int, originator_sequence_id bigint, topic bytea,
  PRIMARY KEY (originator_node_id, originator_sequence_id)) PARTITION BY RANGE (originator_sequence_id);
CREATE TABLE gateway_envelopes_meta_s5 PARTITION OF gateway_envelopes_meta FOR VALUES FROM (5000000) TO (6000000);
CREATE TABLE gateway_envelopes_meta_s9 PARTITION OF gateway_envelopes_meta FOR VALUES FROM (9000000) TO (10000000);
INSERT INTO gateway_envelopes_meta
SELECT timestamp '2026-03-01' + (band + g) * interval '1 s', node, band + g, int4send(g % 30)
FROM unnest('{7,400}'::int[]) node, unnest('{5000000,9000000}'::int[]) band, generate_series(1, 600) g;
CREATE TABLE gateway_envelopes_blob AS SELECT originator_node_id, originator_sequence_id, topic AS originator_envelope FROM gateway_envelopes_meta;
CREATE TABLE gateway_envelopes_latest (originator_node_id int, originator_sequence_id bigint);
ANALYZE`

func TestVariantsRunOnALaterXmtpdDatabase(t *testing.T) {
	t.Parallel()
	h := onDatabase(pgtest.Empty(t, laterXmtpd))
	for _, row := range decode[verification](t, h.Output(t, "verify", "--limit", "700", "--format", "json")).Rows {
		if row.Status != "ok" || row.Returned != 700 || row.Lost > 0 {
			t.Errorf("%+v", row)
		}
	}
	wantText(t, h.Output(t, "run", "V3b", "--format", "json"), "30 topics", "gateway_envelopes_blob")
	wantText(t, h.Run(t, "run", "V3b", "--topics", "rank:31").Stderr, "A sample of the table has 30 topics")
}

func TestTheExplorerWaitsToBeAskedAndKeepsTheUsersSQL(t *testing.T) {
	t.Parallel()
	editor := writeFile(t, "editor", "#!/bin/sh\necho 'SELECT * FROM orders LIMIT 5' > \"$1\"\n")
	s := onDatabase(pgtest.Empty(t, shopSQL), "VISUAL=", "EDITOR="+editor).Start(t)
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

func TestTopListsAndExplainsStatements(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, shopSQL)
	h := onDatabase(config)
	wantText(t, h.Run(t, "top").Stderr, "CREATE EXTENSION pg_stat_statements")
	pgtest.Exec(t, config, "CREATE EXTENSION pg_stat_statements",
		"SELECT pg_sleep(0.3) FROM orders WHERE id = 5 AND now() > now() - interval '1 day'")
	wantText(t, h.Output(t, "top", "--count", "1"), "FROM orders WHERE id = $2")
	if listed := h.Output(t, "top"); strings.Contains(listed, "pg_catalog") {
		t.Errorf("hotleaf lists its own look-ups:\n%s", listed)
	}
	s := h.Start(t, "top")
	s.WaitFor("Statements by total time", "pg_sleep")
	s.Press("enter")
	s.WaitFor("It is not run")
	s.Press("enter")
	s.WaitFor("estimates only", "Seq Scan orders")
	s.Quit()
}
