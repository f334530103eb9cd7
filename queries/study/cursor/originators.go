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
// The JSON names are part of the format of checkpoints.
type Originator struct {
	ID      int32 `json:"originator"`
	Lowest  int64 `json:"lowest"`
	Highest int64 `json:"highest"`
}

// at returns the cursor that has seen this percentage of the range.
func (o Originator) at(percent float64) int64 {
	if percent == 0 {
		return max(0, o.Lowest-1)
	}
	return min(o.Highest, o.Lowest+int64(float64(o.Highest-o.Lowest)*percent/100))
}

const (
	listedSQL = `
WITH known AS (SELECT originator_node_id AS id, originator_sequence_id AS last FROM gateway_envelopes_latest)`

	// This hops from one originator to the next along the primary key.
	hoppedSQL = `
WITH RECURSIVE hops (id) AS (
    (SELECT originator_node_id FROM gateway_envelopes_meta ORDER BY 1 LIMIT 1)
    UNION ALL
    SELECT (SELECT originator_node_id FROM gateway_envelopes_meta WHERE originator_node_id > hops.id ORDER BY 1 LIMIT 1)
    FROM hops WHERE id IS NOT NULL
), known AS (SELECT id, 0::bigint AS last FROM hops WHERE id IS NOT NULL)`

	// Two probes of the primary key for each originator. One without rows stands at its last sequence.
	rangesSQL = `
SELECT id,
       coalesce((SELECT originator_sequence_id FROM gateway_envelopes_meta WHERE originator_node_id = id ORDER BY 1 LIMIT 1), last),
       coalesce((SELECT originator_sequence_id FROM gateway_envelopes_meta WHERE originator_node_id = id ORDER BY 1 DESC LIMIT 1), last)
FROM known
ORDER BY 1`
)

// ReadOriginators returns the originators that gateway_envelopes_latest lists. If that table is
// absent or empty, it finds them in the meta table, without a scan.
func ReadOriginators(ctx context.Context, tx *db.Tx, hasLatest bool) ([]Originator, error) {
	if hasLatest {
		listed, err := db.Select(ctx, tx, pgx.RowToStructByPos[Originator], listedSQL+rangesSQL)
		if err != nil || len(listed) > 0 {
			return listed, err
		}
	}
	return db.Select(ctx, tx, pgx.RowToStructByPos[Originator], hoppedSQL+rangesSQL)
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
