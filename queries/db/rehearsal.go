package db

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/lazyregexp"
)

// Disposable is the comment that a database must have before anything is built in it.
const Disposable = "hotleaf: disposable"

// ErrNotDisposable is returned for a database without that comment.
var ErrNotDisposable = &RefusedError{"hotleaf builds indexes and other fixes only in a database whose comment is '" + Disposable + "'"}

// buildLimit is how long one statement of a rehearsal may take.
const buildLimit = time.Hour

// building matches the statements that a rollback undoes. None of them can end the transaction.
var building = lazyregexp.New(`(?i)^\s*(CREATE|ALTER|DROP|ANALYZE|REINDEX|CLUSTER|INSERT|SET\s+LOCAL)\b`)

// A Rehearsal is a transaction in which a disposable database is changed. It has no way to commit.
// While it lasts, the Conn's own transactions are savepoints within it, and so see the changes.
type Rehearsal struct{ *Tx }

// Rehearse runs work in a rehearsal, with these settings, and rolls it back whatever happens.
func (c *Conn) Rehearse(ctx context.Context, settings map[string]string, work func(Rehearsal) error) error {
	return c.Do(ctx, Policy{Timeout: buildLimit, Settings: settings, AllowWrites: true, Snapshot: true}, func(tx *Tx) error {
		// In the same transaction, since a pooler or a list of hosts may lead elsewhere in the next.
		err := tx.CheckDisposable(ctx)
		if err != nil {
			return err
		}
		c.rehearsal = tx
		defer func() { c.rehearsal = nil }()
		return work(Rehearsal{tx})
	})
}

// CheckDisposable returns ErrNotDisposable unless the catalog has the comment.
func (tx *Tx) CheckDisposable(ctx context.Context) error {
	comments, err := Select(ctx, tx, pgx.RowTo[string], `
		SELECT s.description FROM pg_catalog.pg_shdescription AS s
		JOIN pg_catalog.pg_database AS d ON d.oid OPERATOR(pg_catalog.=) s.objoid AND d.tableoid OPERATOR(pg_catalog.=) s.classoid
		WHERE d.datname OPERATOR(pg_catalog.=) pg_catalog.current_database()`)
	if err != nil {
		return err
	}
	if len(comments) != 1 || comments[0] != Disposable {
		return ErrNotDisposable
	}
	return nil
}

// Build runs one statement that changes the database.
func (r Rehearsal) Build(ctx context.Context, statement string) error {
	if !building().MatchString(statement) {
		return &RefusedError{"a rollback cannot undo " + statement}
	}
	return r.exec(ctx, statement)
}
