package replay

import (
	"context"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/queries/study/verify"
)

// A tally is what arrived, set against the reference.
type tally struct {
	Expected  int64 `json:"expected"`
	Delivered int64 `json:"delivered"`
	// Unexpected rows arrived but are not in the reference, as when they were deleted meanwhile.
	Unexpected int64     `json:"unexpected"`
	Examples   []example `json:"lost_examples"`
}

type example struct {
	Node     int32  `json:"originator"`
	Sequence int64  `json:"sequence"`
	Topic    []byte `json:"topic"`
}

const examples = 5

// A summary stands for a stream's rows, so that memory does not grow with their number.
type summary struct{ Stream, Count, Sum int64 }

const summarySQL = `
SELECT s.position - 1, count(*), (sum(e.originator_sequence_id) % 9223372036854775807)::bigint
FROM gateway_envelopes_meta AS e,
     unnest($1::bytea[], $2::int[], $3::bigint[], $4::bigint[]) WITH ORDINALITY AS s (topic, originator, after, up_to, position)
WHERE (e.topic, e.originator_node_id) = (s.topic, s.originator)
  AND s.after < e.originator_sequence_id AND e.originator_sequence_id <= s.up_to
GROUP BY s.position`

// upTo returns the last sequence that a stream should have delivered: the slice's end, or
// for a worker that was stopped early, as far as its cursor has come.
func (w *worker) upTo(stream int) int64 {
	end := w.to[stream%len(w.Nodes)]
	if w.Ended == paging {
		return min(end, w.Cursors[stream%len(w.Cursors)])
	}
	return end
}

// check compares each stream's count and sum with the reference's, and then row by row where they differ.
func (w *worker) check(ctx context.Context, log *rowLog) error {
	arrived, expected := make([]summary, len(w.from)), make([]summary, len(w.from))
	err := log.each(func(stream int, sequence int64) {
		if stream < len(arrived) {
			s := &arrived[stream]
			s.Count, s.Sum = s.Count+1, int64((uint64(s.Sum)+uint64(sequence))%math.MaxInt64)
		}
	})
	if err != nil {
		return err
	}
	var topics []string
	var nodes []int32
	var upTo []int64
	for stream := range w.from {
		topics, nodes = append(topics, w.topics[stream/len(w.Nodes)]), append(nodes, w.Nodes[stream%len(w.Nodes)])
		upTo = append(upTo, w.upTo(stream))
	}
	w.tally = tally{}
	return w.conn.Do(ctx, w.client.CheckPolicy, func(tx *db.Tx) error {
		found, err := db.Select(ctx, tx, pgx.RowToStructByPos[summary], summarySQL, db.Byteas(topics), db.Ints(nodes), db.Ints(w.from), db.Ints(upTo))
		for _, s := range found {
			expected[s.Stream] = summary{Count: s.Count, Sum: s.Sum}
		}
		for stream := 0; stream < len(expected) && err == nil; stream++ {
			want, got := expected[stream], arrived[stream]
			matched := min(want.Count, got.Count)
			// A stream that is only short needs no closer look once there are examples.
			if want != got && (got.Count >= want.Count || len(w.tally.Examples) < examples) {
				matched, err = w.matchRows(ctx, tx, log, stream, want.Count)
			}
			w.tally.Expected += want.Count
			w.tally.Delivered += matched
			w.tally.Unexpected += got.Count - matched
		}
		return err
	})
}

// matchRows counts the rows of a stream's reference that arrived, and notes some that did not.
func (w *worker) matchRows(ctx context.Context, tx *db.Tx, log *rowLog, stream int, count int64) (matched int64, err error) {
	var arrived []int64
	err = log.each(func(other int, sequence int64) {
		if other == stream {
			arrived = append(arrived, sequence)
		}
	})
	if err != nil || count == 0 {
		return 0, err
	}
	topic, node := w.topics[stream/len(w.Nodes)], w.Nodes[stream%len(w.Nodes)]
	wanted, err := verify.Wanted(ctx, tx, cursor.Set{Topics: []string{topic}, Clocks: []cursor.Clock{{node: w.from[stream]}}}, int(count))
	for _, row := range wanted {
		if _, ok := slices.BinarySearch(arrived, row.Sequence); ok {
			matched++
		} else if len(w.tally.Examples) < examples {
			w.tally.Examples = append(w.tally.Examples, example{node, row.Sequence, []byte(topic)})
		}
	}
	return matched, err
}
