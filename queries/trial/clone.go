package trial

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/dsn"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/tune"
)

// openClone connects to the user's disposable server, and refuses any other.
func openClone(ctx context.Context, source *engine.Site, r request.Request, progress engine.Reporter) (tune.Workshop, error) {
	progress(engine.Progress{Step: "Connecting to the clone", Fraction: -1})
	config, err := dsn.Parse(r.Clone)
	if err != nil {
		return nil, fmt.Errorf("--clone: %w", err)
	}
	w := &workshop{request: r, source: source, site: source.StandIn(engine.Place{Config: config}, db.New(config))}
	err = w.site.Conn.Do(ctx, db.Policy{}, func(tx *db.Tx) error {
		err := w.checkElsewhere(ctx, tx)
		if err != nil {
			return err
		}
		return tx.CheckDisposable(ctx)
	})
	w.site.Origin = w.site.Conn.Origin()
	switch {
	case errors.Is(err, db.ErrNotDisposable):
		err = fmt.Errorf("%w. If %s is a copy that nobody relies on, run this there yourself: COMMENT ON DATABASE %s IS %s",
			err, w.site.Origin.Name, sqltext.Identifier(config.Database), sqltext.Quote(db.Disposable))
	case errors.Is(err, db.ErrPassword):
		err = errors.New(err.Error()) // the explorer would ask for the source's
	case err == nil && w.site.Origin.Standby:
		err = errors.New("it is a standby, where nothing can be built. Promote it first")
	}
	if err != nil {
		_ = w.Close()
		return nil, fmt.Errorf("--clone: %w", err)
	}
	w.site.Origin.Name = "clone " + w.site.Origin.Name
	return w, nil
}

// checkElsewhere refuses a clone that is the source's server, under whatever address, or the primary that the source follows.
func (w *workshop) checkElsewhere(ctx context.Context, clone *db.Tx) error {
	if w.copy != nil {
		return nil
	}
	// A restored snapshot has its original's system identifier, but two servers do not start in the same microsecond.
	const startSQL = "SELECT pg_catalog.encode(pg_catalog.timestamptz_send(pg_catalog.pg_postmaster_start_time()), 'hex')"
	there, err := db.Select(ctx, clone, pgx.RowTo[string], startSQL)
	if err != nil {
		return err
	}
	return w.source.Conn.Do(ctx, db.Policy{}, func(tx *db.Tx) error {
		here, err := db.Select(ctx, tx, pgx.RowTo[string], startSQL)
		if err != nil {
			return err
		}
		if here[0] == there[0] {
			return &db.RefusedError{Reason: "the clone is the server that --dsn names. Give another server, such as a restored snapshot"}
		}
		if w.source.Origin.Standby && tx.CheckDisposable(ctx) == nil {
			return &db.RefusedError{Reason: "the standby that --dsn names has the comment too, so the clone may be its primary"}
		}
		return nil
	})
}
