package tune

import (
	"context"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/private"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/trial"
)

func TestARecountOnACloneIsCreditedOnlyToAnalyze(t *testing.T) {
	const (
		tableSQL = `CREATE TABLE visits AS SELECT n AS id, n * 7919 % 2000 AS page, repeat('x', 200) AS note FROM generate_series(1, 20000) AS n;
			CREATE INDEX ON visits (page)`
		// While no page counts as all-visible, the planner reads the whole table. After a recount it reads only the index.
		staleCountsSQL = "UPDATE pg_class SET relallvisible = 0 WHERE relname = 'visits'"
		uselessIndex   = "CREATE INDEX useless ON public.visits (id)"
	)
	sourceServer, cloneServer := pgtest.Primary(t), pgtest.Primary(t)
	source, clone := sourceServer.Config(t, "postgres"), cloneServer.Config(t, "postgres")
	pgtest.Exec(t, source, tableSQL, "VACUUM ANALYZE visits", staleCountsSQL)
	pgtest.Exec(t, clone, tableSQL, "VACUUM ANALYZE visits", "COMMENT ON DATABASE postgres IS 'hotleaf: disposable'")

	e := engine.New(func(context.Context, request.Data, engine.Reporter) (engine.Place, error) {
		return engine.Place{Config: source}, nil
	})
	defer e.Disconnect()
	parsed, err := queries.Parse("count", "SELECT count(*) FROM visits WHERE page < 1000", nil)
	if err != nil {
		t.Fatal(err)
	}
	r := request.Usual()
	r.Query, r.Clone = parsed[0], cloneServer.URL(pgtest.Superuser, "postgres")

	for _, c := range []struct {
		statements []string
		helps      bool
	}{
		{[]string{uselessIndex}, false}, // PostgreSQL 18 recounts here only if autovacuum is on
		{[]string{uselessIndex, "ANALYZE public.visits"}, false},
		{[]string{"ANALYZE public.visits"}, true},
	} {
		pgtest.Exec(t, clone, staleCountsSQL)
		search := Search{Only: &advice.Finding{Fix: &advice.Fix{Statements: c.statements}}}
		result, err := search.Run(t.Context(), trial.Provider{Engine: e, Twins: new(private.Server)}, r, engine.Silent)
		if err != nil {
			t.Fatal(err)
		}
		tried := result.best()
		if tried.state != measured || tried.helps() != c.helps {
			t.Errorf("%q: want a measured gain: %t, got %q", c.statements, c.helps, result.verdict())
		}
		replanned := float64(tried.after.Plan.Total.Buffers.Shared()*10) < result.likeness.SourceBlocks.Value
		if !replanned && len(c.statements) > 1 {
			t.Errorf("%q: the recount did not change the plan: %q", c.statements, result.verdict())
		}
		if said := strings.Contains(strings.Join(result.notices, " "), "row and page counts"); said != replanned {
			t.Errorf("%q: the plan changed: %t, and the notices are %q", c.statements, replanned, result.notices)
		}
	}
}
