package db_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
)

const hidingSQL = `
CREATE SEQUENCE counter;
CREATE TABLE plain (id serial PRIMARY KEY, system text);
CREATE FUNCTION noisy(int, int) RETURNS int LANGUAGE sql AS 'SELECT $1';
CREATE OPERATOR ### (function = noisy, leftarg = int, rightarg = int);
CREATE AGGREGATE total(int) (sfunc = noisy, stype = int);
CREATE DOMAIN checked AS int CHECK (noisy(VALUE, 1) > 0);
CREATE TYPE mood AS ENUM ('calm');
CREATE FUNCTION mood_of(int) RETURNS mood LANGUAGE sql AS $$ SELECT 'calm'::mood $$;
CREATE CAST (int AS mood) WITH FUNCTION mood_of;
CREATE VIEW inner_view AS SELECT pg_try_advisory_lock(1);
CREATE VIEW outer_view AS SELECT 1 FROM inner_view;
CREATE VIEW operating AS SELECT 1 ### 2;
CREATE VIEW dice AS SELECT random();
CREATE MATERIALIZED VIEW stored AS SELECT nextval('counter');
CREATE TABLE policed (id int);
ALTER TABLE policed ENABLE ROW LEVEL SECURITY;
CREATE POLICY p ON policed USING (noisy(id, 1) > 0);
CREATE TABLE ruled (id int);
CREATE RULE r AS ON INSERT TO ruled DO ALSO SELECT setval('counter', 5);
CREATE FUNCTION mislabelled() RETURNS bool IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN PG_TRY_ADVISORY_LOCK (1); END';
CREATE FUNCTION honest(n int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT abs(n)';
CREATE FUNCTION defaulted(n bigint = nextval('counter')) RETURNS bigint STABLE LANGUAGE sql AS 'SELECT n';
CREATE SCHEMA other;
CREATE FUNCTION other.random() RETURNS int LANGUAGE sql AS 'SELECT 1';
CREATE TABLE child (id int REFERENCES plain ON DELETE CASCADE);
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN OLD; END';
CREATE TRIGGER touch BEFORE DELETE ON child FOR EACH ROW EXECUTE FUNCTION touch();
CREATE FOREIGN DATA WRAPPER nothing;
CREATE SERVER nowhere FOREIGN DATA WRAPPER nothing;
CREATE TABLE spread (id int) PARTITION BY LIST (id);
CREATE TABLE near PARTITION OF spread FOR VALUES IN (1);
CREATE FOREIGN TABLE far PARTITION OF spread FOR VALUES IN (2) SERVER nowhere`

func own(t *testing.T, sql string) queries.Query {
	t.Helper()
	all, err := queries.Parse("SQL", sql, nil)
	if err != nil {
		t.Fatal(err)
	}
	return all[0]
}

// explain returns the plan followed by the cautions.
func explain(t *testing.T, conn *db.Conn, policy db.Policy, detail db.Detail, sql string, values map[string]string) (output string, err error) {
	t.Helper()
	err = conn.Do(t.Context(), policy, func(tx *db.Tx) error {
		plan, err := tx.Explain(t.Context(), db.Call{Query: own(t, sql), Values: values}, detail)
		output = string(plan) + strings.Join(tx.Cautions(), "\n")
		return err
	})
	return output, err
}

type verdict struct {
	policy  db.Policy
	detail  db.Detail
	refused bool
	says    map[string]string // by SQL
}

func (v verdict) check(t *testing.T, conn *db.Conn) {
	t.Helper()
	for sql, says := range v.says {
		output, err := explain(t, conn, v.policy, v.detail, sql, nil)
		if refusal, ok := errors.AsType[*db.RefusedError](err); ok {
			output, err = refusal.Reason, nil
		}
		if err != nil || strings.HasPrefix(output, "[") == v.refused || !strings.Contains(output, says) {
			t.Errorf("%s: want refused=%t and %q, got %v\n%s", sql, v.refused, says, err, output)
		}
	}
}

func TestGuardFollowsTheCatalog(t *testing.T) {
	conn := connect(t, pgtest.Empty(t, hidingSQL))
	writes, planning := db.Policy{AllowWrites: true}, db.Detail{NoAnalyze: true}
	for _, v := range []verdict{
		{refused: true, says: map[string]string{
			"SELECT (1::bigint).pg_advisory_lock":                       "pg_advisory_lock is volatile",
			"SELECT g.pg_advisory_lock FROM generate_series(1, 2) AS g": "pg_advisory_lock is volatile",
			"SELECT table_to_xml('outer_view', true, true, '')":         "cannot check",

			"SELECT 1 ### 2":        "noisy (through the operator ###)",
			"SELECT total(1)":       "noisy (through total)",
			"SELECT 1::checked":     "noisy (through the type checked)",
			"SELECT 1::mood":        "mood_of",
			"TABLE outer_view":      "pg_try_advisory_lock (through outer_view)",
			"TABLE operating":       "noisy",
			"TABLE policed":         "noisy",
			"SELECT defaulted()":    "nextval",
			"SELECT other.random()": "random is volatile",
		}},
		{says: map[string]string{
			"SELECT random(), pg_sleep(0), honest(1), p.system FROM plain AS p, dice, stored, ruled": "Actual Rows",
			"SELECT * FROM pg_stat_activity, pg_locks, information_schema.columns LIMIT 1":           "Actual Rows",
			"SELECT * FROM spread WHERE id = 1":                                                      "run on their remote server: far",
		}},
		{detail: planning, refused: true, says: map[string]string{"SELECT mislabelled()": "even when it only plans", "SELECT 1 INTO t": "creates a table"}},
		{detail: planning, says: map[string]string{"SELECT nextval('counter') FROM outer_view": "nextval", "DELETE FROM plain": "Delete"}},
		{policy: writes, refused: true, says: map[string]string{
			"INSERT INTO plain VALUES (nextval('counter'))": "nextval is volatile",
			"INSERT INTO ruled VALUES (1)":                  "setval (through ruled)",
			"INSERT INTO spread VALUES (1)":                 "far (through spread) is a foreign table",
			"SELECT 1 INTO t":                               "creates a table",
			"DROP TABLE ruled":                              "not a query",
		}},
		{policy: writes, says: map[string]string{"INSERT INTO plain DEFAULT VALUES": "dead rows", "DELETE FROM plain": "what they do: touch"}},
		{policy: db.Policy{AllowVolatile: true}, says: map[string]string{"TABLE inner_view": "did: pg_try_advisory_lock"}},
	} {
		v.check(t, conn)
	}
	const leftSQL = "SELECT concat(last_value, (SELECT count(*) FROM plain), (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid())) FROM counter"
	if left, err := ask(t.Context(), conn, db.Policy{}, leftSQL); left != "100" {
		t.Errorf("sequence, rows and locks: %q, %v", left, err)
	}
}

func TestNewerSyntaxNeedsAFlag(t *testing.T) {
	conn := connect(t, pgtest.Empty(t, "CREATE TABLE plain (id int)"))
	const newer = "SELECT now() AT LOCAL"
	unparsed := db.Policy{AllowUnparsed: true}
	if _, err := ask(t.Context(), conn, db.Policy{}, "SELECT ''"); err != nil || conn.Version() < "17" {
		if _, err := explain(t, conn, unparsed, db.Detail{}, newer, nil); err == nil || !strings.Contains(err.Error(), "syntax error") {
			t.Errorf("on a server that lacks the syntax too: %v", err)
		}
		return
	}
	for _, v := range []verdict{
		{refused: true, says: map[string]string{newer: "--allow-unparsed"}},
		{detail: db.Detail{NoAnalyze: true}, says: map[string]string{newer: "not fully checked"}},
		{policy: unparsed, says: map[string]string{newer + " FROM public.plain AS p WHERE p.id = 1": "not fully checked"}},
		{policy: unparsed, refused: true, says: map[string]string{
			newer + `, pg_catalog."pg_advisory_lock" /**/ (1)`: "volatile",
			newer + " INTO t":                        "creates a table",
			newer + " FROM plain FOR SHARE":          "lock rows",
			"WITH d AS (DELETE FROM plain) " + newer: "DELETE changes data",
		}},
	} {
		v.check(t, conn)
	}
}

func TestErrorsPointAtTheirPlace(t *testing.T) {
	conn := connect(t, pgtest.Empty(t))
	for _, sql := range []string{"SELECT 'é', $1::int, wrong", "SELECT 'é' FORM wrong", "wrong 1"} {
		for _, detail := range []db.Detail{{}, {Generic: true}, {Generic: true, NoAnalyze: true}} {
			_, err := explain(t, conn, db.Policy{}, detail, sql, nil)
			if offset, ok := db.Position(err); !ok || offset != strings.Index(sql, "wrong") {
				t.Errorf("%s, %+v: offset %d, %t: %v", sql, detail, offset, ok, err)
			}
		}
	}
}

func TestGenericPlansAndParameterTypes(t *testing.T) {
	conn := connect(t, pgtest.Empty(t, `CREATE TABLE days (day int, note text) PARTITION BY LIST (day);
		CREATE TABLE day1 PARTITION OF days FOR VALUES IN (1); CREATE TABLE day2 PARTITION OF days FOR VALUES IN (2);
		INSERT INTO days VALUES (1, 'it''s \')`))
	const sql = "SELECT * FROM days WHERE day = $1 AND note = $2"
	plan, err := explain(t, conn, db.Policy{}, db.Detail{Generic: true}, sql, map[string]string{"1": "1", "2": `it's \`})
	if !strings.Contains(plan, "= $2") || !strings.Contains(plan, `"Actual Rows": 1`) || !strings.Contains(plan, `"Subplans Removed": 1`) {
		t.Errorf("with values: %v\n%s", err, plan)
	}
	plan, err = explain(t, conn, db.Policy{}, db.Detail{Generic: true, NoAnalyze: true}, sql, nil)
	if !strings.Contains(plan, "days_1.note = $2") || !strings.Contains(plan, "days_2.note = $2") {
		t.Errorf("without values: %v\n%s", err, plan)
	}
	if count, err := ask(t.Context(), conn, db.Policy{}, "SELECT count(*)::text FROM pg_prepared_statements"); count != "0" {
		t.Errorf("%s prepared statements are left, %v", count, err)
	}
	var types []string
	err = conn.Do(t.Context(), db.Policy{}, func(tx *db.Tx) (err error) {
		types, err = tx.ParamTypes(t.Context(), own(t, "DELETE FROM days WHERE note = ANY (@notes) AND day = @day"))
		return err
	})
	if !slices.Equal(types, []string{"text[]", "integer"}) {
		t.Errorf("types %q, %v", types, err)
	}
}
