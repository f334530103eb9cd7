package db

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/sqltree"
)

// ErrNoHypoPG is returned by WithHypothetical on a database without that extension.
var ErrNoHypoPG = errors.New("HypoPG is not installed in this database")

// CheckIndex refuses an index whose expressions reach anything volatile. Even an estimate runs those that are constant.
func (tx *Tx) CheckIndex(ctx context.Context, index sqltree.CreateIndex) error {
	hazards, err := tx.hazards(ctx, index.Effects)
	for _, h := range hazards {
		if h.isCall() {
			return &RefusedError{"the index calls " + h.String() + ", which may have side effects. An index can call only immutable functions"}
		}
	}
	return err
}

// A Hypothetical is an index of HypoPG's. It is not built, and only the planner of one session sees it.
type Hypothetical struct {
	Name  string // as plans show it
	Bytes int64  // an estimate; 0 on a partitioned table, where HypoPG has none
	// Whoever plans a query with it sets these. MaybeIgnored means that it is unused, but that HypoPG may never have offered it to the planner.
	Used, MaybeIgnored bool `db:"-"`
}

// WithHypothetical runs work while the indexes exist as hypothetical ones. Only plans that are not run see them.
// They would outlive a rollback, so they are removed whatever happens.
func (tx *Tx) WithHypothetical(ctx context.Context, indexes []sqltree.CreateIndex, work func([]Hypothetical) error) error {
	schemas, err := Select(ctx, tx, pgx.RowTo[string],
		"SELECT extnamespace::pg_catalog.regnamespace::pg_catalog.text FROM pg_catalog.pg_extension WHERE extname = 'hypopg'")
	if err != nil || len(schemas) == 0 {
		return cmp.Or(err, ErrNoHypoPG)
	}
	schema, begun := schemas[0], false
	err = tx.Attempt(ctx, func() error {
		var hypothetical []Hypothetical
		for _, index := range indexes {
			if err := tx.CheckIndex(ctx, index); err != nil {
				return err
			}
			begun = true
			made, err := Select(ctx, tx, pgx.RowToStructByPos[Hypothetical],
				"SELECT h.indexname, CASE WHEN c.relkind = 'p' THEN 0 ELSE "+schema+".hypopg_relation_size(h.indexrelid) END FROM "+
					schema+".hypopg_create_index($1) AS h, pg_catalog.pg_class AS c WHERE c.oid = $2::pg_catalog.regclass", index.SQL(), index.Relation())
			if err != nil {
				return err
			}
			hypothetical = append(hypothetical, made...)
		}
		return work(hypothetical)
	})
	if begun && !tx.conn.pg.IsClosed() {
		_ = tx.cleanUp(ctx, "SELECT "+schema+".hypopg_reset()"+OwnMark) // a failure ends the session, which removes them too
	}
	return err
}
