package db

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"
)

// grace is how long past its timeout the server has to report it, before hotleaf cancels the statement itself.
const grace = 2 * time.Second

// send makes one exchange with the server under the policy's timeout.
func (tx *Tx) send(ctx context.Context, exchange func(context.Context) error) error {
	return tx.await(ctx, time.Now(), tx.policy.Timeout, exchange)
}

// await makes one exchange for a statement that began at some time. It gives up on a server that does not enforce the timeout,
// such as a frozen one or one behind a dead link. It turns an error from the driver into one that a user can act on.
func (tx *Tx) await(ctx context.Context, began time.Time, timeout time.Duration, exchange func(context.Context) error) error {
	timeout = min(timeout, longestTimeout)
	bounded, cancel := context.WithTimeout(ctx, timeout+grace)
	defer cancel()
	err := exchange(bounded)
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// The server's words are in its own language, so the clock tells a timeout from someone's cancel, or from NOWAIT.
	waited := time.Since(began)
	server, fromServer := errors.AsType[*pgconn.PgError](err)
	switch closed := tx.conn.pg.IsClosed(); {
	case closed && fromServer:
		return fmt.Errorf("%w: %s", ErrLost, server.Message)
	case closed && bounded.Err() != nil:
		return &UnansweredError{After: timeout, conn: tx.conn, pid: tx.conn.pg.PID()}
	case closed:
		return ErrLost
	case !fromServer:
		return err
	case server.Code == pgerrcode.QueryCanceled && outlasts(waited, timeout):
		return &TimeoutError{timeout}
	case server.Code == pgerrcode.LockNotAvailable && outlasts(waited, lockTimeout):
		return fmt.Errorf("%w, and hotleaf stopped waiting for the lock after %s. Try again when that session has finished", errLocked, lockTimeout)
	default:
		return &serverError{cause: server, masked: ctx.Value(maskedErrors{}) != nil}
	}
}

// outlasts allows for a server that counts whole milliseconds, on a clock of its own.
func outlasts(waited, limit time.Duration) bool {
	return waited >= (limit - limit/100).Truncate(time.Millisecond)
}

// exec uses the extended protocol, in which the server itself refuses a second statement.
func (tx *Tx) exec(ctx context.Context, sql string, args ...[]byte) error {
	return tx.send(ctx, func(ctx context.Context) error {
		_, err := tx.conn.pg.ExecParams(ctx, sql, args, nil, nil, nil).Close()
		return err
	})
}

// execBatch runs hotleaf's own statements in one round trip.
func (tx *Tx) execBatch(ctx context.Context, timeout time.Duration, batch *pgconn.Batch) (results []*pgconn.Result, err error) {
	err = tx.await(ctx, time.Now(), timeout, func(ctx context.Context) error {
		results, err = tx.conn.pg.ExecBatch(ctx, batch).ReadAll()
		return err
	})
	return results, err
}

// script runs several of hotleaf's own statements.
func (tx *Tx) script(ctx context.Context, sql string) error {
	return tx.send(ctx, func(ctx context.Context) error { return tx.conn.pg.Exec(ctx, sql).Close() })
}

// cleanUp removes something that a rollback would leave in the session, even after the context has ended.
// If that fails, it disconnects in mid-transaction, which makes a pooler end the server's session too.
func (tx *Tx) cleanUp(ctx context.Context, sql string) error {
	cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTime)
	defer cancel()
	err := tx.exec(cleanup, sql)
	if err != nil {
		tx.conn.Close()
	}
	return err
}

// textArgs writes arguments for the driver. An empty one stays an empty text, and is not NULL.
func textArgs(args ...string) [][]byte {
	values := make([][]byte, len(args))
	for i, arg := range args {
		values[i] = []byte(arg)
	}
	return values
}
