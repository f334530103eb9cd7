package db

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Counters is what the server has counted for the user's tables and indexes, inside triggers too.
type Counters struct {
	Buffers int64
	Changed int64 // rows inserted, updated or deleted
	Counted bool  // false if track_counts is off
}

// Objects that initdb makes have OIDs below 16384. The catalog is left out, as a session reads it only until it has it cached.
const countersSQL = `
	SELECT coalesce(pg_catalog.sum(pg_catalog.pg_stat_get_xact_blocks_fetched(oid)), 0)::pg_catalog.int8,
		coalesce(pg_catalog.sum(pg_catalog.pg_stat_get_xact_tuples_inserted(oid) + pg_catalog.pg_stat_get_xact_tuples_updated(oid)
			+ pg_catalog.pg_stat_get_xact_tuples_deleted(oid)), 0)::pg_catalog.int8,
		pg_catalog.current_setting('track_counts')::pg_catalog.bool
	FROM pg_catalog.pg_class WHERE oid >= 16384`

// Count returns how far work moves the counters. They may start above zero, with what earlier transactions have not yet reported.
func (tx *Tx) Count(ctx context.Context, work func() error) (Counters, error) {
	before, err := tx.counters(ctx)
	if err == nil {
		err = work()
	}
	if err != nil {
		return Counters{}, err
	}
	after, err := tx.counters(ctx)
	return Counters{after.Buffers - before.Buffers, after.Changed - before.Changed, after.Counted}, err
}

func (tx *Tx) counters(ctx context.Context) (now Counters, err error) {
	err = tx.Patiently(ctx, func() error {
		found, err := Select(ctx, tx, pgx.RowToStructByPos[Counters], countersSQL)
		if err == nil {
			now = found[0]
		}
		return err
	})
	return now, err
}

// FireDeferred runs the triggers and foreign-key checks that wait for COMMIT, and so would never run.
// One that rejects the rows is no error, since the application may put them right before it commits. But it stops the others.
func (tx *Tx) FireDeferred(ctx context.Context) (rejected bool, _ error) {
	const brokenConstraint, raisedByFunction = "23", "P0"
	err := tx.Attempt(ctx, func() error { return tx.exec(ctx, "SET CONSTRAINTS ALL IMMEDIATE") })
	server, ok := errors.AsType[*pgconn.PgError](err)
	if ok && (strings.HasPrefix(server.Code, brokenConstraint) || strings.HasPrefix(server.Code, raisedByFunction)) {
		return true, nil
	}
	return false, err
}
