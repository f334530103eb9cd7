package samples

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
)

// A Pin finds a value again by the place of a row that holds it. Unlike the value it tells nothing of the data,
// and unlike the statistics it does not change at each ANALYZE. The YAML names are part of the format of baselines.
type Pin struct {
	Table     string `yaml:"table"` // as SQL
	Partition string `yaml:"partition,omitempty"`
	Column    string `yaml:"column"`
	CTID      string `yaml:"ctid"`
	Form      `yaml:",inline"`
	// Value is what the row held, or "" where that may not be kept. It outlasts a migration that moves the rows.
	Value string `yaml:"value,omitempty"`
}

// Pin returns a pin for a value of the use's column. It has no row until it has been located.
func (use Use) Pin(held string) Pin {
	table := pgx.Identifier{use.Scan.Schema, use.Scan.Relation}.Sanitize()
	return Pin{Table: table, Column: use.Column, Form: formOf(use.ColumnTest), Value: held}
}

// Text returns the value as the parameter takes it.
func (p Pin) Text() (string, bool) { return p.apply(p.Value) }

// Locate pins the first row that holds the pin's value. It returns no CTID if there is none.
func (p Pin) Locate(ctx context.Context, tx *db.Tx) (Pin, error) {
	return p.where(ctx, tx, p.column()+" = $1", p.Value)
}

// Follow pins the value that the pin kept, if the column still holds it, and else the one that is now in its place,
// as after a new load of a seed with random ids. It returns no CTID if there is neither.
func (p Pin) Follow(ctx context.Context, tx *db.Tx) (Pin, error) {
	inPlace, err := p.where(ctx, tx, "t.ctid = $1 AND $2 IN ('', t.tableoid::pg_catalog.regclass::pg_catalog.text)", p.CTID, p.Partition)
	if err != nil || p.Value == "" || p.Value == inPlace.Value {
		return inPlace, err
	}
	moved, err := p.Locate(ctx, tx)
	if err != nil || moved.CTID != "" {
		return moved, err
	}
	return inPlace, nil
}

func (p Pin) column() string { return p.of("t." + pgx.Identifier{p.Column}.Sanitize()) }

// at returns the pin with the place of its row. The partition is the table itself if that has none.
func (p Pin) at(table, partition, ctid string) Pin {
	p.Table, p.Partition, p.CTID = table, partition, ctid
	if partition == table {
		p.Partition = ""
	}
	return p
}

// rootSQL names the table to read, since a role may have no privilege on a partition. A pin comes from a file, so it
// must name a column that is stored: reading a view, or t.name where name is a function, would run code unchecked.
const rootSQL = `
	SELECT coalesce(pg_catalog.pg_partition_root(c.oid), c.oid::pg_catalog.regclass)::pg_catalog.text
	FROM pg_catalog.pg_class AS c
	WHERE c.oid = pg_catalog.to_regclass($1) AND c.relkind IN ('r', 'p', 'm')
		AND EXISTS (SELECT FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attname = $2 AND attnum > 0)`

const rowSQL = `
	SELECT t.tableoid::pg_catalog.regclass::pg_catalog.text, t.ctid::pg_catalog.text, %s
	FROM %s AS t WHERE %s AND %s IS DISTINCT FROM NULL LIMIT 1`

func (p Pin) where(ctx context.Context, tx *db.Tx, condition string, args ...string) (Pin, error) {
	roots, err := db.Select(ctx, tx, pgx.RowTo[string], rootSQL, p.Table, p.Column)
	if err != nil || len(roots) == 0 {
		return Pin{}, err
	}
	pins, err := db.Select(ctx, tx, func(row pgx.CollectableRow) (Pin, error) {
		var partition, ctid string
		err := row.Scan(&partition, &ctid, &p.Value)
		return p.at(roots[0], partition, ctid), err
	}, fmt.Sprintf(rowSQL, asText(p.column()), roots[0], condition, p.column()), args...)
	if err != nil || len(pins) == 0 {
		return Pin{}, err
	}
	return pins[0], nil
}
