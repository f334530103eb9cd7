package indexes

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

// blocksPerTable is a table's rows and then its notes, in the Document.
const blocksPerTable = 2

func (c *Catalog) shown() []*table {
	return slices.DeleteFunc(slices.Clone(c.tables), func(t *table) bool { return len(t.listed()) == 0 })
}

func (t *table) heading() string {
	if !t.Partitioned {
		return t.Name.Name
	}
	return t.Name.Name + " (" + units.Plural(len(t.leaves), "partition") + ")"
}

func (c *Catalog) summary() doc.Block {
	var bytes int64
	for _, x := range c.listed() {
		bytes += x.Bytes
	}
	counted := "The scan counts are the server's totals before this run"
	if c.since != nil {
		counted += ", since " + units.Moment(*c.since)
	}
	lines := []string{
		c.Where + ": " + units.Plural(len(c.listed()), "index", "indexes") + " on the search path, not counting primary keys, " + units.Bytes(bytes) + ".",
		counted + ". Scans on a replica are not included.",
	}
	if c.queries == nil {
		lines = append(lines, "No query was run. To see which indexes yours use: hotleaf indexes FILE.sql")
	}
	block := doc.Block{Heading: "Index catalog", Lines: lines}
	if slices.ContainsFunc(c.queries, func(q Query) bool { return q.Plan == nil }) {
		block.Warnings = []string{"some queries could not be planned. An index that looks unused may be needed by one of them."}
	}
	if c.locked != nil {
		block.Warnings = append(block.Warnings, "another session has locked "+units.List(c.locked, 3)+
			". For the locked tables, index sizes are from the last VACUUM, and index definitions show only the columns.")
	}
	return block
}

func (c *Catalog) withQueries(d doc.Document) doc.Document {
	if c.queries == nil {
		return d
	}
	rows := &doc.Table{Columns: doc.Columns("query", "plan", "why it was not run")}
	for _, q := range c.queries {
		rows.Add(doc.Text(q.Name), doc.Text(q.basis()), doc.Text(c.whyNotRun(q)))
	}
	return append(d, doc.Block{Heading: "Queries", Table: rows})
}

func (c *Catalog) row(x *index) []doc.Cell {
	var words []string
	for _, f := range c.flags(x) {
		words = append(words, f.word)
	}
	return []doc.Cell{
		doc.Text(x.Name), doc.Size(x.Bytes), doc.Count(plan.Known(float64(x.Scans))),
		doc.Text(cmp.Or(x.selectivity(), doc.Unmeasured)), {Text: strings.Join(words, ", "), Mood: doc.Bad}, doc.Text(c.users(x)),
	}
}

var rowTitles = []string{"index", ">size", "?>scans", "?selectivity", "flags", "used by"}

// Document shows the catalog for a terminal: each table's indexes in short, and then the evidence.
func (c *Catalog) Document() doc.Document {
	d := doc.Document{c.summary()}
	for _, t := range c.shown() {
		rows, notes := &doc.Table{Columns: doc.Columns(rowTitles...)}, doc.Block{}
		for i, x := range t.listed() {
			rows.Add(c.row(x)...)
			if i > 0 {
				notes.Lines = append(notes.Lines, "")
			}
			notes.Lines = append(notes.Lines, c.title(x))
			for _, note := range c.notes(x) {
				notes.Lines = append(notes.Lines, "- "+note)
			}
		}
		d = append(d, doc.Block{Heading: t.heading(), Table: rows}, notes)
	}
	return c.withUnindexedKeys(c.withQueries(d))
}

// Page shows the catalog as a page to keep in a repository, which Check reads.
func (c *Catalog) Page() doc.Document {
	d := doc.Document{c.summary()}
	for _, t := range c.shown() {
		rows := &doc.Table{Columns: doc.Columns("Index", "Covers query", "Selectivity", "Cost notes")}
		for _, x := range t.listed() {
			notes := append([]string{units.Bytes(x.Bytes), units.Plural(x.Scans, "scan")}, c.notes(x)...)
			rows.Add(doc.Text(c.title(x)), doc.Text(c.users(x)), doc.Text(cmp.Or(x.selectivity(), doc.Unmeasured)),
				doc.Text(strings.Join(notes, "; ")))
		}
		d = append(d, doc.Block{Heading: t.heading(), Table: rows})
	}
	return c.withUnindexedKeys(c.withQueries(d))
}

// Table lists the indexes of all tables together, for CSV.
func (c *Catalog) Table() *doc.Table {
	rows := &doc.Table{Columns: doc.Columns(slices.Concat([]string{"table"}, rowTitles, []string{"definition", "notes"})...)}
	for _, x := range c.listed() {
		more := []doc.Cell{doc.Text(c.sql(x.SQL)), doc.Text(strings.Join(c.notes(x), "; "))}
		rows.Add(slices.Concat([]doc.Cell{doc.Text(x.Table.Name)}, c.row(x), more)...)
	}
	return rows
}

// JSON writes the catalog.
func (c *Catalog) JSON(o doc.Object) {
	o.Text("where", c.Where)
	o.Texts("locked_tables", c.locked)
	doc.List(o, "indexes", c.listed(), func(o doc.Object, x *index) {
		var users []string
		for _, u := range x.uses {
			users = append(users, c.queries[u.query].Name)
		}
		unused, known := c.unused(x)
		o.Text("schema", x.Table.Schema)
		o.Text("table", x.Table.Name)
		o.Text("name", x.Name)
		o.Text("definition", c.sql(x.SQL))
		o.Int("bytes", x.Bytes)
		o.Int("scans", x.Scans)
		o.Texts("used_by", users)
		o.Flag("unused", unused && x.duty() == "", known)
		o.Text("selectivity", x.selectivity())
		o.Figure("rows_per_lookup", x.typicalRows())
		o.Texts("missing_on", x.missingOn)
		o.Bool("invalid", x.invalid())
		o.Texts("redundant_with", x.redundantWith)
		o.Bool("constant_key", x.constantKey)
		o.Texts("overlaps", x.overlaps)
		o.Bool("partial", x.Predicate != "")
		o.Bool("unique", x.Unique)
		o.Bool("must_stay", x.duty() != "")
		o.Text("comment", c.prose(x.Comment))
	})
	c.unindexedKeysJSON(o)
	doc.List(o, "queries", c.queries, func(o doc.Object, q Query) {
		o.Text("name", q.Name)
		o.Text("plan", q.basis())
		o.Text("error", c.whyNotRun(q))
	})
}
