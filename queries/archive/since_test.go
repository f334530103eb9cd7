package archive_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/cause"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/request"
)

// A shop is a database with a history of its own.
type shop struct {
	*testing.T
	config *pgx.ConnConfig
	home   string
}

const byShop = "SELECT * FROM sale WHERE shop = 7"

func newShop(t *testing.T) shop {
	return shop{t, pgtest.Empty(t,
		"CREATE TABLE sale (id int PRIMARY KEY, shop int, pad text) WITH (autovacuum_enabled = false)",
		"INSERT INTO sale SELECT g, CASE WHEN g > 5000 THEN 0 ELSE g / 5 END, repeat('x', 200) FROM generate_series(1, 10000) AS g",
		"CREATE INDEX sale_by_shop ON sale (shop)", "CREATE INDEX sale_by_pad ON sale (pad)", "VACUUM ANALYZE sale",
	), t.TempDir()}
}

func (s shop) run(sql string, r request.Request) *engine.Run {
	s.Helper()
	on := lab.Own(s.config)
	defer on.Close()
	all, err := queries.Parse("q", sql, nil)
	check(s.T, err)
	r.Query, r.Runs, r.Timeout = all[0], 1, request.Usual().Timeout
	run, err := on.Engine.Run(s.Context(), r, engine.Silent)
	check(s.T, err)
	check(s.T, archive.New(s.home, false).Keep(run))
	return run
}

func TestARunThatIsWorseSaysWhatChanged(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		change              []string
		request             request.Request
		kind, subject, says string
	}{
		{
			name: "dropped index", change: []string{"DROP INDEX sale_by_shop, sale_by_pad"},
			after: "select * from sale where shop = $1", request: request.Request{Params: map[string]string{"1": "8"}},
			kind: cause.Index, subject: "sale_by_shop", says: "The index sale_by_shop on sale is gone. The value for shop is 8, and was 7.",
		},
		{
			name: "redefined index", change: []string{"DROP INDEX sale_by_shop", "CREATE INDEX sale_by_shop ON sale (shop) WHERE id < 0"},
			kind: cause.Index, subject: "sale_by_shop", says: "is now (shop) WHERE",
		},
		{
			name: "invalid index", change: []string{"UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'sale_by_shop'::regclass"},
			kind: cause.Index, subject: "sale_by_shop", says: "is now invalid",
		},
		{
			name: "estimate", change: []string{"DROP INDEX sale_by_shop"}, request: request.Request{Detail: db.Detail{NoAnalyze: true}},
			kind: cause.Index, subject: "sale_by_shop", says: "the estimated cost rose",
		},
		{name: "value", after: "SELECT * FROM sale WHERE shop = 0", kind: cause.Value, subject: "shop", says: "is 0, and was 7"},
		{
			name: "setting", request: request.Request{Settings: map[string]string{"random_page_cost": "9999"}},
			kind: cause.Setting, subject: "random_page_cost", says: "is 9999, and was at its default",
		},
		{
			name: "size", before: "SELECT sum(id + shop) FROM sale", change: []string{"INSERT INTO sale SELECT id + g * 10000, shop, pad FROM sale, generate_series(1, 2) AS g"},
			kind: cause.Size, subject: "sale", says: "The table sale has grown",
		},
		{
			name: "statistics", before: "SELECT * FROM sale WHERE shop = (SELECT 7)", change: []string{"ALTER TABLE sale ALTER shop SET (n_distinct = 1)", "ANALYZE sale"},
			kind: cause.Statistics, subject: "sale", says: "statistics",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newShop(t)
			sql := cmp.Or(c.before, byShop)
			before := s.run(sql, request.Request{})
			pgtest.Exec(t, s.config, c.change...)
			after := s.run(cmp.Or(c.after, sql), c.request)
			if before.Since != nil || !after.Since.Worse() {
				t.Fatalf("the first run has %+v, and the second %+v", before.Since, after.Since)
			}
			first, headline := after.Since.Changes[0], after.Since.Headline()
			if first.Kind != c.kind || first.Name != c.subject || !strings.Contains(headline, c.says) || strings.Contains(headline, "sale_by_pad") {
				t.Errorf("%s\n%+v", headline, after.Since.Changes)
			}
			if diff := engine.Diff(before, after); !slices.Equal(diff.Changes, after.Since.Changes) {
				t.Errorf("the diff has %+v, and the headline %+v", diff.Changes, after.Since.Changes)
			}
		})
	}
}

func TestOnlyRunsOfOneQueryOnOneDatabaseAreMatched(t *testing.T) {
	s, other := newShop(t), newShop(t)
	other.home = s.home
	first := s.run(byShop, request.Request{})
	if other.run(byShop, request.Request{}).Since != nil || s.run("SELECT id FROM sale WHERE shop = 7", request.Request{}).Since != nil {
		t.Error("a run was matched with one of another database or query")
	}
	s.run(byShop, request.Request{Detail: db.Detail{NoAnalyze: true}})
	second := s.run(byShop, request.Request{})
	if since := second.Since; !since.Earlier.At.Equal(first.At) || len(since.Changes) > 0 {
		t.Errorf("with nothing changed: %+v", since)
	}

	a := archive.New(s.home, false)
	last, err := a.Find("last")
	check(t, err)
	check(t, last.Delete())
	// The history of an earlier release has no index.
	for _, indexed := range []bool{true, false} {
		if !indexed {
			check(t, os.RemoveAll(filepath.Join(s.home, "history-index")))
		}
		second.Since = nil
		a.Match(second)
		if second.Since == nil || !second.Since.Earlier.At.Equal(first.At) {
			t.Errorf("indexed %t: %+v", indexed, second.Since)
		}
	}
	all, err := a.History(nil)
	check(t, err)
	for _, past := range all {
		check(t, past.Delete())
	}
	if left, _ := filepath.Glob(filepath.Join(s.home, "*", "*")); len(left) > 0 {
		t.Errorf("deleting the history leaves %v", left)
	}
}

func TestAnEarlierRunsValueIsNeitherSavedNorShownUnderRedact(t *testing.T) {
	s := newShop(t)
	s.run("SELECT * FROM sale WHERE shop = 987654321", request.Request{})
	run := s.run("SELECT * FROM sale WHERE shop = 0", request.Request{})
	path := filepath.Join(t.TempDir(), "run.json")
	check(t, archive.New(s.home, false).Save(path, run))
	saved, err := os.ReadFile(path)
	check(t, err)
	if strings.Contains(string(saved), "987654321") {
		t.Errorf("the saved run holds the earlier value:\n%s", saved)
	}
	for _, redact := range []bool{false, true} {
		log, err := archive.New(s.home, redact).Recall("last")
		check(t, err)
		var out strings.Builder
		check(t, log.Document().Write(&out, doc.FormatText))
		check(t, doc.WriteJSON(&out, log.JSON))
		if !strings.Contains(out.String(), "Worse than an earlier run") || strings.Contains(out.String(), "987654321") == redact {
			t.Errorf("redact %t:\n%s", redact, &out)
		}
	}
}

func TestARunThatStaysSlowNamesTheCauseAgain(t *testing.T) {
	s := newShop(t)
	fast := s.run(byShop, request.Request{})
	pgtest.Exec(t, s.config, "DROP INDEX sale_by_shop")
	for i := range 3 {
		since := s.run(byShop, request.Request{}).Since
		if !strings.Contains(since.Headline(), "sale_by_shop") || !since.Earlier.At.Equal(fast.At) {
			t.Errorf("slow run %d: %q", i+1, since.Headline())
		}
	}
	pgtest.Exec(t, s.config, "CREATE INDEX sale_by_shop ON sale (shop)")
	if headline := s.run(byShop, request.Request{}).Since.Headline(); headline != "" {
		t.Errorf("with the index back: %s", headline)
	}
}
