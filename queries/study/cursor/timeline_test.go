package cursor_test

import (
	"maps"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"pgregory.net/rapid"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/study/cursor"
)

func TestForgedCursorsAgreeWithAScan(t *testing.T) {
	// Sequences with growing gaps, and times that repeat.
	conn := db.New(pgtest.Empty(t, `
		CREATE TABLE gateway_envelopes_meta (originator_node_id int, originator_sequence_id bigint, gateway_time timestamp, topic bytea,
			PRIMARY KEY (originator_node_id, originator_sequence_id));
		INSERT INTO gateway_envelopes_meta
		SELECT node, 1 + g * g * g * node, timestamp '2026-01-01' + (g / 3 + node) * interval '1 s' FROM generate_series(1, 3) node, generate_series(0, 299) g`))
	defer conn.Close()
	ctx, start := t.Context(), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	plantest.Check(t, func(t *rapid.T) {
		at := start.Add(time.Duration(rapid.IntRange(-4, 212).Draw(t, "half-seconds")) * time.Second / 2)
		err := conn.Do(ctx, db.Policy{}, func(tx *db.Tx) error {
			originators, err := cursor.ReadOriginators(ctx, tx, false)
			if err != nil {
				return err
			}
			forged, err := cursor.ClocksAt(ctx, tx, originators, []time.Time{at})
			if err != nil {
				return err
			}
			want := cursor.Clock{}
			_, err = db.Select(ctx, tx, func(row pgx.CollectableRow) (node int32, err error) {
				var sequence int64
				err = row.Scan(&node, &sequence)
				want[node] = sequence
				return node, err
			}, `SELECT originator_node_id, coalesce(max(originator_sequence_id) FILTER (WHERE gateway_time < $1), 0)
				FROM gateway_envelopes_meta GROUP BY 1`, at.Format("2006-01-02 15:04:05.9"))
			if len(want) != 3 || !maps.Equal(forged[0], want) {
				t.Errorf("forged %v, want %v", forged[0], want)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}
