package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/dsn"
	"example.com/hotleaf/queries/engine"
)

// openClone connects to the user's disposable server, and refuses any other.
func (d *Database) openClone(ctx context.Context, sources []*engine.Run) error {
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
	if err == nil {
		err = d.adoptSourceSession(ctx, sources)
	}
	if err != nil {
		return fmt.Errorf("--clone: %w", err)
	}
	d.site.Origin.Name = "clone " + d.site.Origin.Name
	return nil
}

// adoptSourceSession makes queries run on the clone with the source's search path. If row policies apply to the runs' tables, they also run as the source's role.
// The clone's own role owns the tables, and so escapes their policies. But a policy can keep the planner from using an index.
func (d *Database) adoptSourceSession(ctx context.Context, runs []*engine.Run) error {
	type session struct{ Path, Role string }
	source, err := db.Get(ctx, d.source.Conn, d.source.LookUpPolicy(d.request), func(tx *db.Tx) (session, error) {
		return db.SelectOne[session](ctx, tx, `SELECT pg_catalog.json_build_object('Role', current_user,
			'Path', (SELECT pg_catalog.string_agg(pg_catalog.quote_ident(name), ', ') FROM pg_catalog.unnest(pg_catalog.current_schemas(false)) AS name))`)
	})
	if err != nil {
		return err
	}
	d.site.Settings = map[string]string{"search_path": source.Path}
	guarded, err := d.tablesUnderPolicy(ctx, d.source, runs...)
	if err != nil || len(guarded) == 0 {
		return err
	}
	// If the clone refuses the role, checkPolicies reports that the clone differs.
	if d.site.Conn.Do(ctx, db.Policy{Role: source.Role}, func(tx *db.Tx) error { return tx.CheckDisposable(ctx) }) == nil {
		d.site.Role = source.Role
	}
	return ctx.Err()
}

// tablesUnderPolicy names those of the runs' tables whose row policies apply to the query's role on a site.
func (d *Database) tablesUnderPolicy(ctx context.Context, site *engine.Site, runs ...*engine.Run) ([]string, error) {
	var tables []string
	for _, run := range runs {
		for _, t := range run.Facts.Tables {
			tables = append(tables, t.Name.Name)
		}
	}
	return db.Get(ctx, site.Conn, site.LookUpPolicy(d.request), func(tx *db.Tx) ([]string, error) {
		return db.Select(ctx, tx, pgx.RowTo[string], `
			SELECT relname::pg_catalog.text FROM pg_catalog.pg_class
			WHERE relrowsecurity AND relname = ANY ($1::pg_catalog.name[]) AND pg_catalog.row_security_active(oid) ORDER BY 1`, db.Texts(tables))
	})
}

// checkPolicies makes a clone unfaithful if the row policies of a run's tables apply on only one side.
func (d *Database) checkPolicies(ctx context.Context, source *engine.Run, l *Likeness) error {
	there, err := d.tablesUnderPolicy(ctx, d.source, source)
	here, failure := d.tablesUnderPolicy(ctx, d.site, source)
	if err = cmp.Or(err, failure); err != nil || slices.Equal(there, here) {
		return err
	}
	l.Faithful, l.OtherRows = false, true
	l.Lines = []string{
		"The clone does not match your database: the row policies of " + units.List(lists.AppendNew(there, here...), 3) + " apply on only one of them. " + notMeasured,
		"Grant the role of --dsn to the role of --clone, so that hotleaf can run the query as the same role on both.",
	}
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
