package indexes

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/doc"
)

// unindexedKeys returns the foreign keys that no index serves by all their columns, those with the most rows first.
func unindexedKeys(keys []catalog.ForeignKey) []catalog.ForeignKey {
	keys = slices.DeleteFunc(keys, func(k catalog.ForeignKey) bool { return k.IndexedColumns == len(k.Columns) })
	slices.SortStableFunc(keys, func(a, b catalog.ForeignKey) int { return cmp.Compare(b.UnindexedRows, a.UnindexedRows) })
	return keys
}

func (c *Catalog) withUnindexedKeys(d doc.Document) doc.Document {
	if len(c.unindexedKeys) == 0 {
		return d
	}
	rows := &doc.Table{Columns: doc.Columns("table", "columns", "refers to", ">rows", "?constraint", "partly served by")}
	for _, k := range c.unindexedKeys {
		rows.Add(doc.Text(k.Table.Name), doc.Text(k.Index().Definition()), doc.Text(k.References.Name),
			doc.Count(plan.Known(k.UnindexedRows)), doc.Text(k.Name), doc.Text(k.PartlyServedBy))
	}
	const why = "When a referenced row is deleted or its key changes, PostgreSQL reads the whole referencing table. If that never happens, no index is needed."
	return append(d, doc.Block{Heading: "Foreign keys without an index", Lines: []string{why}, Table: rows})
}

func (c *Catalog) unindexedKeysJSON(o doc.Object) {
	doc.List(o, "unindexed_foreign_keys", c.unindexedKeys, func(o doc.Object, k catalog.ForeignKey) {
		o.Text("schema", k.Table.Schema)
		o.Text("table", k.Table.Name)
		o.Text("name", k.Name)
		o.Texts("columns", k.Index().KeyExpressions())
		o.Text("references", k.References.Name)
		o.Figure("rows", plan.Known(k.UnindexedRows))
		o.Text("partly_served_by", k.PartlyServedBy)
		o.Text("sql", advice.IndexFix("", k.Table, k.Partitioned, k.Index().Definition()).SQL())
	})
}
