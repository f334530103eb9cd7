package introspect

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
)

// describeRoots adds columns and statistics to the tables that are not partitions, and to children under INHERITS, which may have columns of their own.
func describeRoots(ctx context.Context, tx *db.Tx, tables []catalog.Table, m mentions) error {
	largest := map[catalog.Name]*catalog.Table{}
	for i := range tables {
		if t := &tables[i]; largest[t.Root] == nil || t.Bytes > largest[t.Root].Bytes {
			largest[t.Root] = t
		}
	}
	var roots []*catalog.Table
	for i := range tables {
		if t := &tables[i]; !t.IsPartition() {
			roots = append(roots, t)
		}
	}
	roots = append(roots, largestChildren(tables)...)
	var names [4][]string
	for _, t := range roots {
		sampleLeaf := cmp.Or(largest[t.Name], t)
		for column, name := range [...]string{t.Schema, t.Name.Name, sampleLeaf.Schema, sampleLeaf.Name.Name} {
			names[column] = append(names[column], name)
		}
	}
	partitioned := slices.ContainsFunc(tables, func(t catalog.Table) bool { return t.Partitioned || t.IsPartition() })
	secured := slices.ContainsFunc(roots, func(t *catalog.Table) bool { return t.RowSecurity })
	details, err := db.Select(ctx, tx, pgx.RowTo[catalog.Table], query("roots.sql"), db.Texts(names[0]), db.Texts(names[1]), db.Texts(names[2]), db.Texts(names[3]),
		list(m.tested), strconv.FormatBool(partitioned), strconv.FormatBool(secured))
	if err != nil {
		return err
	}
	for i, detail := range details {
		t := roots[i]
		t.Indexable, t.Columns, t.Attachments = detail.Indexable, detail.Columns, detail.Attachments
		t.PartitionKey, t.Fillfactor, t.HasLongValues = detail.PartitionKey, detail.Fillfactor, detail.HasLongValues
		t.Policies, t.StatisticsHidden, t.TreeBytes = detail.Policies, detail.StatisticsHidden, detail.TreeBytes
	}
	return nil
}

// largestChildren returns as many of the children under INHERITS as can be described quickly.
func largestChildren(tables []catalog.Table) (children []*catalog.Table) {
	const most = 200
	for i := range tables {
		if tables[i].Inherits() {
			children = append(children, &tables[i])
		}
	}
	slices.SortStableFunc(children, func(a, b *catalog.Table) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return children[:min(len(children), most)]
}
