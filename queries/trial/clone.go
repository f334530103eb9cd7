package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/dsn"
	"example.com/hotleaf/queries/engine"
)

// openClone connects to the user's disposable server, and refuses any other.
func (d *Database) openClone(ctx context.Context) error {
	d.progress(engine.Progress{Step: "Connecting to the clone", Fraction: -1})
	config, err := dsn.Parse(d.request.Clone)
	if err != nil {
		return fmt.Errorf("--clone: %w", err)
	}
	d.site = d.source.StandIn(engine.Place{Config: config}, db.New(config))
	err = d.site.Conn.Do(ctx, db.Policy{}, func(tx *db.Tx) error {
		err := d.checkElsewhere(ctx, tx)
		if err != nil {
			return err
		}
		return tx.CheckDisposable(ctx)
	})
	d.site.Origin = d.site.Conn.Origin()
	switch {
	case errors.Is(err, db.ErrNotDisposable):
		err = fmt.Errorf("%w. If %s is a copy that nobody relies on, connect to it and run: COMMENT ON DATABASE %s IS %s",
			err, d.site.Origin.Name, sqltext.Identifier(config.Database), sqltext.Quote(db.Disposable))
	case errors.Is(err, db.ErrPassword):
		err = errors.New(err.Error()) // the explorer would ask for the source's
	case err == nil && d.site.Origin.Standby:
		err = errors.New("it is a standby, so no index can be built on it. Promote it first")
	}
	if err != nil {
		return fmt.Errorf("--clone: %w", err)
	}
	d.site.Origin.Name = "clone " + d.site.Origin.Name
	return nil
}

// checkElsewhere refuses a clone that is the source's server, under whatever address, or the primary that the source follows.
func (d *Database) checkElsewhere(ctx context.Context, clone *db.Tx) error {
	if !d.isClone() {
		return nil
	}
	// A restored snapshot has its original's system identifier, but two servers do not start in the same microsecond.
	const startSQL = "SELECT pg_catalog.encode(pg_catalog.timestamptz_send(pg_catalog.pg_postmaster_start_time()), 'hex')"
	there, err := db.Select(ctx, clone, pgx.RowTo[string], startSQL)
	if err != nil {
		return err
	}
	return d.source.Conn.Do(ctx, db.Policy{}, func(tx *db.Tx) error {
		here, err := db.Select(ctx, tx, pgx.RowTo[string], startSQL)
		if err != nil {
			return err
		}
		if here[0] == there[0] {
			return &db.RefusedError{Reason: "the clone is the server that --dsn names. Give another server, such as a restored snapshot"}
		}
		if d.source.Origin.Standby && tx.CheckDisposable(ctx) == nil {
			return &db.RefusedError{Reason: "--dsn names a standby, and the clone may be its primary. Both are marked as disposable, and a standby copies that mark from its primary. Give another server to --clone"}
		}
		return nil
	})
}

// alterClone is alterByRollback, and also reports a recount. An index build and ANALYZE write their counts of rows and pages
// to pg_class in place, so no rollback undoes that. Only a commit could put them back, and hotleaf never commits on a clone.
func (d *Database) alterClone(ctx context.Context, statements []string, measure func(*engine.Site) error) (Build, error) {
	before, err := d.countsDigest(ctx)
	if err != nil {
		return Build{}, err
	}
	build, err := d.alterByRollback(ctx, statements, measure)
	after, failure := d.countsDigest(ctx)
	build.Recounted = after != before
	return build, cmp.Or(err, failure)
}

// countsDigest changes whenever the counts of any table or index do.
func (d *Database) countsDigest(ctx context.Context) (int64, error) {
	return db.Get(ctx, d.site.Conn, db.Policy{}, func(tx *db.Tx) (int64, error) {
		return db.SelectOne[int64](ctx, tx, `
			SELECT pg_catalog.sum(pg_catalog.hashtext(pg_catalog.concat_ws(' ', oid, relpages, reltuples, relallvisible)))
			FROM pg_catalog.pg_class WHERE relpersistence <> 't'`)
	})
}
