package pages_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/pages"
	"example.com/hotleaf/queries/request"
)

// Some rows are updated within their pages, and some pages have lost their all-visible mark.
var tableSQL = []string{`
CREATE TABLE "Odd t" (id int, a int, b int, c varchar(20), note text) WITH (fillfactor = 60, autovacuum_enabled = off);
INSERT INTO "Odd t" SELECT n, n % 7, nullif(n * 31 % 101, 5), 'Name' || n % 13, 'x' FROM generate_series(1, 6000) AS n;
CREATE INDEX plain ON "Odd t" (a, b DESC, id); CREATE INDEX equal_keys ON "Odd t" (b); CREATE INDEX covering ON "Odd t" (lower(c), id) INCLUDE (c) WHERE a > 1;
CREATE INDEX hashed ON "Odd t" USING hash (id)`,
	`UPDATE "Odd t" SET note = 'y' WHERE id % 10 = 0`, `VACUUM ANALYZE "Odd t"`, `UPDATE "Odd t" SET note = 'z' WHERE id % 400 = 0`}

type drawer func(sql string) (*pages.Picture, *plan.Node, error)

func newDrawer(t *testing.T) drawer {
	t.Parallel()
	place := engine.Place{Config: pgtest.Empty(t, tableSQL...), Settings: map[string]string{"enable_seqscan": "off", "enable_hashjoin": "off", "jit": "off"}}
	e := engine.New(func(context.Context, request.Data, engine.Reporter) (engine.Place, error) { return place, nil })
	t.Cleanup(e.Disconnect)
	return func(sql string) (*pages.Picture, *plan.Node, error) {
		all, err := queries.Parse("SQL", strings.ReplaceAll(sql, "FROM t", `FROM "Odd t"`), nil)
		if err != nil {
			t.Fatal(err)
		}
		run, err := e.Run(t.Context(), request.Request{Query: all[0], Warmups: 1}, engine.Silent)
		if err != nil {
			t.Fatal(err)
		}
		site, err := e.Revisit(t.Context(), run)
		if err != nil {
			t.Fatal(err)
		}
		scan := run.Plan.Nodes[slices.IndexFunc(run.Plan.Nodes, (*plan.Node).IsScan)]
		picture, err := pages.Of(t.Context(), site, place.Config, run, scan)
		return picture, scan, err
	}
}

func TestDrawnCountsAreThePlans(t *testing.T) {
	draw, random := newDrawer(t), rand.New(rand.NewPCG(18, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 25 {
		sql := pick(
			fmt.Sprintf("SELECT %s FROM t WHERE a = %d%s ORDER BY %s", pick("id", "note"), random.IntN(7),
				pick("", " AND b > 40", " AND b <= 60 AND id > 3000", " AND id % 3 = 0"), pick("b DESC", "b", "id")),
			fmt.Sprintf("SELECT b FROM t WHERE b %s ORDER BY b", pick("= 7", "IS NULL", "BETWEEN 3 AND 20")),
			fmt.Sprintf("SELECT c FROM t WHERE lower(c) = 'name%d' AND a > 1 ORDER BY id %s", random.IntN(13), pick("", "DESC")),
		) + pick("", " LIMIT 3", " LIMIT 25")
		picture, scan, err := draw(sql)
		if err != nil {
			t.Fatalf("%s: %v", sql, err)
		}
		got, fetches := picture.Figures(), scan.HeapFetches()
		if !fetches.Known {
			fetches.Value = scan.Rows().Value + scan.RowsRemoved()
		}
		if got["passed"] != scan.Rows().Value || got["heap_fetches"] != fetches.Value || got["read"] < got["passed"] {
			t.Errorf("%s\n%s has %v rows and %v heap visits, but the picture has %v", sql, scan, scan.Rows().Value, fetches.Value, got)
		}
		for _, steps := range []int{0, 1, picture.Steps() / 2, picture.Steps()} {
			width, height := 37+random.IntN(40), 11+random.IntN(30)
			lines := picture.Draw(width, height, steps)
			if len(lines) > height {
				t.Errorf("%s: %d lines in a height of %d", sql, len(lines), height)
			}
			for _, line := range lines {
				if ansi.StringWidth(line.Text) > width {
					t.Errorf("%s: %q is wider than %d", sql, line.Text, width)
				}
			}
		}
	}
}

func TestALookupIsDrawnInKeyOrder(t *testing.T) {
	draw := newDrawer(t)
	picture, _, err := draw("SELECT id FROM t WHERE a = 3 AND b > 97 ORDER BY id LIMIT 2")
	if err != nil {
		t.Fatal(err)
	}
	var text string
	for _, line := range picture.Draw(50, 50, picture.Steps()) {
		text += strings.Join(strings.Fields(line.Text), " ") + "\n"
	}
	// In a descending key NULL comes first, and is passed over.
	for _, want := range []string{"· 3 NULL", "\n○ 3 100 619 6✓", "\n● 3 99 430 → 4", "\n· 3 97 ", "read, 2 returned"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestAShortDrawingKeepsAReturnedEntryInView(t *testing.T) {
	picture, _, err := newDrawer(t)("SELECT id FROM t WHERE a = 3 AND b > 0 AND id % 1000 = 17 ORDER BY b DESC")
	if err != nil {
		t.Fatal(err)
	}
	for height := 11; height < 30; height++ {
		lines := picture.Draw(60, height, picture.Steps())
		var returned, read int
		for _, line := range lines {
			var hidden int
			_, _ = fmt.Sscanf(line.Text, "⋮ %d more", &hidden) // only a gap has a count
			returned += strings.Count(line.Text, "●")
			read += hidden + strings.Count(line.Text, "●") + strings.Count(line.Text, "○") + strings.Count(line.Text, "×")
		}
		if returned == 0 || read != picture.Steps() || len(lines) > height {
			t.Errorf("a height of %d shows %d returned, and accounts for %d of %d entries: %v", height, returned, read, picture.Steps(), lines)
		}
	}
}

func TestALoopIsDrawnByOneOfItsLookups(t *testing.T) {
	draw := newDrawer(t)
	picture, _, err := draw("SELECT * FROM generate_series(1, 5) AS g, LATERAL (SELECT id FROM t WHERE a = g ORDER BY b DESC LIMIT 4) AS top")
	if err != nil || picture.Steps() != 4 || picture.Lookup != "a = '1'" || !strings.Contains(picture.Notes[0], "does not record") {
		t.Errorf("got %+v, %v", picture, err)
	}
	for sql, says := range map[string]string{"SELECT note FROM t WHERE id = 4": "not a B-tree", "SELECT id FROM t WHERE a = 99": "no visible row"} {
		if _, _, err := draw(sql); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", sql, err, says)
		}
	}
}
