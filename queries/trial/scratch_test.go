package trial

import (
	"context"
	"math"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/private"
	"example.com/hotleaf/queries/request"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// scratchOf returns a provider of scratch copies of a new database, and one such copy.
func scratchOf(t *testing.T, setup ...string) (Provider, *Database) {
	t.Helper()
	place := engine.Place{Config: pgtest.Empty(t, setup...), Name: "test", Settings: map[string]string{"search_path": "public"}}
	e := engine.New(func(context.Context, request.Data, engine.Reporter) (engine.Place, error) { return place, nil })
	p := Provider{Engine: e, Datasets: &private.Server{Running: pgtest.Server(t)}}
	d := must(p.Open(t.Context(), request.Usual(), nil, engine.Silent))(t)
	t.Cleanup(func() {
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	})
	return p, d
}

func TestEachCandidateStartsFromTheDataset(t *testing.T) {
	_, d := scratchOf(t, `
		CREATE TABLE events (id int, kind int) PARTITION BY RANGE (id);
		CREATE TABLE low PARTITION OF events FOR VALUES FROM (0) TO (1000);
		CREATE TABLE high PARTITION OF events DEFAULT;
		INSERT INTO events SELECT n, n % 7 FROM generate_series(1, 2000) AS n;
		CREATE INDEX low_kind ON low (kind)`)
	const stateSQL = "SELECT string_agg(concat_ws(' ', relname, relpages, reltuples), ', ' ORDER BY relname) FROM pg_class WHERE relnamespace = 'public'::regnamespace"
	look := func() (database, state string) {
		site := must(d.Site(t.Context()))(t)
		err := site.Conn.Do(t.Context(), db.Policy{}, func(tx *db.Tx) error {
			state = must(db.Select(t.Context(), tx, pgx.RowTo[string], stateSQL))(t)[0]
			return nil
		})
		return site.Config.Database, must(state, err)(t)
	}
	database, original := look()
	for _, c := range []struct {
		statement string
		parts     int
		newCopy   bool
	}{
		{"CREATE INDEX ON events (id)", 3, false},
		{"CREATE INDEX ON events (kind)", 3, true}, // it adopts low_kind, which must not be dropped with it
		{"ANALYZE events", 0, true},
	} {
		build := must(d.Alter(t.Context(), []string{c.statement}, func(*engine.Site) error { return nil }))(t)
		var parts int
		for _, index := range build.Indexes {
			parts += len(index.Parts)
		}
		now, state := look()
		if parts != c.parts || state != original || (now != database) != c.newCopy {
			t.Errorf("%s built %+v, and left %s in %s. It was %s in %s", c.statement, build.Indexes, state, now, original, database)
		}
		database = now
	}
}

func TestAnIndexCostsTheSameOnInsertsWhetherOrNotItIsBuiltAlready(t *testing.T) {
	const index = "CREATE INDEX ON public.items (code)"
	p, d := scratchOf(t, "CREATE TABLE items (id int PRIMARY KEY, code int)", "INSERT INTO items SELECT n, n * 7919 % 30011 FROM generate_series(1, 30000) AS n")
	unbuilt := must(d.InsertCost(t.Context(), []string{index}))(t)

	lesson := must(p.Scratch(t.Context(), request.Usual(), engine.Silent))(t)
	defer func() { must(0, lesson.Close())(t) }()
	must(lesson.Apply(t.Context(), index))(t)
	built := must(lesson.InsertCost(t.Context(), "items"))(t)

	for _, cost := range []InsertCost{unbuilt, built} {
		// The WAL record of a B-tree entry with one integer takes 64 bytes.
		if extra := cost.WALWith - cost.WALWithout; cost.Rows != 1000 || math.Abs(extra-64) > 16 {
			t.Errorf("%+v", cost)
		}
	}
}

func TestWideRowsMakeASmallerSample(t *testing.T) {
	_, d := scratchOf(t, "CREATE TABLE files (id int, body text); ALTER TABLE files ALTER body SET STORAGE EXTERNAL; CREATE TABLE nothing (id int)",
		"INSERT INTO files SELECT n, repeat('x', 1 << 18) FROM generate_series(1, 130) AS n")
	// 80 rows fill sampleBytes, and 20 more are always taken.
	if cost := must(d.InsertCost(t.Context(), []string{"CREATE INDEX ON public.files (id)"}))(t); cost.Rows != 5 {
		t.Errorf("wide rows: %+v", cost)
	}
	if cost := must(d.InsertCost(t.Context(), []string{"CREATE INDEX ON public.nothing (id)"}))(t); cost.Rows != 0 {
		t.Errorf("no rows: %+v", cost)
	}
}
