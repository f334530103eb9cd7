package indexes

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/sqltext"
)

// An unindexedKey is a foreign key whose rows no index finds.
type unindexedKey struct {
	catalog.ForeignKey
	rows           float64 // in the leaves that lack an index
	partlyServedBy string  // an index that begins with some of its columns
}

func (c *Catalog) findUnindexedKeys(keys []catalog.ForeignKey, roots map[catalog.Name]*table) {
	for _, key := range keys {
		k, t := unindexedKey{ForeignKey: key}, roots[key.Table]
		if !t.incomplete && k.lacksIndexIn(t) {
			c.unindexedKeys = append(c.unindexedKeys, k)
		}
	}
	slices.SortStableFunc(c.unindexedKeys, func(a, b unindexedKey) int { return cmp.Compare(b.rows, a.rows) })
}

func (k *unindexedKey) lacksIndexIn(t *table) (lacks bool) {
	for _, leaf := range t.leaves {
		if !k.Partitioned && leaf.Name != k.Table {
			continue
		}
		if !slices.ContainsFunc(t.indexes, func(x *index) bool { return k.isServedBy(x, leaf) }) {
			lacks, k.rows = true, k.rows+leaf.EstimatedRows
		}
	}
	return lacks
}

// isServedBy takes the key's columns in any order. A unique index on some of them does as well, since it finds one row.
func (k *unindexedKey) isServedBy(x *index, leaf *catalog.Table) bool {
	tested, omitsNulls := strings.CutSuffix(x.Predicate, " IS NOT NULL")
	holdsAllReferences := x.Predicate == "" || omitsNulls && slices.Contains(k.Columns, catalog.Key{Expression: tested}.Column())
	if !x.isValidOn(leaf) || x.Method == "brin" || !holdsAllReferences {
		return false
	}
	sought := slices.DeleteFunc(slices.Clone(k.Columns), func(column string) bool { return slices.Contains(leaf.ConstantColumns, column) })
	leading := 0
	for _, key := range x.Keys {
		if !slices.Contains(k.Columns, key.Column()) && !slices.Contains(leaf.ConstantColumns, key.Column()) {
			break
		}
		leading, sought = leading+1, slices.DeleteFunc(sought, func(column string) bool { return column == key.Column() })
	}
	if leading > 0 && len(sought) < len(k.Columns) {
		k.partlyServedBy = x.Name
	}
	return len(sought) == 0 || x.Unique && leading == len(x.Keys)
}

// index returns the index that would serve the key.
func (k *unindexedKey) index() (index catalog.Index) {
	for _, column := range k.Columns {
		index.Keys = append(index.Keys, catalog.Key{Expression: sqltext.Identifier(column)})
	}
	return index
}

func (c *Catalog) withUnindexedKeys(d doc.Document) doc.Document {
	if c.unindexedKeys == nil {
		return d
	}
	rows := &doc.Table{Columns: doc.Columns("table", "columns", "refers to", ">rows", "?constraint", "partly served by")}
	for _, k := range c.unindexedKeys {
		rows.Add(doc.Text(k.Table.Name), doc.Text(k.index().Definition()), doc.Text(k.References.Name), doc.Count(plan.Known(k.rows)), doc.Text(k.Name), doc.Text(k.partlyServedBy))
	}
	const why = "When a referenced row is deleted or its key changes, PostgreSQL reads the whole referencing table. If that never happens, no index is needed."
	return append(d, doc.Block{Heading: "Foreign keys without an index", Lines: []string{why}, Table: rows})
}

func (c *Catalog) unindexedKeysJSON(o doc.Object) {
	doc.List(o, "unindexed_foreign_keys", c.unindexedKeys, func(o doc.Object, k unindexedKey) {
		o.Text("schema", k.Table.Schema)
		o.Text("table", k.Table.Name)
		o.Text("name", k.Name)
		o.Texts("columns", k.index().KeyExpressions())
		o.Text("references", k.References.Name)
		o.Figure("rows", plan.Known(k.rows))
		o.Text("partly_served_by", k.partlyServedBy)
		o.Text("sql", advice.IndexFix("", k.Table, k.Partitioned, k.index().Definition()).SQL())
	})
}
