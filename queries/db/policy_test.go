package db_test

import (
	"crypto/rand"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries/db"
)

func TestAnAllowedFunctionAllowsNothingElse(t *testing.T) {
	conn := connect(t, pgtest.Empty(t, `
		CREATE TABLE items AS SELECT 1 AS id;
		CREATE SEQUENCE s;
		CREATE FUNCTION price() RETURNS int LANGUAGE sql AS 'SELECT 1';
		CREATE FUNCTION "Total"() RETURNS int LANGUAGE sql AS 'SELECT price()';
		CREATE FUNCTION wipe() RETURNS void LANGUAGE sql AS 'DELETE FROM items';
		CREATE FUNCTION rewind() RETURNS bigint LANGUAGE sql AS $$ SELECT setval('s', 9) $$;
		CREATE FUNCTION unlock() RETURNS void LANGUAGE plpgsql AS 'BEGIN RESET transaction_read_only; DELETE FROM items; END';
		CREATE FUNCTION climb() RETURNS void LANGUAGE plpgsql AS $$ BEGIN EXECUTE 'SET LOCAL ROLE NONE'; END $$;
		CREATE FUNCTION configure() RETURNS text LANGUAGE sql AS $$ SELECT set_config('role', 'none', true) $$`))
	named := db.Policy{AllowFunctions: []string{"PUBLIC.price", `"Total"`, "wipe()", "rewind", "unlock", "climb", "configure", "other.nextval"}}
	for _, v := range []verdict{
		{refused: true, says: map[string]string{"SELECT price()": "declare it STABLE", `SELECT "Total"()`: "--allow-function Total,price or"}},
		{policy: named, says: map[string]string{`SELECT "Total"()`: "did: Total and price"}},
		{policy: named, refused: true, says: map[string]string{
			"SELECT price(), nextval('s')": "nextval is volatile", "SELECT rewind()": "setval is volatile", "DELETE FROM items WHERE price() = 1": "--allow-writes",
			"SELECT unlock()": "cannot allow unlock", "SELECT climb()": "cannot allow climb", "SELECT configure()": "cannot allow set_config",
		}},
		{policy: db.Policy{AllowFunctions: []string{"pg_catalog.SET_CONFIG"}}, refused: true, says: map[string]string{"SELECT 1": "does not accept set_config"}},
	} {
		v.check(t, conn)
	}
	if _, err := explain(t, conn, named, db.Detail{}, "SELECT wipe()", nil); err == nil || !strings.Contains(err.Error(), "read-only transaction") {
		t.Errorf("a function that writes: %v", err)
	}
	if left, err := ask(t.Context(), conn, db.Policy{}, "SELECT concat(count(*), max(xmax::text), (SELECT last_value FROM s)) FROM items"); left != "101" {
		t.Errorf("rows, their marks and the sequence: %q, %v", left, err)
	}
}

func TestAColumnNamedRoleIsNoSetting(t *testing.T) {
	checkBoth(t, `
		CREATE TABLE users (role text);
		CREATE FUNCTION promote() RETURNS void LANGUAGE sql AS $$ UPDATE ONLY public.users AS u SET role = 'admin' $$;
		CREATE FUNCTION after_update() RETURNS void LANGUAGE sql AS $$ UPDATE users SET role = 'admin'; SET role = NONE $$;
		CREATE FUNCTION looping() RETURNS void LANGUAGE plpgsql AS $$ DECLARE r record;
			BEGIN FOR r IN SELECT * FROM users FOR UPDATE LOOP SET role = NONE; END LOOP; END $$`,
		db.Policy{AllowWrites: true, AllowFunctions: []string{"promote", "after_update", "looping"}},
		[]string{"SELECT promote()"},
		map[string]string{"SELECT after_update()": "cannot allow after_update", "SELECT looping()": "cannot allow looping"})
}

func TestStableIsNotSuggestedForAFunctionThatAdvancesASequence(t *testing.T) {
	conn := connect(t, pgtest.Empty(t, `CREATE SEQUENCE s; CREATE FUNCTION bump() RETURNS bigint LANGUAGE sql AS $$ SELECT nextval('s') $$`))
	_, err := explain(t, conn, db.Policy{}, db.Detail{}, "SELECT bump()", nil)
	if err == nil || !strings.Contains(err.Error(), "bump is volatile") || strings.Contains(err.Error(), "STABLE") {
		t.Errorf("got %v", err)
	}
}

func TestAMissingSettingPointsToTheFlag(t *testing.T) {
	conn := connect(t, pgtest.Empty(t))
	for sql, points := range map[string]bool{"SELECT current_setting('app.tenant_id')": true, "SELECT ''::no_such_type": false} {
		_, err := ask(t.Context(), conn, db.Policy{}, sql)
		if err == nil || strings.Contains(err.Error(), "--set") != points {
			t.Errorf("%s: %v", sql, err)
		}
	}
}

func TestRolesAndRowSecurity(t *testing.T) {
	role := "Tenant " + rand.Text()
	admin := pgtest.Server(t).Config("postgres")
	pgtest.Exec(t, admin, `CREATE ROLE "`+role+`"`)
	t.Cleanup(func() { pgtest.Exec(t, admin, `DROP ROLE "`+role+`"`) })
	conn := connect(t, pgtest.Empty(t, `
		CREATE TABLE notes AS SELECT n % 5 AS tenant FROM generate_series(1, 10) AS n;
		ALTER TABLE notes ENABLE ROW LEVEL SECURITY;
		CREATE POLICY own ON notes USING (tenant = current_setting('app.tenant_id')::int);
		CREATE VIEW all_notes AS TABLE notes;
		CREATE VIEW my_notes WITH (security_invoker) AS TABLE notes;
		GRANT SELECT ON notes, all_notes, my_notes TO PUBLIC;
		CREATE TABLE owned (id int);
		CREATE TABLE forced (id int);
		ALTER TABLE owned ENABLE ROW LEVEL SECURITY, OWNER TO "`+role+`";
		ALTER TABLE forced ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY, OWNER TO "`+role+`"`))
	tenant := db.Policy{Role: role, Settings: map[string]string{"app.tenant_id": "3"}}
	for _, c := range []struct {
		policy   db.Policy
		sql      string
		says     string
		bypassed bool
	}{
		{tenant, "TABLE notes", `"Rows Removed by Filter": 8`, false},
		{tenant, "TABLE my_notes", `"Rows Removed by Filter": 8`, false},
		{tenant, "TABLE forced", "Actual Rows", false},
		{tenant, "TABLE owned", "policies of owned", true},
		{tenant, "TABLE all_notes", "owner bypassed the row security policies of notes (through all_notes)", true},
		{db.Policy{}, "TABLE notes", "Use --role", true},
	} {
		output, err := explain(t, conn, c.policy, db.Detail{}, c.sql, nil)
		if err != nil || !strings.Contains(output, c.says) || strings.Contains(output, "bypassed") != c.bypassed {
			t.Errorf("%s as %q: %v\n%s", c.sql, c.policy.Role, err, output)
		}
	}
	verdict{policy: tenant, refused: true, says: map[string]string{"SELECT set_config('role', 'none', true)": "volatile", "RESET ROLE": "not a query"}}.check(t, conn)
	if after, err := ask(t.Context(), conn, db.Policy{}, "SELECT concat(current_user = session_user, current_setting('app.tenant_id', true))"); after != "t" {
		t.Errorf("afterwards: %q, %v", after, err)
	}
	for _, wrong := range []string{"none", "nobody at all"} {
		if _, err := ask(t.Context(), conn, db.Policy{Role: wrong}, "SELECT ''"); err == nil || !strings.Contains(err.Error(), wrong) {
			t.Errorf("role %q: %v", wrong, err)
		}
	}
}

func TestOnlyUsersSettingsOfExtensionsAreTaken(t *testing.T) {
	config := pgtest.Empty(t)
	config.RuntimeParams["session_preload_libraries"] = "plpgsql"
	conn := connect(t, config)
	for name, taken := range map[string]bool{
		"plpgsql.print_strict_params": true, "request.jwt.claim.sub": true,
		"plpgsql.variable_conflict": false, "PLPGSQL.Variable_Conflict": false, "plperl.on_plperlu_init": false, "auto_explain.log_analyze": false,
		"role": false, "session_authorization": false, "row_security": false, "transaction_read_only": false, ".role": false, "app.": false,
	} {
		got, err := ask(t.Context(), conn, db.Policy{Settings: map[string]string{name: "on"}}, "SELECT current_setting($1)", name)
		if taken && got != "on" || !taken && (err == nil || !strings.Contains(err.Error(), "cannot be set")) {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}
