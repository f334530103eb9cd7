package db

import (
	"context"
	"fmt"
	"strconv"
	"time"
)

// An UnansweredError is a statement that passed its timeout and then ignored the request to cancel it, so that hotleaf disconnected.
// The network may have failed, or the server may be in a step that cannot be interrupted, such as JIT compilation. It wraps ErrLost.
type UnansweredError struct {
	After time.Duration

	conn *Conn
	pid  uint32
}

func (e *UnansweredError) Unwrap() error { return ErrLost }

func (e *UnansweredError) Error() string {
	return fmt.Sprintf("%v: the query timed out after %s, and the server did not answer the request to cancel it. "+
		"Check the network, and whether the query is still in pg_stat_activity", ErrLost, e.After)
}

// AwaitEnd waits, up to a limit, for the statement's session to end. Until then it holds its locks and slows other queries.
// If there is no error, the server can be reached, so the statement was only slow.
func (e *UnansweredError) AwaitEnd(ctx context.Context, limit time.Duration) (ended bool, err error) {
	const (
		endedSQL = "SELECT NOT EXISTS (SELECT FROM pg_catalog.pg_stat_activity WHERE pid = $1)"
		pause    = 200 * time.Millisecond
	)
	// The lost connection may still be inside a rehearsal, and then it refuses to connect again.
	watcher := &Conn{config: e.conn.config, types: e.conn.types}
	defer watcher.Close()
	deadline := time.Now().Add(limit)
	for {
		ended, err = Get(ctx, watcher, Policy{}, func(tx *Tx) (bool, error) {
			return SelectOne[bool](ctx, tx, endedSQL, strconv.Itoa(int(e.pid)))
		})
		if ended || err != nil || time.Now().After(deadline) {
			return ended, err
		}
		time.Sleep(pause)
	}
}
