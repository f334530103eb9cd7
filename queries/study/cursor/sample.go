package cursor

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
)

// Sixteen short runs of the primary key, at even steps along each originator's range.
const sampleRowsSQL = `
SELECT DISTINCT o.id, m.*
FROM unnest($1::int[], $2::bigint[], $3::bigint[]) AS o (id, lowest, highest),
     generate_series(0, 15) AS step,
     LATERAL (
         SELECT originator_sequence_id, gateway_time, topic FROM gateway_envelopes_meta
         WHERE originator_node_id = o.id AND originator_sequence_id >= o.lowest + (o.highest - o.lowest) / 16 * step
         ORDER BY originator_sequence_id LIMIT 500
     ) AS m`

// SampleTopics returns the topics in a few thousand rows of each originator, the busiest first.
func SampleTopics(ctx context.Context, tx *db.Tx, originators []Originator) ([]string, error) {
	ids, lowest, highest := rangeArrays(originators)
	return db.Select(ctx, tx, func(row pgx.CollectableRow) (string, error) {
		topic, err := pgx.RowTo[[]byte](row)
		return string(topic), err
	}, "SELECT topic FROM ("+sampleRowsSQL+") AS sample GROUP BY topic ORDER BY count(*) DESC, topic", ids, lowest, highest)
}
