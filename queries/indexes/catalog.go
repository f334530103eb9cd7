// Package indexes lists a database's indexes with the evidence for and against each,
// and checks a Markdown catalog against them.
package indexes

import (
	"regexp"
	"slices"
	"time"

	"example.com/hotleaf/plan/catalog"
)

// A Catalog is the indexes of the tables on the search path.
type Catalog struct {
	Where string

	tables   []*table
	byName   map[catalog.Name]*index // under the name of each part
	queries  []Query
	since    *time.Time // when the server's counters were reset
	locked   []string   // tables
	bareKeys []bareKey
	redacted bool
}

// A relation is a table or a partition.
type relation struct {
	ID, Root     int64
	Schema, Name string
	Leaf         bool
	Rows         float64
	Constant     []string
}

type table struct {
	relation
	leaves  []relation
	rows    float64
	veiled  bool     // some part is
	indexes []*index // the primary key among them
}

// A part is one index as the server stores it.
type part struct {
	ID, Top, Table                               int64
	Name, Definition, Method, Predicate, Comment string
	Keys                                         []key
	Include                                      []string
	Primary, Unique, Exclusion, Identity, Valid  bool
	Locked, Veiled                               bool // Veiled: the lock hides its expressions or its predicate
	Bytes, Scans                                 int64
}

type key struct {
	Text             string
	Order            int // pg_index.indoption
	Class, Collation int64
}

// An index is the parts that serve as one. It goes by the name and definition of the first.
type index struct {
	part
	table        *table
	parts        map[int64]part // by table
	bytes, scans int64
	unattached   int
	uses         []use

	missingOn, invalidOn []string
	redundantWith        []string
	overlaps             []string
	constantKey          bool
}

// listed returns the indexes that need an entry.
func (t *table) listed() []*index {
	return slices.DeleteFunc(slices.Clone(t.indexes), func(x *index) bool { return x.Primary })
}

func (c *Catalog) listed() (all []*index) {
	for _, t := range c.tables {
		all = append(all, t.listed()...)
	}
	return all
}

const quotedName = `"(?:[^"]|"")+"`

var definitionHead = regexp.MustCompile(
	`^CREATE (?:UNIQUE )?INDEX (?:` + quotedName + `|[^" ])+ ON (?:ONLY )?(?:` + quotedName + `|[^" ])+ (?:USING btree )?`)

// shape is the definition without the names of the index and its table.
func (p part) shape() string { return definitionHead.ReplaceAllString(p.Definition, "") }

func (p part) sameAs(other part) bool {
	return !p.Veiled && !other.Veiled && p.Method == other.Method && p.Predicate == other.Predicate && slices.Equal(p.Keys, other.Keys) && slices.Equal(p.Include, other.Include) &&
		p.Unique == other.Unique && p.Primary == other.Primary && p.Exclusion == other.Exclusion
}

func (p part) columns() []string {
	var names []string
	for _, k := range p.Keys {
		names = append(names, k.Text)
	}
	return append(names, p.Include...)
}
