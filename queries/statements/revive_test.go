package statements_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/statements"
)

const ordersSQL = `CREATE TYPE mood AS ENUM ('calm');
CREATE TABLE orders (id int PRIMARY KEY, customer int, status text, total numeric, at timestamptz, note text, key uuid, mood mood, data jsonb)`

// planner returns a function that revives a statement, has it planned, and returns its new text.
func planner(t *testing.T) func(sql string, nested bool) (string, error) {
	conn := db.New(pgtest.Empty(t, ordersSQL))
	t.Cleanup(conn.Close)
	return func(sql string, nested bool) (revived string, err error) {
		err = conn.Do(t.Context(), db.Policy{}, func(tx *db.Tx) error {
			q, err := statements.Revive(t.Context(), tx, "statement", sql, nested)
			if err == nil {
				revived = q.Source
				_, err = tx.Explain(t.Context(), db.Call{Query: q}, db.Detail{NoAnalyze: true, Generic: true})
			}
			return err
		})
		return revived, err
	}
}

func TestEveryNormalisedFormGetsAPlan(t *testing.T) {
	t.Parallel()
	plan := planner(t)
	text, err := os.ReadFile("testdata/normalised.sql")
	if err != nil {
		t.Fatal(err)
	}
	pieces, err := sqltext.Split(string(text))
	if err != nil || len(pieces) != 13 {
		t.Fatalf("%d statements: %v", len(pieces), err)
	}
	for _, piece := range pieces {
		if _, err := plan(piece.Text, false); err != nil {
			t.Errorf("%s: %v", piece.Text, err)
		}
	}
	if notices := queries.SquashNotices(pieces[12].Text); len(notices) != 1 || !strings.Contains(notices[0], "shortened a list of values to $1") {
		t.Errorf("the squashed list has the notices %q", notices)
	}
}

func TestOnlyWhatIsLostIsMended(t *testing.T) {
	t.Parallel()
	plan := planner(t)
	for sql, want := range map[string]string{
		"select * from orders where key = $1 limit $2":                                                   "key = $1 limit $2",
		"select sum(case when status = $1 then $2 else $3 end) from orders":                              "status = $1 then $2::integer else $3::integer",
		"select id from orders where key = any(array[$1, $2])":                                           "array[$1::uuid, $2::uuid]",
		"select id from orders where id = $3 + $4":                                                       "id = $1::integer + $2::integer",
		"select id from orders where at > now() - $1 * interval $2 day to second":                        "CAST($2 AS interval day to second)",
		"select id from orders where at > timestamp(3) with time zone $1 at time zone $2":                "CAST($1 AS timestamp(3) with time zone) at time zone $2",
		"select id from orders where mood = public.mood $1 and total > double precision $2":              "CAST($1 AS public.mood) and total > CAST($2 AS double precision)",
		"select distinct on (id) $1, id from orders":                                                     "(id) $1, id",
		"select date_trunc($1, at), count(*) from orders group by date_trunc('day', at)":                 "select date_trunc('day', at)",
		"select date_trunc($1, at) from orders group by date_trunc($2, at) order by date_trunc($3, at)":  "select date_trunc($1, at) from orders group by date_trunc($1, at) order by date_trunc($1, at)",
		"select distinct on (id % $1) id from orders order by id % $2 desc":                              "order by id % $1",
		"select id from orders join (values ($1), ($2)) as v (n) on n = id where status = $3":            "(values ($1::integer), ($2::integer))",
		"select id from orders where ($1 is null or status = $2) and data -> $3 = $4":                    "$1::text is null",
		"select jsonb_build_object($1, id, $2, $3), count($4) from orders group by id":                   "$1::text, id, $2::text, $3::text), count($4::text)",
		"select * from generate_series(now(), now() + $1, $2)":                                           "generate_series",
		"with recursive r(n) as (select $1 union all select n + $2 from r where n < $3) select * from r": "select $1::integer union",
		"with recursive r as (select id, $1 as depth from orders where id = $2 union all select o.id, depth + $3 from orders o join r on o.customer = r.id where depth < $4) select * from r": "$1::integer as depth",
		"select id from orders join (select $1 as wanted) as w on id = wanted":         "$1::integer as wanted",
		"PREPARE one(int, numeric(4, 2)) AS select id from orders where id = $1":       "select id",
		"DECLARE c NO SCROLL CURSOR WITH HOLD FOR select id from orders where id = $1": "select id",
		"update orders set total = total * $1, note = concat(note, $2) where id = $3":  "total * $1, note = concat(note, $2::text)",
	} {
		got, err := plan(sql, false)
		if err != nil || !strings.Contains(got, want) {
			t.Errorf("%s\ngives %s (%v)\nwhich lacks %s", sql, got, err, want)
		}
	}
	got, err := plan("select total from orders where id = wanted and customer > $7", true)
	if err != nil || !strings.HasSuffix(got, "id = $2 and customer > $1") {
		t.Errorf("a function's variable: %s (%v)", got, err)
	}
	if _, err := plan("select wanted from orders where id = $1", false); err == nil || !strings.Contains(err.Error(), `"wanted" does not exist`) {
		t.Errorf("a column that is gone: %v", err)
	}
}

func TestATypeThatCannotBeWorkedOutIsAskedFor(t *testing.T) {
	t.Parallel()
	plan := planner(t)
	_, err := plan("select concat($1, id) from orders where mood = any(enum_range($2))", false)
	untyped, asks := errors.AsType[*statements.UntypedError](err)
	if !asks || untyped.Param != "$2" {
		t.Fatalf("want a question on $2, got %v", err)
	}
	for _, answer := range []string{"mood", "'calm'::mood"} {
		if _, err := plan(untyped.With(answer), false); err != nil {
			t.Errorf("%s: %v", answer, err)
		}
	}
}
