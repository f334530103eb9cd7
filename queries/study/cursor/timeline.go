package cursor

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
)

// A Timeline is a span of gateway time, with both ends included.
type Timeline struct{ First, Last time.Time }

// Boundaries cuts the timeline into even slices, and returns their edges: one more than there
// are slices. They are whole milliseconds, as a token holds.
func (t Timeline) Boundaries(slices int) []time.Time {
	first, end := t.First.UnixMilli(), t.Last.UnixMilli()
	edges := make([]time.Time, slices+1)
	for i := range edges {
		edges[i] = time.UnixMilli(first + (end-first)*int64(i)/int64(slices)).UTC()
	}
	return edges
}

func rangeArrays(originators []Originator) (ids, lowest, highest string) {
	var nodes []int32
	var lows, highs []int64
	for _, o := range originators {
		nodes, lows, highs = append(nodes, o.ID), append(lows, o.Lowest), append(highs, o.Highest)
	}
	return db.Ints(nodes), db.Ints(lows), db.Ints(highs)
}

const timelineSQL = `
SELECT min(edge.gateway_time), max(edge.gateway_time)
FROM unnest($1::int[], $2::bigint[], $3::bigint[]) AS o (id, lowest, highest),
     unnest(ARRAY[o.lowest, o.highest]) AS wanted (sequence),
     LATERAL (SELECT gateway_time FROM gateway_envelopes_meta
              WHERE originator_node_id = o.id AND originator_sequence_id >= wanted.sequence
              ORDER BY originator_sequence_id LIMIT 1) AS edge
HAVING count(*) > 0`

// ReadTimeline returns the time that the originators' ranges span, from the rows at their ends.
func ReadTimeline(ctx context.Context, tx *db.Tx, originators []Originator) (Timeline, error) {
	ids, lowest, highest := rangeArrays(originators)
	spans, err := db.Select(ctx, tx, pgx.RowToStructByPos[Timeline], timelineSQL, ids, lowest, highest)
	if err != nil {
		return Timeline{}, err
	}
	if len(spans) == 0 {
		return Timeline{}, errors.New("gateway_envelopes_meta has no rows, so hotleaf cannot find the cursors for a time")
	}
	return spans[0], nil
}

// Each step probes the primary key for the first row from the middle on, and halves the range.
// Everything up to low is before the time, and nothing after high is.
const clocksAtSQL = `
WITH RECURSIVE search (position, at, id, low, high) AS (
    SELECT t.position, t.at, o.id, o.lowest - 1, o.highest
    FROM unnest($4::timestamp[]) WITH ORDINALITY AS t (at, position), unnest($1::int[], $2::bigint[], $3::bigint[]) AS o (id, lowest, highest)
    UNION ALL
    SELECT position, at, id,
           CASE WHEN probe.gateway_time < at THEN probe.originator_sequence_id ELSE low END,
           CASE WHEN probe.gateway_time < at THEN high ELSE high - (high - low) / 2 - 1 END
    FROM search
    LEFT JOIN LATERAL (
        SELECT originator_sequence_id, gateway_time FROM gateway_envelopes_meta
        WHERE originator_node_id = id AND originator_sequence_id BETWEEN high - (high - low) / 2 AND high
        ORDER BY originator_sequence_id LIMIT 1
    ) AS probe ON true
    WHERE low < high
)
SELECT position, id, greatest(low, 0) FROM search WHERE low >= high`

// ClocksAt returns, for each time, the clock of a client that has seen every row before it and
// none from it on. It needs no index on time, only that time rises with sequence.
func ClocksAt(ctx context.Context, tx *db.Tx, originators []Originator, times []time.Time) ([]Clock, error) {
	clocks, texts := make([]Clock, len(times)), make([]string, len(times))
	for i, t := range times {
		clocks[i], texts[i] = Clock{}, t.UTC().Format("2006-01-02 15:04:05.999999")
	}
	type found struct {
		Position int
		Node     int32
		Sequence int64
	}
	ids, lowest, highest := rangeArrays(originators)
	all, err := db.Select(ctx, tx, pgx.RowToStructByPos[found], clocksAtSQL, ids, lowest, highest, db.Texts(texts))
	for _, f := range all {
		clocks[f.Position-1][f.Node] = f.Sequence
	}
	return clocks, err
}

// Writers that commit side by side leave times a little out of order, which does no harm.
const disorderSQL = `
SELECT DISTINCT id FROM (
    SELECT id, gateway_time, lag(gateway_time) OVER (PARTITION BY id ORDER BY originator_sequence_id) AS earlier
    FROM (` + sampleRowsSQL + `) AS sample
) AS pairs
WHERE gateway_time < earlier - interval '1 second'
ORDER BY id`

// Disordered returns the originators whose time falls somewhere, in a sample, as their sequence rises.
func Disordered(ctx context.Context, tx *db.Tx, originators []Originator) ([]string, error) {
	ids, lowest, highest := rangeArrays(originators)
	return db.Select(ctx, tx, pgx.RowTo[string], disorderSQL, ids, lowest, highest)
}
