package indexes

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/parse"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
)

const schema = `
CREATE TABLE events (region int, id int, kind int, note text, PRIMARY KEY (region, id)) PARTITION BY LIST (region);
CREATE TABLE events_1 PARTITION OF events FOR VALUES IN (1);
CREATE TABLE events_2 PARTITION OF events FOR VALUES IN (2);
INSERT INTO events SELECT g % 2 + 1, g, g / 150, g FROM generate_series(1, 3000) g;
CREATE INDEX by_region ON events (region);
CREATE INDEX by_kind ON ONLY events (kind);
CREATE INDEX kind_1 ON events_1 (kind);
CREATE INDEX kind_2 ON events_2 (kind);
CREATE INDEX note_1 ON events_1 (note);
CREATE INDEX by_id ON events (id);
CREATE TABLE mixed (region int) PARTITION BY LIST (region);
CREATE TABLE mixed_1 PARTITION OF mixed FOR VALUES IN (1, 2);
CREATE INDEX mixed_region ON mixed (region);
CREATE TABLE users (id int PRIMARY KEY, name text NOT NULL CONSTRAINT users_name_uq UNIQUE, age int);
CREATE INDEX name_age ON users (name, age);
CREATE INDEX name_age_again ON users (name, age);
CREATE INDEX name_pattern ON users (name text_pattern_ops);
CREATE INDEX id_backward ON users (id DESC);
CREATE INDEX "odd | ""*_ USING x" ON users (id) WHERE name = 'secret';
COMMENT ON INDEX name_age IS 'secret | <!-- plan';
CREATE SCHEMA hidden;
CREATE TABLE hidden.users (id int UNIQUE);
ANALYZE`

func read(t *testing.T, sql ...string) *Catalog {
	t.Helper()
	conn := db.New(pgtest.Empty(t, schema))
	defer conn.Close()
	var c *Catalog
	settings := map[string]string{"search_path": "public,hidden", "enable_seqscan": "off"}
	err := conn.Do(t.Context(), db.Policy{Settings: settings}, func(tx *db.Tx) (err error) {
		if c, err = Read(t.Context(), tx); err != nil {
			return err
		}
		for _, text := range sql {
			all, _ := queries.Parse("q", text, nil)
			raw, err := tx.Explain(t.Context(), db.Call{Query: all[0]}, db.Detail{})
			if err != nil {
				return err
			}
			plans, err := parse.JSON(raw)
			if err != nil {
				return err
			}
			c.Add(Query{Name: "q", Plan: plans[0]})
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestFlagsAndSelectivity(t *testing.T) {
	t.Parallel()
	c := read(t, "SELECT * FROM events WHERE kind = 3", "SELECT * FROM events WHERE id > 100 ORDER BY id")
	want := map[string]string{
		"by_region": "redundant unused no scans", "by_kind": "invalid medium 150", "by_id": "low 2,900",
		"note_1": "missing unused no scans", "mixed_region": "unused no scans", "users_name_uq": "",
		"name_age": "unused no scans", "name_age_again": "redundant unused no scans", "name_pattern": "unused no scans",
		"id_backward": "redundant unused no scans", `odd | "*_ USING x`: "unused no scans",
	}
	if len(c.listed()) != len(want) {
		t.Errorf("%d indexes, want %d", len(c.listed()), len(want))
	}
	for _, x := range c.listed() {
		var words []string
		for _, f := range c.flags(x) {
			words = append(words, f.word)
		}
		if x.selectivity() != "" {
			words = append(words, x.selectivity(), doc.Count(x.typicalRows()).Text)
		}
		if got := strings.Join(words, " "); got != want[x.Name] {
			t.Errorf("%s: %q, want %q", x.Name, got, want[x.Name])
		}
		if x.constantKey != (x.Name == "by_region") {
			t.Errorf("%s: constant key is %t", x.Name, x.constantKey)
		}
	}
}

func TestALockAndADateStyleHideNoIndex(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, schema, "CREATE INDEX lowered ON users (lower(name)); CREATE INDEX raised ON users (upper(name)) INCLUDE (age); SELECT pg_stat_reset()")
	config.RuntimeParams["datestyle"] = "German"
	conn := db.New(config)
	defer conn.Close()
	list := func() (c *Catalog, rows []string) {
		err := conn.Do(t.Context(), db.Policy{}, func(tx *db.Tx) (err error) {
			c, err = Read(t.Context(), tx)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		for _, x := range c.listed() {
			rows = append(rows, fmt.Sprint(x.Name, x.redundantWith))
			if x.Name == "id_backward" || x.Name == "by_id" {
				rows = append(rows, x.SQL)
			}
		}
		return c, rows
	}
	_, want := list()
	locker, err := pgx.ConnectConfig(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = locker.Close(t.Context()) }()
	if _, err := locker.Exec(t.Context(), "BEGIN; LOCK users, ONLY events, events_1"); err != nil {
		t.Fatal(err)
	}
	c, got := list()
	if !slices.Equal(got, want) || len(c.locked) != 3 || len(c.summary().Warnings) != 1 {
		t.Errorf("with %q locked:\n%q, want\n%q", c.locked, got, want)
	}
	if c.since == nil || time.Since(*c.since).Abs() > time.Hour {
		t.Errorf("the counters were reset at %v", c.since)
	}
}

const handWritten = "Prose about `dropped_idx` | is no entry.\n\n" +
	"| Why | **Index** |\n|---|:-:|\n" +
	"| a | `users.name_uq` (unique) |\n| b | name\\_age\\* |\n| c | `users (name)` PK-class |\n" +
	"| d | **id_backward** (id DESC) |\n| e | `users (id) WHERE name = 'x'` |\n| f | `events` PK `(region, id)` |\n" +
	"| g | `by_region`, `by_kind` |\n| h | [public.by_id](#id) |\n| i | events (note) |\n| j | MIXED_REGION |\n| k | ~~old_idx~~ |\n\n" +
	"| Table | Rows |\n|---|---|\n| users | 3 |\n\n```\n| Index |\n|---|\n| sample_idx |\n```\n"

func TestCheck(t *testing.T) {
	t.Parallel()
	c := read(t)
	c.Redact()
	var page strings.Builder
	if err := c.Page().Write(&page, doc.FormatMarkdown); err != nil || strings.Contains(page.String(), "secret") {
		t.Errorf("%v in the masked page:\n%s", err, &page)
	}
	for markdown, want := range map[string][]string{
		page.String(): nil,
		handWritten:   nil,
		"> " + strings.ReplaceAll(handWritten, "\n", "\n> "):                                                     nil,
		strings.Replace(handWritten, "~~ |\n", "~~ |\n| l | <!-- gone --> |\n| m |\nProse | \nMore prose.\n", 1): nil,
		handWritten + "\n<!--\n\n| Index |\n|---|\n| gone |\n-->":                                                nil,
		strings.ReplaceAll(handWritten, "\n", "\r\n"):                                                            nil,
		strings.Replace(handWritten, "MIXED_REGION", "x_*", 1):                                                   {"mixed_region", "x_*"},
		strings.Replace(handWritten, "(region, id)", "(id)", 1):                                                  {"events"},
		strings.Replace(handWritten, "public.", "users.", 1):                                                     {"by_id", "users.by_id"},
	} {
		var got []string
		for _, row := range c.Check("f", markdown).Table().Rows {
			got = append(got, row[2].Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q for:\n%s", got, want, markdown)
		}
	}
}
