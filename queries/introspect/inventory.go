package introspect

import (
	"context"
	"time"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
)

// An Inventory lists the tables on the search path with their partitions, and all their indexes and foreign keys.
type Inventory struct {
	// Tables has the partitions after all other tables.
	Tables []catalog.Table `json:"tables"`
	// Indexes has those of the partitions last, and among them first those that are not attached to another.
	Indexes       []catalog.Index      `json:"indexes"`
	ForeignKeys   []catalog.ForeignKey `json:"foreign_keys"`
	CountersReset *time.Time           `json:"counters_reset"` // when the server began to count scans, or nil if it does not say
}

// ReadInventory takes one query however many indexes there are, and waits for no lock.
func ReadInventory(ctx context.Context, tx *db.Tx) (Inventory, error) {
	return db.SelectOne[Inventory](ctx, tx, query("inventory.sql"))
}
