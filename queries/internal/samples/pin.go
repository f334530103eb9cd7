package samples

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
)

// A Pin finds a value again by the place of a row that holds it. Unlike the value it tells nothing of the data,
// and unlike the statistics it does not change at each ANALYZE. The YAML names are part of the format of baselines.
type Pin struct {
	Table     string `yaml:"table"` // at the top of its partition tree
	Partition string `yaml:"partition,omitempty"`
	Column    string `yaml:"column"`
	CTID      string `yaml:"ctid"`
	// Value is what the row held, or "" where that may not be kept. It outlasts a migration that moves the rows.
	Value string `yaml:"value,omitempty"`
}

// Fits reports whether the pin is for the column that a use tests.
func (p Pin) Fits(use Use) bool {
	return p.Column == use.Column && (p.Table == use.Table || p.Table == use.Scan.Relation)
}

// rootSQL names the table to read, since a role may have no privilege on the partitions. A foreign table has no row to point at.
const rootSQL = `
	SELECT top.oid::pg_catalog.regclass::pg_catalog.text
	FROM pg_catalog.pg_class AS own
	JOIN pg_catalog.pg_namespace AS n ON n.oid = own.relnamespace
	JOIN pg_catalog.pg_class AS top ON top.oid = coalesce(pg_catalog.pg_partition_root(own.oid), own.oid)
	WHERE n.nspname = $1 AND own.relname = $2 AND own.relkind <> 'f'`

// Locate pins the first row in which the use's column holds a value. It returns no CTID if there is none.
func (use Use) Locate(ctx context.Context, tx *db.Tx, held string) (Pin, error) {
	return use.pinWhere(ctx, tx, "t."+pgx.Identifier{use.Column}.Sanitize()+" = $1", held)
}

// Follow pins the value that the pin kept, if the column still holds it, and else the one that is now in its place,
// as after a new load of a seed with random ids. It returns no CTID if there is neither.
func (use Use) Follow(ctx context.Context, tx *db.Tx, pin Pin) (Pin, error) {
	const inPartition = "t.ctid = $1 AND t.tableoid::pg_catalog.regclass::pg_catalog.text = $2"
	condition, args := "t.ctid = $1", []string{pin.CTID}
	if pin.Partition != "" {
		condition, args = inPartition, append(args, pin.Partition)
	}
	inPlace, err := use.pinWhere(ctx, tx, condition, args...)
	if err != nil || pin.Value == "" || pin.Value == inPlace.Value {
		return inPlace, err
	}
	moved, err := use.Locate(ctx, tx, pin.Value)
	if err != nil || moved.CTID != "" {
		return moved, err
	}
	return inPlace, nil
}

func (use Use) pinWhere(ctx context.Context, tx *db.Tx, condition string, args ...string) (Pin, error) {
	roots, err := db.Select(ctx, tx, pgx.RowTo[string], rootSQL, use.Scan.Schema, use.Scan.Relation)
	if err != nil || len(roots) == 0 {
		return Pin{}, err
	}
	// format gives a type's own text, as the statistics have it. A cast would not for a boolean or an inet.
	column := "t." + pgx.Identifier{use.Column}.Sanitize()
	sql := strings.Join([]string{
		"SELECT t.tableoid::pg_catalog.regclass::pg_catalog.text, t.ctid::pg_catalog.text, pg_catalog.format('%s', " + column + ")",
		"FROM " + roots[0] + " AS t WHERE " + condition + " AND " + column + " IS DISTINCT FROM NULL LIMIT 1",
	}, " ")
	pins, err := db.Select(ctx, tx, func(row pgx.CollectableRow) (Pin, error) {
		pin := Pin{Table: use.Table, Column: use.Column}
		err := row.Scan(&pin.Partition, &pin.CTID, &pin.Value)
		return pin, err
	}, sql, args...)
	if err != nil || len(pins) == 0 {
		return Pin{}, err
	}
	pin := pins[0]
	if pin.Partition == roots[0] {
		pin.Partition = ""
	}
	if pin.Table == "" {
		pin.Table = use.Scan.Relation
	}
	return pin, nil
}
