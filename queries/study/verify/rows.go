// Package verify checks the rows that a variant returns against a plain reference query.
package verify

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/study/cursor"
)

// A Row is one envelope, without its payload.
type Row struct {
	Node     int32
	Sequence int64
	Topic    string // raw bytes
	Bytes    int    // of all its columns, as delivered
}

// A rowKey identifies a row.
type rowKey struct {
	node     int32
	sequence int64
}

// key returns the row's primary key.
func (r Row) key() rowKey { return rowKey{r.Node, r.Sequence} }

func (r Row) String() string {
	topic := hex.EncodeToString([]byte(r.Topic))
	if len(topic) > 12 {
		topic = topic[:12] + "…"
	}
	return fmt.Sprintf("originator %d, sequence %d, topic %s", r.Node, r.Sequence, topic)
}

// RowJSON writes the members of a row.
func RowJSON(o doc.Object, r Row) {
	o.Int("originator", int64(r.Node))
	o.Int("sequence", r.Sequence)
	o.Text("topic", hex.EncodeToString([]byte(r.Topic)))
}

// Fetch runs a query and returns its page.
func Fetch(ctx context.Context, tx *db.Tx, call db.Call) ([]Row, error) {
	var page []Row
	var row Row
	var topic []byte
	var targets []any
	err := tx.Fetch(ctx, call, func(result pgx.CollectableRow) error {
		if targets == nil {
			columns := result.FieldDescriptions()
			targets = make([]any, len(columns))
			for name, target := range map[string]any{"originator_node_id": &row.Node, "originator_sequence_id": &row.Sequence, "topic": &topic} {
				at := slices.IndexFunc(columns, func(c pgconn.FieldDescription) bool { return c.Name == name })
				if at < 0 {
					return fmt.Errorf("its rows cannot be checked, as it returns no column named %s", name)
				}
				targets[at] = target
			}
		}
		if err := result.Scan(targets...); err != nil {
			return err
		}
		row.Topic, row.Bytes = string(topic), 0
		for _, value := range result.RawValues() {
			row.Bytes += len(value)
		}
		page = append(page, row)
		return nil
	})
	return page, err
}

// The reference states the contract and nothing else. It shares no SQL with any variant.
const referenceSQL = `
SELECT e.originator_node_id, e.originator_sequence_id, e.topic
FROM gateway_envelopes_meta AS e, unnest($1::bytea[], $2::int[], $3::bigint[]) AS seen (topic, originator, up_to)
WHERE (e.topic, e.originator_node_id) = (seen.topic, seen.originator) AND seen.up_to < e.originator_sequence_id
ORDER BY 1, 2
LIMIT nullif($4::bigint, 0)`

// Wanted returns the first limit rows past each topic's own cursor, by originator and sequence. A limit of 0 means all.
func Wanted(ctx context.Context, tx *db.Tx, cursors cursor.Set, limit int) ([]Row, error) {
	v := cursors.Values(true, cursor.Page{Limit: limit})
	return db.Select(ctx, tx, scanRow, referenceSQL, v["cursor_topics"], v["cursor_node_ids"], v["cursor_seq_ids"], v["row_limit"])
}

func scanRow(result pgx.CollectableRow) (Row, error) {
	var row Row
	var topic []byte
	err := result.Scan(&row.Node, &row.Sequence, &topic)
	row.Topic = string(topic)
	return row, err
}
