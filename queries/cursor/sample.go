package cursor

import (
	"context"
	"strconv"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
)

const (
	samplePoints = 16
	sampleRows   = 500
)

// Short runs of the primary key, at even steps along each originator's range.
const sampleSQL = `
SELECT topic
FROM (
    SELECT DISTINCT o.id, m.originator_sequence_id, m.topic
    FROM unnest($1::int[], $2::bigint[], $3::bigint[]) AS o (id, lowest, highest),
         generate_series(0, $4::int - 1) AS step,
         LATERAL (
             SELECT originator_sequence_id, topic FROM gateway_envelopes_meta
             WHERE originator_node_id = o.id AND originator_sequence_id >= o.lowest + (o.highest - o.lowest) / $4::int * step
             ORDER BY originator_sequence_id LIMIT $5::int
         ) AS m
) AS sample
GROUP BY topic
ORDER BY count(*) DESC, topic`

// SampleTopics returns the topics in a few thousand rows of each originator, the busiest first.
func SampleTopics(ctx context.Context, tx *db.Tx, originators []Originator) ([]string, error) {
	var ids []int32
	var lowest, highest []int64
	for _, o := range originators {
		ids, lowest, highest = append(ids, o.ID), append(lowest, o.Lowest), append(highest, o.Highest)
	}
	return db.Select(ctx, tx, func(row pgx.CollectableRow) (string, error) {
		topic, err := pgx.RowTo[[]byte](row)
		return string(topic), err
	}, sampleSQL, db.Ints(ids), db.Ints(lowest), db.Ints(highest), strconv.Itoa(samplePoints), strconv.Itoa(sampleRows))
}
