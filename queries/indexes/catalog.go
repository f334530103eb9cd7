// Package indexes lists a database's indexes with the evidence for and against each,
// and checks a Markdown catalog against them.
package indexes

import (
	"slices"
	"time"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lazyregexp"
)

// A Catalog is the indexes of the tables on the search path.
type Catalog struct {
	Where string

	tables        []*table
	byName        map[catalog.Name]*index // under the name of each part
	queries       []Query
	since         *time.Time // when the server's counters were reset
	locked        []string   // the tables that another session has locked
	unindexedKeys []catalog.ForeignKey
	redacted      bool
}

// A table is one that is not a partition, together with all its partitions.
type table struct {
	*catalog.Table
	leaves     []*catalog.Table
	rows       float64  // in all its leaves
	incomplete bool     // a lock hides some of the definition of one of its indexes
	indexes    []*index // the primary key among them
}

// An index is the copies on a table and its partitions that serve as one. Those are its parts.
// It has the name and the definition of the first part, and the Bytes and Scans of them all.
type index struct {
	catalog.Index
	table      *table
	parts      map[catalog.Name]*catalog.Index // by table
	onRoot     bool                            // the first part is on the table itself, and not on a partition
	unattached int                             // how many leaves have a part that is not attached to that one
	uses       []use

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

var definitionHead = lazyregexp.New(
	`^CREATE (?:UNIQUE )?INDEX (?:` + quotedName + `|[^" ])+ ON (?:ONLY )?(?:` + quotedName + `|[^" ])+ (?:USING btree )?`)

// shortDefinition is the index's SQL without its name and its table's.
func (x *index) shortDefinition() string { return definitionHead().ReplaceAllString(x.SQL, "") }

func (x *index) isCopyOf(other *catalog.Index) bool {
	sameConstraint := x.Unique == other.Unique && x.Primary == other.Primary && x.Exclusion == other.Exclusion
	bothKnown := !x.Incomplete && !other.Incomplete
	return sameConstraint && bothKnown && x.Definition() == other.Definition()
}
