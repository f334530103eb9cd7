package cursor

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
)

// An Originator is a node that publishes rows, with the range of its live sequence numbers.
type Originator struct {
	ID              int32
	Lowest, Highest int64
}

// at returns the cursor that has seen this percentage of the range.
func (o Originator) at(percent float64) int64 {
	if percent == 0 {
		return max(0, o.Lowest-1)
	}
	return min(o.Highest, o.Lowest+int64(float64(o.Highest-o.Lowest)*percent/100))
}

// Two probes of the primary key for each originator. One without rows stands at its last sequence.
const originatorsSQL = `
SELECT l.originator_node_id,
       coalesce((SELECT m.originator_sequence_id FROM gateway_envelopes_meta AS m
                 WHERE m.originator_node_id = l.originator_node_id ORDER BY 1 LIMIT 1), l.originator_sequence_id),
       coalesce((SELECT m.originator_sequence_id FROM gateway_envelopes_meta AS m
                 WHERE m.originator_node_id = l.originator_node_id ORDER BY 1 DESC LIMIT 1), l.originator_sequence_id)
FROM gateway_envelopes_latest AS l
ORDER BY 1`

// ReadOriginators asks the database for every known originator.
func ReadOriginators(ctx context.Context, tx *db.Tx) ([]Originator, error) {
	return db.Select(ctx, tx, pgx.RowToStructByPos[Originator], originatorsSQL)
}

const originatorsLifetime = 5 * time.Minute

// An OriginatorCache keeps one database's originators for five minutes. Its zero value is
// ready, and it is safe for concurrent use.
type OriginatorCache struct {
	mu      sync.Mutex
	list    []Originator
	expires time.Time
}

// Get returns the originators, and calls load if they are not fresh. Callers that arrive
// during a load wait for its result. A failure is not kept.
func (c *OriginatorCache) Get(load func() ([]Originator, error)) ([]Originator, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !time.Now().Before(c.expires) {
		list, err := load()
		if err != nil {
			return nil, err
		}
		c.list, c.expires = list, time.Now().Add(originatorsLifetime)
	}
	return slices.Clone(c.list), nil
}
