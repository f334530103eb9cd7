package introspect

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
)

// A FiredKey is a foreign key whose trigger a write fires, directly or through a cascade.
type FiredKey struct {
	catalog.ForeignKey
	// CallsPerRow estimates how often it searches its table for each row that the statement itself writes.
	CallsPerRow float64 `json:"calls_per_row"`
}

// FiredKeys returns the keys that fire when some columns of the tables change, or with no columns, when their rows are deleted.
// The tables are written as SQL.
func FiredKeys(ctx context.Context, tx *db.Tx, tables, columns []string) ([]FiredKey, error) {
	return db.Select(ctx, tx, pgx.RowTo[FiredKey], query("fired_keys.sql"), db.Texts(tables), db.Texts(columns))
}
