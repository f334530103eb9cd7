package workloads

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

const shelvesSQL = `
CREATE TABLE shelves (id int PRIMARY KEY, room int, label text);
INSERT INTO shelves SELECT n, n % 10, 'shelf ' || n FROM generate_series(1, 100) AS n;
CREATE TABLE books (id int PRIMARY KEY, shelf int);
INSERT INTO books SELECT n, 1 + n % 100 FROM generate_series(1, 300) AS n;
CREATE TABLE halves AS SELECT n AS up, n + 1 AS next FROM generate_series(1, 100) AS n;
CREATE TABLE loans (id int PRIMARY KEY, book int);
CREATE TABLE visits (day date) PARTITION BY RANGE (day);
ANALYZE;`

func TestCheckCountsRowsAndTellsAnEmptyRun(t *testing.T) {
	t.Parallel()
	cases := []struct {
		sql, verdict string
		rows         float64
	}{
		{"SELECT * FROM shelves WHERE room = 3", "ok", 10},
		{"SELECT count(*) FROM shelves WHERE room = $1", "ok", 1},
		{"SELECT max(id) FROM shelves", "ok", 1},
		{"SELECT * FROM shelves AS s LEFT JOIN loans AS l ON l.id = s.id", "ok", 100},
		{"SELECT * FROM books AS b WHERE NOT EXISTS (SELECT FROM shelves AS s WHERE s.id = b.shelf)", "ok", 0},
		{"SELECT * FROM loans", "empty", 0},
		{"SELECT count(*) FROM loans", "empty", 1},
		{"SELECT count(*) FROM visits", "empty", 1},
		{"SELECT max(id) FROM loans", "empty", 1},
		{"SELECT EXISTS (SELECT FROM shelves WHERE id = -1)", "empty", 1},
		{"SELECT count(*) FROM books AS b JOIN loans AS l ON l.book = b.id", "empty", 1},
		{"SELECT * FROM generate_series(1, 9) AS n LEFT JOIN loans AS l ON l.id = n", "empty", 9},
		{"SELECT * FROM halves WHERE up = $1 AND next < 0", "empty", 0},
		{"DELETE FROM loans", "empty", 0},
		{"UPDATE shelves SET label = '' WHERE room = 3", "ok", 10},
		{"UPDATE shelves AS s SET label = '' FROM books AS b WHERE b.shelf = s.id", "ok", 100},
		{"DELETE FROM books WHERE id <= 7 RETURNING id", "ok", 7},
		{"INSERT INTO shelves (id) SELECT generate_series(99, 103) ON CONFLICT DO NOTHING", "ok", 3},
		{"INSERT INTO shelves (id) SELECT generate_series(99, 103) ON CONFLICT (id) DO UPDATE SET room = 0 WHERE shelves.id = 99", "ok", 4},
		{"MERGE INTO shelves USING generate_series(99, 103) AS n ON id = n WHEN MATCHED THEN DELETE", "ok", 2},
	}
	var text strings.Builder
	for _, c := range cases {
		text.WriteString(c.sql + ";\n")
	}
	h, path := e2e.OnDatabase(pgtest.Empty(t, shelvesSQL)), e2e.WriteFile(t, "q.sql", text.String())
	for _, redact := range []string{"--redact=false", "--redact"} {
		printed := h.Output(t, "check", path, "--allow-writes", redact, "--format", "json")
		all := checked(t, printed)
		for i, c := range cases {
			if q := all[fmt.Sprint("q.sql:", i+1)]; q.Verdict != c.verdict || q.Rows == nil || *q.Rows != c.rows {
				t.Errorf("%s, with %s, gives %+v", c.sql, redact, q)
			}
		}
		if measured := e2e.Decode[struct{ Measured int }](t, printed).Measured; measured != 11 {
			t.Errorf("it measured %d", measured)
		}
	}
	if q := checked(t, h.Output(t, "check", path, "--format", "json"))["q.sql:15"]; q.Verdict != "planned" || q.Rows != nil {
		t.Errorf("a write that was not run gives %+v", q)
	}
}

func TestACheckThatMeasuredNothingFails(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, shelvesSQL)
	h := e2e.OnDatabase(config)
	empty := e2e.WriteFile(t, "empty.sql", "SELECT count(*) FROM loans; SELECT 1")
	e2e.WantExit(t, h.Run(t, "check", empty), e2e.ExitCheck, "1 that found no row", "nothing was measured")
	e2e.WantExit(t, h.Run(t, "check", empty, "--format", "junit"), e2e.ExitCheck, `errors="1"`)

	check := []string{"check", e2e.WriteFile(t, "q.sql", "SELECT count(*) FROM books; TABLE shelves"), "--baseline", filepath.Join(t.TempDir(), "b.yaml")}
	e2e.WantText(t, h.Output(t, append(check, "--update")...), "Measured 2 of 2")
	pgtest.Exec(t, config, "TRUNCATE books")
	e2e.WantExit(t, h.Run(t, check...), e2e.ExitCheck, "It no longer finds a row", "Measured 1 of 2")
}

func TestAnIndexForASearchThatFindsNothingIsNotWorse(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, ticketsSQL)
	h := e2e.OnDatabase(config)
	check := []string{"check", e2e.WriteFile(t, "q.sql", "SELECT * FROM tickets WHERE state = 'lost'; SELECT * FROM tickets WHERE id = 1"), "--baseline", filepath.Join(t.TempDir(), "b.yaml")}
	e2e.WantText(t, h.Output(t, append(check, "--update")...), "Measured 2 of 2")
	pgtest.Exec(t, config, "CREATE INDEX ON tickets (state)")
	wantVerdicts(t, h.Output(t, append(check, "--format", "json")...), map[string]string{"q.sql:1": "empty", "q.sql:2": "same"})
}

func TestADeleteIsWorseWithoutItsForeignKeysIndex(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ key, flag, want string }{
		"cascading": {"ON DELETE CASCADE", "--allow-writes", "Triggers and foreign keys"},
		"deferred":  {"DEFERRABLE INITIALLY DEFERRED", "--allow-writes", "Triggers and foreign keys"},
		"planned":   {"ON DELETE CASCADE", "--allow-writes=false", "The foreign key on fees (trip) has lost its index"},
	} {
		t.Run(name, func(t *testing.T) {
			config := pgtest.Empty(t, `CREATE TABLE trips (id int PRIMARY KEY); INSERT INTO trips SELECT generate_series(1, 2000);
				CREATE TABLE fees (trip int REFERENCES trips `+c.key+`); CREATE INDEX fee ON fees (trip);
				INSERT INTO fees SELECT 21 + n % 1000 FROM generate_series(1, 9000) AS n; ANALYZE`)
			h := e2e.OnDatabase(config)
			check := []string{"check", e2e.WriteFile(t, "q.sql", "DELETE FROM trips WHERE id <= 20; TABLE trips"), c.flag, "--baseline", filepath.Join(t.TempDir(), "b.yaml")}
			h.Output(t, append(check, "--update")...)
			q := checked(t, h.Output(t, append(check, "--format", "json")...))["q.sql:1"]
			// Each of the 20 checks reads the index's root and one leaf.
			if q.Verdict != "same" || name != "planned" && (*q.Triggers < 40 || *q.Triggers > 150) {
				t.Errorf("%+v", q)
			}
			pgtest.Exec(t, config, "DROP INDEX fee")
			e2e.WantExit(t, h.Run(t, check...), e2e.ExitCheck, "1 worse", c.want)
		})
	}
}

func TestADeleteWhoseForeignKeyHasNoIndexIsNotOK(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"", "DEFERRABLE INITIALLY DEFERRED"} {
		h := e2e.OnDatabase(pgtest.Empty(t, `CREATE TABLE trips (id int PRIMARY KEY); INSERT INTO trips SELECT generate_series(1, 100);
			CREATE TABLE fees (trip int REFERENCES trips `+key+`, note text);
			INSERT INTO fees SELECT 2 + n % 99, repeat('x', 400) FROM generate_series(1, 4000) AS n; ANALYZE`))
		check := []string{"check", e2e.WriteFile(t, "q.sql", "DELETE FROM trips WHERE id = 1"), "--allow-writes", "--no-timing"}
		wantVerdicts(t, h.Output(t, append(check, "--format", "json")...), map[string]string{"q.sql": "finding"})
		e2e.WantExit(t, h.Run(t, append(check, "--fail-on", "buffers>100")...), e2e.ExitCheck, "over the limit of 100", "fees.trip needs an index")
	}
}

func TestADeferredConstraintThatRejectsAWriteIsNamed(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, `CREATE TABLE trips (id int PRIMARY KEY); INSERT INTO trips SELECT generate_series(1, 100);
		CREATE TABLE fees (trip int REFERENCES trips DEFERRABLE INITIALLY DEFERRED); INSERT INTO fees SELECT 1 + n % 100 FROM generate_series(0, 4000) AS n; ANALYZE`))
	printed := h.Output(t, "check", e2e.WriteFile(t, "q.sql", "DELETE FROM trips WHERE id = 1"), "--allow-writes")
	e2e.WantText(t, printed, "would fail at COMMIT", "fees.trip needs an index")
}
