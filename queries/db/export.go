package db

import (
	"context"
	"io"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/sqleffects"
)

// exportSettings make names come with their schemas, values read back as they were, and a row policy an error rather than fewer rows.
const exportSettings = `SET LOCAL search_path = pg_catalog; SET LOCAL row_security = off; SET LOCAL jit = off;
	SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3;
	SET LOCAL lc_monetary = 'C'; SET LOCAL quote_all_identifiers = off;
	SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL synchronize_seqscans = off; SET LOCAL enable_seqscan = on`

// An Export reads definitions and rows for a twin, all in one snapshot. It takes only hotleaf's own SQL.
type Export struct{ tx *Tx }

// Export runs work in a read-only transaction, as the role if there is one. The limit is for each statement.
func (c *Conn) Export(ctx context.Context, role string, limit time.Duration, work func(*Export) error) error {
	return c.Do(ctx, Policy{Role: role, Timeout: limit, Snapshot: true}, func(tx *Tx) error {
		err := tx.script(ctx, exportSettings)
		if err != nil {
			return err
		}
		return work(&Export{tx})
	})
}

// Select returns the one column of a look-up.
func (e *Export) Select(ctx context.Context, sql string, args ...string) ([]string, error) {
	return Select(ctx, e.tx, pgx.RowTo[string], sql, args...)
}

// CopyTo writes a query's rows in COPY's format and in their physical order, with one Write for each.
func (e *Export) CopyTo(ctx context.Context, query string, binary bool, w io.Writer) error {
	effects, err := sqleffects.Classify(query)
	if err != nil {
		return err
	}
	err = refusal(effects, true, false)
	if err != nil {
		return err
	}
	sql := "COPY (" + query + ") TO STDOUT"
	if binary {
		sql += " (FORMAT binary)"
	}
	// Ending the attempt gives back the locks on the table's indexes, of which a server has room for only some thousands.
	return e.tx.Attempt(ctx, func() error {
		err := e.tx.script(ctx, "SET LOCAL enable_indexscan = off; SET LOCAL enable_bitmapscan = off")
		if err != nil {
			return err
		}
		return e.tx.send(ctx, func(ctx context.Context) error {
			_, err := e.tx.conn.pg.CopyTo(ctx, w, sql+OwnMark)
			return err
		})
	})
}

// Hold takes the lock that any read takes on a table, until the end. It keeps out a TRUNCATE, which no snapshot withstands.
func (e *Export) Hold(ctx context.Context, table string) error {
	return e.tx.exec(ctx, "LOCK TABLE "+table+" IN ACCESS SHARE MODE")
}
