package db

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"
)

var errLocked = errors.New("another session has locked a table or a row that the query needs")

// IsTransient reports whether a statement failed because of the state of the server, and not because of what it says.
func IsTransient(err error) bool {
	if server, ok := errors.AsType[*pgconn.PgError](err); ok {
		// These are the classes for connections, rollbacks, resources, an operator's intervention and the operating system.
		classes := []string{"08", "40", "53", "57", "58"}
		return server.Code == pgerrcode.LockNotAvailable || slices.Contains(classes, server.Code[:min(2, len(server.Code))])
	}
	return IsTimeout(err) || errors.Is(err, errLocked) || errors.Is(err, ErrLost) || errors.Is(err, context.Canceled)
}

// IsFatal reports whether an error ends all further work, and not only that on one query.
func IsFatal(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, ErrLost))
}
