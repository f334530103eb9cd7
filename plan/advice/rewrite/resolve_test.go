package rewrite_test

import (
	"strings"
	"testing"

	"example.com/hotleaf/plan/advice/rewrite"
)

// added has what users and extensions put beside PostgreSQL's own operators, casts and functions.
const added = `
CREATE EXTENSION intarray;
CREATE EXTENSION hstore;
CREATE SCHEMA aside;
CREATE EXTENSION citext SCHEMA aside;
CREATE TYPE size AS ENUM ('s', 'm');
CREATE FUNCTION shout(size) RETURNS text IMMUTABLE LANGUAGE sql AS $$SELECT upper(format('%s', $1))$$;
CREATE CAST (size AS text) WITH FUNCTION shout(size);
CREATE FUNCTION toss(int, int) RETURNS bool LANGUAGE sql AS 'SELECT random() < 0.5';
CREATE OPERATOR <=> (LEFTARG = int, RIGHTARG = int, FUNCTION = toss);
CREATE FUNCTION near(date, int) RETURNS bool IMMUTABLE LANGUAGE sql AS 'SELECT true';
CREATE OPERATOR = (LEFTARG = date, RIGHTARG = int, FUNCTION = near);
CREATE DOMAIN count AS int;
CREATE DOMAIN stock AS count;

CREATE TABLE shelf (id int PRIMARY KEY);
CREATE TABLE room (id int PRIMARY KEY);
CREATE TABLE item (
    id int PRIMARY KEY, shelf int NOT NULL REFERENCES shelf, room int NOT NULL REFERENCES room,
    nums int[], tags text[], owner aside.citext NOT NULL, size size, at timestamp, n stock
);
DO $$ BEGIN
    EXECUTE (SELECT format('ALTER TABLE shelf DISABLE TRIGGER %I', min(tgname)) FROM pg_trigger WHERE tgrelid = 'shelf'::regclass);
END $$;
CREATE FUNCTION whim(item) RETURNS int LANGUAGE sql AS 'SELECT 1';
`

func TestAddedObjectsAreNotTakenForPostgreSQLs(t *testing.T) {
	t.Parallel()
	p := newTestServer(t, added, `SELECT i.whim, 1 <=> 1 FROM item i, shelf, room`)
	for _, c := range []struct {
		kind      rewrite.Kind
		sql       string
		rewritten bool
	}{
		{rewrite.MakeSargable, `SELECT 1 FROM item WHERE 7 = ANY (nums)`, false},
		{rewrite.MakeSargable, `SELECT 1 FROM item WHERE 7 = ANY (nums) AND nums @> '{1}'`, false},
		{rewrite.MakeSargable, `SELECT 1 FROM item WHERE 'a' = ANY (tags)`, true},
		{rewrite.MakeSargable, `SELECT 1 FROM item WHERE id + 1 = 3 AND nums @> '{1}'`, true},
		{rewrite.MakeSargable, `SELECT 1 FROM item WHERE n - 1 = 3`, true},
		{rewrite.MakeSargable, `SELECT 1 FROM item WHERE size::text = 's'`, false},
		{rewrite.MakeSargable, `SELECT 1 FROM item WHERE id::text = '7'`, true},
		{rewrite.MakeSargable, `SELECT 1 FROM item WHERE id + 1 = 3 AND id <=> 2`, false},
		{rewrite.MakeSargable, `SELECT i.whim FROM item i WHERE id + 1 = 3`, false},
		{rewrite.MakeSargable, `SELECT 1 FROM item WHERE at::date = $1`, false},
		{rewrite.MakeSargable, `SELECT 1 FROM item WHERE at::date = date '2024-02-01'`, true},
		{rewrite.TopRowsOfEachGroup, `SELECT DISTINCT ON (owner) id FROM item ORDER BY owner, id`, false},
		{rewrite.TopRowsOfEachGroup, `SELECT DISTINCT ON (size) id FROM item ORDER BY size, id`, true},
		{rewrite.PageOfKeys, `SELECT 1 FROM item i JOIN shelf s ON s.id = i.shelf ORDER BY i.id LIMIT 5 OFFSET 9`, false},
		{rewrite.PageOfKeys, `SELECT 1 FROM item i JOIN room r ON r.id = i.room ORDER BY i.id LIMIT 5 OFFSET 9`, true},
	} {
		if got := p.rewrites(c.kind, c.sql); (got != nil) != c.rewritten {
			t.Errorf("%s\nis rewritten as %q", c.sql, got)
		}
	}
}

// ORDER BY prefers an output's name to a column's, so the rewrites have to give each target the name that the server does.
func (p *testServer) testOutputNames(t *testing.T) {
	targets := []string{
		`score`, `p.score`, `score + 1`, `-score`, `score::text`, `1::int`, `(score + 1)::numeric(9)::text`, `lower(label)`, `label COLLATE "C"`, `marks[1]`,
		`(p).squad`, `CASE WHEN active THEN score END`, `CASE WHEN active THEN 1 ELSE score END`, `CASE WHEN active THEN 1 ELSE 2::int END`,
		`CASE WHEN active THEN 1 END::text`, `(SELECT tier FROM team LIMIT 1)`, `(SELECT 1)::text`, `(SELECT 1 AS one UNION SELECT 1)`, `(VALUES (1))`,
		`EXISTS (SELECT)`, `ARRAY(SELECT 1)`, `ARRAY[1]`, `ROW(1)`, `(1, 2)`, `coalesce(score, 1)`, `nullif(score, 1)`, `greatest(1, 2)`, `least(1, 2)`,
		`current_date`, `localtimestamp(1)`, `now() AT TIME ZONE 'UTC'`, `extract(year FROM now())`, `score IN (SELECT 1)`, `score IS NULL`,
		`date '2020-01-01'`, `'{}'::int[]`, `score AS "A b"`,
	}
	sql := "SELECT " + strings.Join(targets, ", ") + ` FROM "Back Office"."Player" p`
	described, err := p.conn.Prepare(t.Context(), "", sql)
	if err != nil {
		t.Fatal(err)
	}
	for i, target := range rewrite.New(sql, &p.schema).Top.Targets {
		if want := described.Fields[i].Name; target.Output != want {
			t.Errorf("%s is named %q, and the server names it %q", targets[i], target.Output, want)
		}
	}
}
