package indexes

import (
	"context"
	_ "embed"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
)

var (
	//go:embed tables.sql
	tablesSQL string
	//go:embed parts.sql
	partsSQL string
)

// Read lists the indexes in four queries, however many there are.
func Read(ctx context.Context, tx *db.Tx) (*Catalog, error) {
	relations, err := db.Select(ctx, tx, pgx.RowToStructByPos[relation], tablesSQL)
	if err != nil {
		return nil, err
	}
	ids := make([]int64, len(relations))
	for i, r := range relations {
		ids[i] = r.ID
	}
	parts, err := db.Select(ctx, tx, pgx.RowTo[part], partsSQL, db.Ints(ids))
	if err != nil {
		return nil, err
	}
	// JSON writes a time in one way, whatever the DateStyle.
	resets, err := db.Select(ctx, tx, pgx.RowTo[struct{ At *time.Time }],
		"SELECT json_build_object('at', max(stats_reset)) FROM pg_catalog.pg_stat_database WHERE datname = current_database()")
	if err != nil {
		return nil, err
	}
	c := rollUp(relations, parts)
	c.since = resets[0].At
	for _, t := range c.tables {
		t.judge()
	}
	return c, c.readForeignKeys(ctx, tx, relations, db.Ints(ids))
}

// rollUp relies on the order of the queries: a root comes before what belongs to it.
func rollUp(relations []relation, parts []part) *Catalog {
	c := &Catalog{byName: map[catalog.Name]*index{}}
	tables, byID := map[int64]*table{}, map[int64]relation{}
	for _, r := range relations {
		byID[r.ID] = r
		if r.ID == r.Root {
			tables[r.ID] = &table{relation: r}
			c.tables = append(c.tables, tables[r.ID])
		}
		if t := tables[r.Root]; r.Leaf {
			t.leaves, t.rows = append(t.leaves, r), t.rows+r.Rows
		}
	}
	families := map[int64][]part{}
	for _, p := range parts {
		families[p.Top] = append(families[p.Top], p)
		on := byID[p.Table]
		if p.Locked && !slices.Contains(c.locked, on.Name) {
			c.locked = append(c.locked, on.Name)
		}
		if p.Veiled {
			tables[on.Root].veiled = true
		}
	}
	for _, top := range parts {
		if top.ID != top.Top {
			continue
		}
		x := tables[byID[top.Table].Root].home(families[top.ID])
		for _, p := range families[top.ID] {
			if p.Top != x.ID && byID[p.Table].Leaf && x.Table == x.table.ID {
				x.unattached++
			}
			x.parts[p.Table], x.bytes, x.scans = p, x.bytes+p.Bytes, x.scans+p.Scans
			x.Identity = x.Identity || p.Identity
			c.byName[catalog.Name{Schema: byID[p.Table].Schema, Name: p.Name}] = x
		}
	}
	return c
}

// home returns the index that a family of attached parts belongs to: one with the same
// definition that has no part on their tables, or else a new one.
func (t *table) home(family []part) *index {
	top := family[slices.IndexFunc(family, func(p part) bool { return p.ID == p.Top })]
	for _, x := range t.indexes {
		if x.sameAs(top) && !slices.ContainsFunc(family, func(p part) bool { return x.parts[p.Table].ID != 0 }) {
			return x
		}
	}
	x := &index{part: top, table: t, parts: map[int64]part{}}
	t.indexes = append(t.indexes, x)
	return x
}
