package introspect

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
)

// MeasureKeys finds the longest value of each column that might become an index's key and be too long for that.
// The catalog says only that a table has long values, and not in which column.
// It reads a table only if that is small, or if a plan that was run has just read as much.
func MeasureKeys(ctx context.Context, tx *db.Tx, known catalog.Catalog, plans []*plan.Plan) error {
	const smallPages, pageBytes = 2000, 8192
	var mostPages int64
	for _, p := range plans {
		if p.Analyzed {
			mostPages = max(mostPages, smallPages, p.Total.Buffers.Shared())
		}
	}
	if mostPages == 0 || !slices.ContainsFunc(known.Tables, func(t catalog.Table) bool { return t.HasLongValues }) {
		return nil
	}
	keys := keysOf(plans)
	for i := range known.Tables {
		t := &known.Tables[i]
		// A row policy would hide rows that an index has to hold.
		canRead := !t.StatisticsHidden && t.TreeBytes <= mostPages*pageBytes
		if t.HasLongValues && t.Indexable && canRead {
			measureColumns(ctx, tx, t, keys)
		}
	}
	return ctx.Err()
}

// measureColumns leaves the lengths unknown if the table cannot be read, and the advice then takes them to be long.
func measureColumns(ctx context.Context, tx *db.Tx, t *catalog.Table, keys map[string]bool) {
	var columns []*catalog.Column
	var lengths []string
	for i := range t.Columns {
		column := &t.Columns[i]
		alwaysFits := column.MostBytes > 0 && column.MostBytes <= catalog.MostEntryBytes
		if !keys[column.Name] || column.Virtual || alwaysFits {
			continue
		}
		// Neither function fetches a value that is stored out of line. The first gives its length before compression.
		name := pgx.Identifier{column.Name}.Sanitize()
		length := "pg_catalog.pg_column_size(" + name + ")"
		if column.Category == "S" {
			length = "pg_catalog.octet_length(" + name + "::pg_catalog.text)"
		}
		columns, lengths = append(columns, column), append(lengths, "coalesce(pg_catalog.max("+length+"), 0)")
	}
	if columns == nil {
		return
	}
	from := "ONLY " + t.Qualified()
	if t.Partitioned {
		from = t.Qualified()
	}
	_ = tx.Attempt(ctx, func() error {
		longest, err := db.SelectOne[[]int](ctx, tx, "SELECT ARRAY["+strings.Join(lengths, ", ")+"] FROM "+from)
		if err != nil {
			return err
		}
		for i, column := range columns {
			column.Longest = &longest[i]
		}
		return nil
	})
}

// keysOf returns the names that may become index keys: those that the plans test, sort by, group by or aggregate.
func keysOf(plans []*plan.Plan) map[string]bool {
	m := mentionsOf(plans)
	for _, p := range plans {
		for _, n := range p.Nodes {
			for _, f := range n.Fields {
				if strings.HasSuffix(f.Key, " Key") || f.Key == "Output" && n.Type == "Aggregate" {
					m.note(f.String(), true)
				}
			}
		}
	}
	return m.tested
}
