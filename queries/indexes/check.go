package indexes

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

// A Check is how a Markdown catalog differs from the database.
type Check struct {
	file             string
	entries, indexes int
	unlisted         []*index
	gone             []entry
}

// Check compares the entries of a Markdown file with the indexes.
func (c *Catalog) Check(file, markdown string) *Check {
	all := entries(markdown)
	check := &Check{file: file, entries: len(all), indexes: len(c.listed())}
	covered := map[*index]bool{}
	// Names go first, so that an entry with only columns takes an index that no other entry names.
	unnamed := slices.DeleteFunc(all, func(e entry) (found bool) {
		for name, x := range c.byName {
			if e.names(x.table, name.Schema, name.Name) {
				covered[x], found = true, true
			}
		}
		return found
	})
	for _, e := range unnamed {
		fitting := c.described(e)
		if fitting == nil {
			check.gone = append(check.gone, e)
		} else if at := slices.IndexFunc(fitting, func(x *index) bool { return !covered[x] }); at >= 0 {
			covered[fitting[at]] = true
		}
	}
	check.unlisted = slices.DeleteFunc(c.listed(), func(x *index) bool { return covered[x] })
	for i, e := range check.gone {
		if c.redacted {
			check.gone[i].text = strings.Join(e.path, ".")
		}
	}
	return check
}

// matches compares a name with one that was written quoted, bare, or as a glob.
func matches(written, name string) bool {
	if strings.HasPrefix(written, `"`) {
		return strings.ReplaceAll(written[1:len(written)-1], `""`, `"`) == units.Printable(name)
	}
	fits, _ := path.Match(strings.ToLower(written), strings.ToLower(name)) // a faulty pattern matches nothing
	return fits
}

func (e entry) names(t *table, schema, name string) bool {
	qualifiers, last := e.path[:len(e.path)-1], e.path[len(e.path)-1]
	if slices.ContainsFunc(qualifiers, func(q string) bool { return !matches(q, t.Name.Name) && !matches(q, schema) }) {
		return false
	}
	// "users.name_key" may be short for users_name_key.
	short, prefixed := strings.CutPrefix(name, t.Name.Name+"_")
	mayBeShort := len(qualifiers) > 0 && prefixed
	return matches(last, name) || mayBeShort && matches(last, short)
}

// described returns the indexes that fit an entry of the form "table (columns)" or "table PK".
func (c *Catalog) described(e entry) (fitting []*index) {
	if e.columns == nil && !e.primary {
		return nil
	}
	for _, t := range c.tables {
		if !e.names(t, t.Schema, t.Name.Name) {
			continue
		}
		for _, x := range t.indexes {
			sameKeys := e.columns == nil || slices.EqualFunc(e.columns, x.Keys, func(written string, k catalog.Key) bool { return bare(written) == bare(k.Expression) })
			switch {
			case !sameKeys, e.primary && !x.Primary, e.partial && x.Predicate == "":
			case x.Predicate == "" && !x.Primary:
				fitting = slices.Insert(fitting, 0, x)
			default:
				fitting = append(fitting, x)
			}
		}
	}
	return fitting
}

// Err says why the check does not hold, if it does not.
func (c *Check) Err() error {
	if len(c.unlisted)+len(c.gone) == 0 {
		return nil
	}
	return fmt.Errorf("%s is out of date: %s to add and %s to remove. To write the current entries, run hotleaf indexes --format markdown",
		c.file, units.Plural(len(c.unlisted), "entry", "entries"), units.Count(len(c.gone)))
}

// Document lists the differences.
func (c *Check) Document() doc.Document {
	block := doc.Block{Lines: []string{fmt.Sprintf("%s has %s, and the database has %s, not counting primary keys.",
		c.file, units.Plural(c.entries, "entry", "entries"), units.Plural(c.indexes, "index", "indexes"))}}
	if c.Err() == nil {
		block.Lines = append(block.Lines, "They agree.")
		return doc.Document{block}
	}
	if c.entries == 0 {
		block.Lines = append(block.Lines, "hotleaf looks for the indexes in a Markdown table that has a column titled Index.")
	}
	block.Table = c.Table()
	return doc.Document{block}
}

// Table has a row for each difference.
func (c *Check) Table() *doc.Table {
	rows := &doc.Table{Columns: doc.Columns("problem", "where", "what")}
	for _, x := range c.unlisted {
		rows.Add(doc.Text("no entry"), doc.Text(x.Table.Name), doc.Text(x.Name))
	}
	for _, e := range c.gone {
		rows.Add(doc.Text("no such index"), doc.Text(fmt.Sprint("line ", e.line)), doc.Text(e.text))
	}
	return rows
}

// JSON writes the differences.
func (c *Check) JSON(o doc.Object) {
	o.Bool("ok", c.Err() == nil)
	o.Int("entries", int64(c.entries))
	doc.List(o, "unlisted", c.unlisted, func(o doc.Object, x *index) {
		o.Text("table", x.Table.Name)
		o.Text("name", x.Name)
	})
	doc.List(o, "gone", c.gone, func(o doc.Object, e entry) {
		o.Int("line", int64(e.line))
		o.Text("entry", e.text)
	})
}
