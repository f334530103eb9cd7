package samples

import (
	"context"
	_ "embed"
	"strconv"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
)

// A table is what is needed to read a table's rows, and to write one that it accepts.
type table struct {
	SQL string // its name as the session would write it

	// The rest is looked up only for a statement that writes.
	Columns []catalog.Column // in order, with their names and categories
	Unique  [][]string       // the columns of each unique index
	Parents []foreignKey
	// Blockers are the foreign keys that refuse to let a row be deleted while another refers to it.
	Blockers []foreignKey
}

// A foreignKey says that the Columns of a Table hold the Keys of a Parent. Both tables are named as SQL.
type foreignKey struct {
	Table, Parent string
	Columns, Keys []string
}

//go:embed table.sql
var tableSQL string

// describeTables returns a table for each name, or nil for a view, a foreign table or a name that is unknown.
func describeTables(ctx context.Context, tx *db.Tx, names []string, forWriting bool) ([]*table, error) {
	if names == nil {
		return nil, nil
	}
	return db.SelectOne[[]*table](ctx, tx, tableSQL, db.Texts(names), strconv.FormatBool(forWriting))
}
