package indexes

import (
	"cmp"
	"context"
	_ "embed"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/db"
)

//go:embed foreign_keys.sql
var foreignKeysSQL string

type foreignKey struct {
	Table            int64
	Name, References string
	Columns          []string // as SQL
}

// A bareKey is a foreign key whose rows no index finds.
type bareKey struct {
	foreignKey
	on   relation
	rows float64 // of the leaves that lack an index
	near string  // an index that begins with some of its columns
}

func (c *Catalog) readForeignKeys(ctx context.Context, tx *db.Tx, relations []relation, ids string) error {
	keys, err := db.Select(ctx, tx, pgx.RowToStructByPos[foreignKey], foreignKeysSQL, ids)
	for _, k := range keys {
		bare := bareKey{foreignKey: k, on: relations[slices.IndexFunc(relations, func(r relation) bool { return r.ID == k.Table })]}
		t := c.tables[slices.IndexFunc(c.tables, func(t *table) bool { return t.ID == bare.on.Root })]
		if !t.veiled && bare.lacksIndexIn(t) {
			c.bareKeys = append(c.bareKeys, bare)
		}
	}
	slices.SortStableFunc(c.bareKeys, func(a, b bareKey) int { return cmp.Compare(b.rows, a.rows) })
	return err
}

func (k *bareKey) lacksIndexIn(t *table) (lacks bool) {
	for _, leaf := range t.leaves {
		if k.on.Leaf && leaf.ID != k.on.ID {
			continue
		}
		if !slices.ContainsFunc(t.indexes, func(x *index) bool { return k.isServedBy(x, leaf) }) {
			lacks, k.rows = true, k.rows+leaf.Rows
		}
	}
	return lacks
}

// isServedBy takes the key's columns in any order. A unique index on some of them does as well, since it finds one row.
func (k *bareKey) isServedBy(x *index, leaf relation) bool {
	wholeOrNotNull := x.Predicate == "" || slices.Contains(k.Columns, strings.TrimSuffix(x.Predicate, " IS NOT NULL")) && strings.HasSuffix(x.Predicate, " NULL")
	if !x.parts[leaf.ID].Valid || x.Method == "brin" || !wholeOrNotNull {
		return false
	}
	sought := slices.DeleteFunc(slices.Clone(k.Columns), func(column string) bool { return slices.Contains(leaf.Constant, column) })
	leading := 0
	for _, key := range x.Keys {
		if !slices.Contains(k.Columns, key.Text) && !slices.Contains(leaf.Constant, key.Text) {
			break
		}
		leading, sought = leading+1, slices.DeleteFunc(sought, func(column string) bool { return column == key.Text })
	}
	if leading > 0 && len(sought) < len(k.Columns) {
		k.near = x.Name
	}
	return len(sought) == 0 || x.Unique && leading == len(x.Keys)
}

func (k bareKey) definition() string { return "(" + strings.Join(k.Columns, ", ") + ")" }

func (c *Catalog) withBareKeys(d doc.Document) doc.Document {
	if c.bareKeys == nil {
		return d
	}
	rows := &doc.Table{Columns: doc.Columns("table", "columns", "refers to", ">rows", "?constraint", "partly served by")}
	for _, k := range c.bareKeys {
		rows.Add(doc.Text(k.on.Name), doc.Text(k.definition()), doc.Text(k.References), doc.Count(plan.Known(k.rows)), doc.Text(k.Name), doc.Text(k.near))
	}
	const why = "Deleting a row that one refers to, or changing its key, reads the whole table. Where that never happens, no index is needed."
	return append(d, doc.Block{Heading: "Foreign keys without an index", Lines: []string{why}, Table: rows})
}

func (c *Catalog) bareKeysJSON(o doc.Object) {
	doc.List(o, "unindexed_foreign_keys", c.bareKeys, func(o doc.Object, k bareKey) {
		o.Text("schema", k.on.Schema)
		o.Text("table", k.on.Name)
		o.Text("name", k.Name)
		o.Texts("columns", k.Columns)
		o.Text("references", k.References)
		o.Figure("rows", plan.Known(k.rows))
		o.Text("partly_served_by", k.near)
		o.Text("sql", advice.IndexFix("", catalog.Name{Schema: k.on.Schema, Name: k.on.Name}, !k.on.Leaf, k.definition()).SQL())
	})
}
