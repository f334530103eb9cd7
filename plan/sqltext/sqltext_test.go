package sqltext

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestBind(t *testing.T) {
	for _, c := range []struct{ sql, want, params string }{
		{"SELECT @a, @b::int, @a", "SELECT $1, $2::int, $1", "a b"},
		{"SELECT 1 WHERE id=@id LIMIT@limit", "SELECT 1 WHERE id= $1 LIMIT $2", "id limit"},
		{"SELECT tags<@tags, v@@q, @ x, a@>b", "SELECT tags<@tags, v@@q, @ x, a@>b", ""},
		{"SELECT n<@max, @max", "SELECT n< $1, $1", "max"},
		{"SELECT '@no', $$@no$$, \"@no\" -- @no", "SELECT '@no', $$@no$$, \"@no\" -- @no", ""},
		{"SELECT 1 IN (sqlc.slice('ids'))", "SELECT 1 IN ( $1)", "ids"},
		{"SELECT sqlc.arg(a), sqlc.narg('b'), $2", "SELECT $3, $4, $2", "1 2 a b"},
		{"SELECT 'é', @naïve", "SELECT 'é', $1", "naïve"},
	} {
		b, err := Bind(c.sql, nil)
		if got := strings.Join(strings.Fields(b.SQL), " "); err != nil || got != c.want || strings.Join(b.Params, " ") != c.params {
			t.Errorf("Bind(%q) = %q with %v, %v; want %q with %q", c.sql, got, b.Params, err, c.want, c.params)
		}
	}
}

func TestOffsetsLeadBackToTheSource(t *testing.T) {
	const sql = "SELECT @a_long_name, @b, oops FROM t"
	b, err := Bind(sql, nil)
	if got := b.SourceOffset(strings.Index(b.SQL, "oops")); err != nil || got != strings.Index(sql, "oops") {
		t.Errorf("offset %d, error %v", got, err)
	}
}

func TestSplitKeepsMisspeltAndNamedStatements(t *testing.T) {
	pieces, err := Split("-- name: One :many\nSELECT ';';;\nSELEC 2;\n-- name: Three :one\nSELECT 3\n-- name: Four :one\nSELECT 4 -- end")
	var names []string
	for _, piece := range pieces {
		names = append(names, piece.Name)
	}
	if err != nil || !slices.Equal(names, []string{"One", "", "Three", "Four"}) || pieces[1].Text != "SELEC 2" {
		t.Errorf("pieces %+v, error %v", pieces, err)
	}
}

func TestDeepSQLIsRefusedAndLongListsAreNot(t *testing.T) {
	const n = 30_000
	for _, sql := range []string{
		"SELECT 1" + strings.Repeat("+1", n),
		"SELECT 1" + strings.Repeat("::int", n),
		"SELECT " + strings.Repeat("NOT ", n) + "true",
		"SELECT 1, 2" + strings.Repeat(" UNION SELECT 1, 2", n),
		"SELECT FROM a" + strings.Repeat(" JOIN b ON x AND y", n),
		"SELECT 1" + strings.Repeat(" BETWEEN 1 AND 2 IS NULL", n),
		"SELECT 1" + strings.Repeat("+CASE WHEN a THEN 1 END", n),
		"SELECT 1" + strings.Repeat("+t.end+t.and", n),
		"SELECT " + strings.Repeat("(", 200) + "1" + strings.Repeat(strings.Repeat("+1", 200)+")", 200),
		"SELECT " + strings.Repeat("f(1,", n) + "1" + strings.Repeat(")", n),
	} {
		if _, err := Parse(sql); err == nil || !strings.Contains(err.Error(), "too deep") {
			t.Errorf("%.50s…: %v", sql, err)
		}
	}
	for _, sql := range []string{
		"SELECT 1 WHERE a IN (-1" + strings.Repeat(",-1", 10_000) + ")",
		"VALUES (1, 'a'::text)" + strings.Repeat(",(1, 'a'::text)", 2000),
		"SELECT 1 WHERE a = 1" + strings.Repeat(" OR a = 1", 2000),
	} {
		if _, err := Parse(sql); err != nil {
			t.Errorf("%.50s…: %v", sql, err)
		}
	}
}

func TestQuotedTextStaysOneToken(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("a'\"\\;$- é\n/*")), 1, 12, -1).Draw(t, "text")
		tokens, err := Tokens(Quote(text) + "," + Identifier(text))
		if err != nil || len(tokens) != 3 || tokens[0].Kind != Literal {
			t.Fatalf("tokens %+v, error %v", tokens, err)
		}
	})
	for name, want := range map[string]string{"title": "title", "order": `"order"`, "Title": `"Title"`, "1st": `"1st"`} {
		if got := Identifier(name); got != want {
			t.Errorf("Identifier(%q) = %s, want %s", name, got, want)
		}
	}
}

func TestStatementsAsText(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Shape("SELECT a -- why\nFROM t WHERE b IN (1, 2, $1);"), "select a from t where b in ( ? )"},
		{OneLine("SELECT a, -- why\n\tb"), "SELECT a, b"},
		{FromStatistics("EXPLAIN (ANALYZE) SELECT interval $1, extract($2 FROM a)"), `SELECT CAST($1 AS interval), pg_catalog."extract"($2, a)`},
	} {
		if c.got != c.want {
			t.Errorf("%q, want %q", c.got, c.want)
		}
	}
}
