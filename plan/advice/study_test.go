package advice_test

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/introspect"
	"example.com/hotleaf/queries/study"
)

// cursorsSQL puts 200 topics at 20% of each originator's sequence.
const cursorsSQL = `SELECT ARRAY[array_agg(topic_of(r))::text, array_agg(node)::text, array_agg(seq)::text]
FROM generate_series(10001, 10200) AS r, (
	SELECT originator_node_id, percentile_disc(0.2) WITHIN GROUP (ORDER BY originator_sequence_id) FROM gateway_envelopes_meta GROUP BY 1
) AS o (node, seq)`

func TestV3b(t *testing.T) {
	q, err := study.Variant("V3b")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ dataset, indexes, cause string }{
		{"hotspot", "legacy", "index-missing"}, {"pruned", "legacy", "dead-entries"}, {"hotspot", "final", ""}, {"hotspot", "covering", ""},
	} {
		at := pgtest.Prepare(t, fixtures.Spec{Dataset: c.dataset, Indexes: c.indexes})
		conn, policy := db.New(at.Config), db.Policy{Settings: map[string]string{"search_path": at.SearchPath}}
		t.Cleanup(conn.Close)
		for name, value := range at.Settings {
			policy.Settings[name] = value
		}
		var a *analysis.Analysis
		if err := conn.Do(t.Context(), policy, func(tx *db.Tx) error {
			cursors, err := db.Select(t.Context(), tx, pgx.RowTo[[]string], cursorsSQL)
			if err != nil {
				return err
			}
			out, err := tx.Explain(t.Context(), db.Call{Query: q, Values: map[string]string{
				"cursor_topics": cursors[0][0], "cursor_node_ids": cursors[0][1], "cursor_seq_ids": cursors[0][2], "rows_per_entry": "50", "row_limit": "500",
			}}, db.Detail{})
			if err != nil {
				return err
			}
			p := plantest.Parse(t, string(out))
			known, err := introspect.ForPlans(t.Context(), tx, []*plan.Plan{p})
			a = analysis.OfQuery(p, known, q.Source)
			return err
		}); err != nil {
			t.Fatal(err)
		}
		if c.cause == "" && len(a.Findings) > 0 || c.cause != "" && find(a, c.cause) == nil {
			t.Errorf("%s with %s, want %q:%s", c.dataset, c.indexes, c.cause, describe(a))
		}
	}
}
