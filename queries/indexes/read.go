package indexes

import (
	"context"
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/introspect"
)

// Read lists the indexes, and judges each against the others of its table.
func Read(ctx context.Context, tx *db.Tx) (*Catalog, error) {
	inventory, err := introspect.ReadInventory(ctx, tx)
	if err != nil {
		return nil, err
	}
	c := &Catalog{byName: map[catalog.Name]*index{}, since: inventory.CountersReset, unindexedKeys: unindexedKeys(inventory.ForeignKeys)}
	roots := c.addTables(inventory.Tables)
	c.addIndexes(inventory.Indexes, roots)
	for _, t := range c.tables {
		t.judge()
	}
	return c, nil
}

// addTables groups partitions under their roots. It returns the root of each table and partition.
func (c *Catalog) addTables(tables []catalog.Table) map[catalog.Name]*table {
	roots := map[catalog.Name]*table{}
	for i := range tables {
		t := &tables[i]
		if !t.IsPartition() {
			roots[t.Name] = &table{Table: t}
			c.tables = append(c.tables, roots[t.Name])
		}
		root := roots[t.Root]
		roots[t.Name] = root
		if !t.Partitioned {
			root.leaves, root.rows = append(root.leaves, t), root.rows+t.EstimatedRows
		}
	}
	return roots
}

// addIndexes groups the copies of an index on a table's partitions into one index of that table.
func (c *Catalog) addIndexes(all []catalog.Index, roots map[catalog.Name]*table) {
	attached := map[catalog.Name][]*catalog.Index{} // to each index that is attached to no other, itself included
	for i := range all {
		part := &all[i]
		top := catalog.Name{Schema: part.RootSchema, Name: part.Root}
		attached[top] = append(attached[top], part)
		if part.Locked && !slices.Contains(c.locked, part.Table.Name) {
			c.locked = append(c.locked, part.Table.Name)
		}
		if part.Incomplete {
			roots[part.Table].incomplete = true
		}
	}
	for i := range all {
		top := &all[i]
		parts := attached[nameOf(top)]
		if parts == nil {
			continue
		}
		x := roots[top.Table].indexFor(top, parts)
		joinsOthers := len(x.parts) > 0
		for _, part := range parts {
			if joinsOthers && x.onRoot && !part.Partitioned {
				x.unattached++
			}
			x.parts[part.Table], x.Bytes, x.Scans = part, x.Bytes+part.Bytes, x.Scans+part.Scans
			x.ReplicaIdentity = x.ReplicaIdentity || part.ReplicaIdentity
			c.byName[nameOf(part)] = x
		}
	}
}

// nameOf returns an index's name with its schema, which is always that of its table.
func nameOf(x *catalog.Index) catalog.Name { return catalog.Name{Schema: x.Table.Schema, Name: x.Name} }

// indexFor returns the index that some attached parts belong to: one with the same
// definition that has no part on their tables, or else a new one.
func (t *table) indexFor(top *catalog.Index, parts []*catalog.Index) *index {
	for _, x := range t.indexes {
		if x.isCopyOf(top) && lists.Every(parts, func(part *catalog.Index) bool { return x.parts[part.Table] == nil }) {
			return x
		}
	}
	x := &index{Index: *top, table: t, parts: map[catalog.Name]*catalog.Index{}, onRoot: top.Table == t.Name}
	x.Table, x.Bytes, x.Scans = t.Name, 0, 0
	t.indexes = append(t.indexes, x)
	return x
}
