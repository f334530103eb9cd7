package db

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// cancelAgain is the wait before another request, since a server ignores one that comes before the statement starts.
	cancelAgain = 250 * time.Millisecond
	// cancelSettles lets a request reach its session, so that it cannot hit the rollback instead.
	cancelSettles = 50 * time.Millisecond
)

// A canceller stops the running statement when its context ends. Neither of pgx's will do: the default
// loses a race with exit, and the other hangs up on its request early, which crashes PgBouncer 1.18.
type canceller struct {
	pg            *pgconn.PgConn
	stopped, done chan struct{}
}

func (c *canceller) HandleCancel(context.Context) {
	deadline := time.Now().Add(cleanupTime)
	_ = c.pg.Conn().SetDeadline(deadline) // fails only on a closed socket
	c.stopped, c.done = make(chan struct{}), make(chan struct{})
	go func() {
		defer close(c.done)
		ctx, cancel := context.WithDeadline(context.Background(), deadline)
		defer cancel()
		// No request starts so late that the deadline would cut it short.
		for time.Until(deadline) > cleanupTime/2 {
			_ = c.pg.CancelRequest(ctx) // if none gets through, the deadline drops the connection
			select {
			case <-c.stopped:
				time.Sleep(cancelSettles)
				return
			case <-time.After(cancelAgain):
			}
		}
	}()
}

func (c *canceller) HandleUnwatchAfterCancel() {
	close(c.stopped)
	<-c.done
	_ = c.pg.Conn().SetDeadline(time.Time{})
}
