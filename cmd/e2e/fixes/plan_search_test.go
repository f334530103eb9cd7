package fixes

import (
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
)

// There are more busy layers than the statistics list, so the quiet ones above 9000 look busy too.
// ANALYZE reads every row of tables this small, so the plans do not depend on a sample.
const redrawsSQL = `
CREATE TABLE redraws (id int PRIMARY KEY, layer int NOT NULL, touched int NOT NULL, note text) WITH (autovacuum_enabled = off);
INSERT INTO redraws SELECT n, CASE WHEN n % 5000 = 0 THEN 9000 + n / 5000 ELSE n * 7919 % 300 END, n, md5(n::text) FROM generate_series(1, 30000) AS n;
CREATE INDEX ON redraws (layer); CREATE INDEX ON redraws (touched);
CREATE FUNCTION notes_like(wanted text) RETURNS bigint STABLE LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT count(*) FROM redraws WHERE note = wanted); END $$;
CREATE TABLE visits (id int PRIMARY KEY, page int NOT NULL, seconds int NOT NULL, note text) WITH (autovacuum_enabled = off);
INSERT INTO visits SELECT n, n % 8, n % 97, repeat('x', 300) FROM generate_series(1, 10000) AS n;
VACUUM ANALYZE`

// The subtests take turns, since PostgreSQL copies only a dataset that nobody is in.
func TestTrySearchesThePlanItself(t *testing.T) {
	t.Parallel()
	seed := e2e.WriteFile(t, "redraws.sql", redrawsSQL)
	try := func(t *testing.T, sql string, flags ...string) e2e.TryResult {
		t.Helper()
		return e2e.TryOf(t, e2e.Shared(t), append([]string{"--dataset", seed, "-c", sql}, flags...)...)
	}
	t.Run("finer statistics for one column", func(t *testing.T) {
		// random() rules out every rewrite.
		got := try(t, "SELECT id, random() FROM redraws WHERE layer IN (9001, 9002, 9003, 9004, 9005, 9006) AND id > 0 ORDER BY touched DESC LIMIT 10")
		const want = "ALTER TABLE public.redraws ALTER COLUMN layer SET STATISTICS 1000;\nANALYZE public.redraws;"
		if best := got.Cures[0]; got.SQL != want || best.Kind != "statistics" || best.Before < 10*best.After {
			t.Errorf("%+v", got.Cures)
		}
	})
	t.Run("an index that no finding asks for", func(t *testing.T) {
		const sql = "SELECT sum(seconds) FROM visits WHERE page IN (1, 2, 3)"
		if said := e2e.Shared(t).Output(t, "run", "--dataset", seed, "-c", sql); strings.Contains(said, "CREATE INDEX") {
			t.Fatalf("a finding asks for it:\n%s", said)
		}
		got := try(t, sql)
		if best := got.Cures[0]; !strings.HasSuffix(got.SQL, "(page) INCLUDE (seconds);") || best.Before < 10*best.After {
			t.Errorf("%+v", got.Cures)
		}
	})
	t.Run("nothing for a query that needs what it reads", func(t *testing.T) {
		got := try(t, "SELECT sum(length(note)) FROM visits WHERE page <> 3")
		if got.SQL+got.Query+got.Script != "" {
			t.Errorf("%+v", got.Cures)
		}
	})
	t.Run("an index that only a function uses", func(t *testing.T) {
		got := try(t, "SELECT notes_like('a')", "--index", "CREATE INDEX ON redraws (note)")
		e2e.WantText(t, strings.Join(got.Verdict, "\n"), "is used inside a function")
		if idle := try(t, "SELECT notes_like('a')", "--index", "CREATE INDEX ON redraws (layer, id)"); !got.Indexes[0].Used || idle.Indexes[0].Used {
			t.Errorf("used: %+v, and the idle one: %+v", got.Indexes, idle.Indexes)
		}
	})
}
