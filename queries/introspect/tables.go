package introspect

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
)

// ForPlans describes the tables that the plans read, in three queries however many there are, and one more for each with a partial index.
// The foreign keys whose triggers they fired take another.
func ForPlans(ctx context.Context, tx *db.Tx, plans []*plan.Plan) (catalog.Catalog, error) {
	var schemas, names []string
	seen := map[catalog.Name]bool{}
	for _, p := range plans {
		for _, n := range p.Nodes {
			name := catalog.NameOf(n)
			if n.Relation != "" && !seen[name] {
				seen[name] = true
				schemas, names = append(schemas, n.Schema), append(names, n.Relation)
			}
		}
	}
	if len(names) == 0 {
		return catalog.Catalog{}, nil
	}
	tables, err := readTables(ctx, tx, schemas, names)
	known := catalog.Catalog{Tables: tables}
	if err == nil && slices.ContainsFunc(plans, advice.MayProposeIndexes) {
		// Some hosts hide the sessions from every role, and all else is still worth having.
		_ = tx.Attempt(ctx, func() error { return noteHolder(ctx, tx, tables) })
		m := mentionsOf(plans)
		if err := describeRoots(ctx, tx, tables, m); err != nil {
			return known, err
		}
		known.Server, err = describeServer(ctx, tx, m)
	}
	if err != nil {
		return known, err
	}
	return known, askAboutPredicates(ctx, tx, known, plans)
}

// readTables reads the tables with their indexes. There may be thousands of partitions, so the server
// defines only one sample of the copies of a partitioned index, in the row of whichever table has that sample.
func readTables(ctx context.Context, tx *db.Tx, schemas, names []string) (tables []catalog.Table, err error) {
	type row struct {
		catalog.Table
		Definitions map[int64]catalog.Index // by the sample's oid
		Copies      []struct {
			Name   string
			Valid  bool
			Sample int64
		}
	}
	rows, err := db.Select(ctx, tx, pgx.RowTo[row], query("tables.sql"), db.Texts(schemas), db.Texts(names))
	definitions := map[int64]catalog.Index{}
	for _, r := range rows {
		maps.Copy(definitions, r.Definitions)
	}
	for _, r := range rows {
		r.Indexes = slices.Grow(r.Indexes, len(r.Copies))
		for _, own := range r.Copies {
			index := definitions[own.Sample]
			index.Name, index.Valid = own.Name, own.Valid
			r.Indexes = append(r.Indexes, index)
		}
		tables = append(tables, r.Table)
	}
	return tables, err
}
