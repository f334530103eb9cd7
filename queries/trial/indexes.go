package trial

import (
	"context"
	_ "embed"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/db"
)

//go:embed built.sql
var builtSQL string

// madeSQL finds the indexes that this transaction has made on the tables in $1 and their partitions.
// It goes by their rows in pg_attribute, since adopting an existing index rewrites that index's row in pg_class.
const madeSQL = `
	SELECT indexrelid FROM pg_catalog.pg_index JOIN pg_catalog.pg_attribute AS a ON attrelid = indexrelid AND attnum = 1
	WHERE a.xmin = pg_catalog.xid(pg_catalog.pg_current_xact_id_if_assigned()) AND indrelid IN (
		SELECT name::regclass FROM pg_catalog.unnest($1::text[]) AS name
		UNION SELECT relid FROM pg_catalog.unnest($1::text[]) AS name, pg_catalog.pg_partition_tree(name::regclass))`

// A NewIndex is an index that is on trial.
type NewIndex struct {
	Name  string
	Table string   // as SQL
	Bytes int64    // with its partitions; 0 if unknown
	Parts []string // its name and those of its partitions, as plans show them
}

// Scans counts the scans of the index in a plan, without those that never ran.
func (index NewIndex) Scans(p *plan.Plan) (scans int) {
	for _, n := range p.Nodes {
		if !n.NeverExecuted() && slices.Contains(index.Parts, n.Index) {
			scans++
		}
	}
	return scans
}

// madeInTransaction describes the indexes that the transaction has just made from these statements.
func madeInTransaction(ctx context.Context, tx *db.Tx, indexes []sqltree.CreateIndex) ([]NewIndex, error) {
	if len(indexes) == 0 {
		return nil, nil
	}
	tables := lists.Map(indexes, sqltree.CreateIndex.Relation)
	made, err := db.Select(ctx, tx, pgx.RowTo[uint32], madeSQL, db.Texts(tables))
	if err != nil {
		return nil, err
	}
	return describeIndexes(ctx, tx, made)
}

// describeIndexes lists new indexes by their OIDs, the largest first.
func describeIndexes(ctx context.Context, tx *db.Tx, oids []uint32) ([]NewIndex, error) {
	return db.Select(ctx, tx, pgx.RowToStructByPos[NewIndex], builtSQL, db.Ints(oids))
}
