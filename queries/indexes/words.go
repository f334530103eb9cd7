package indexes

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

// Redact masks the constants of definitions, and the comments and errors, in all that is printed from now on.
func (c *Catalog) Redact() { c.redacted = true }

func (c *Catalog) sql(text string) string {
	if c.redacted {
		return sqltext.Redact(text)
	}
	return text
}

func (c *Catalog) prose(text string) string {
	if c.redacted && text != "" {
		return "(masked)"
	}
	return strings.Join(strings.Fields(text), " ")
}

func (c *Catalog) title(x *index) string {
	return sqltext.Identifier(x.Name) + " " + c.sql(x.shortDefinition())
}

func (c *Catalog) users(x *index) string {
	var names []string
	for _, u := range x.uses {
		q := c.queries[u.query]
		if !q.Plan.Analyzed {
			q.Name += " (" + q.basis() + ")"
		}
		names = append(names, q.Name)
	}
	if _, known := c.unused(x); !known {
		return doc.Unmeasured
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// A flag is a problem with an index: a word for the table, and the evidence for the notes.
type flag struct{ word, evidence string }

func (c *Catalog) flags(x *index) (flags []flag) {
	leaves := func(names []string) string {
		return fmt.Sprintf("%s of %s (%s)", units.Count(len(names)), units.Plural(len(x.table.leaves), "partition"), units.List(names, 3))
	}
	switch {
	case !x.table.Partitioned && !x.Valid:
		flags = append(flags, flag{"invalid", "invalid: no query can use it until it is rebuilt"})
	case x.invalidOn != nil:
		flags = append(flags, flag{"invalid", "invalid on " + leaves(x.invalidOn)})
	case !x.Valid:
		flags = append(flags, flag{"invalid", "invalid until each partition has an index attached to it"})
	}
	if x.missingOn != nil {
		flags = append(flags, flag{"missing", "missing on " + leaves(x.missingOn)})
	}
	var reasons []string
	if x.redundantWith != nil {
		reasons = append(reasons, "its keys are a prefix of "+units.List(x.redundantWith, 3))
	}
	if x.constantKey {
		reasons = append(reasons, "its key has only one value in each partition")
	}
	if x.redundant() {
		flags = append(flags, flag{"redundant", "redundant: " + strings.Join(reasons, ", and ")})
	}
	if x.duty() != "" {
		return flags
	}
	if unused, known := c.unused(x); unused && known {
		flags = append(flags, flag{"unused", "unused by these queries"})
	}
	if x.Scans == 0 && len(x.uses) == 0 {
		flags = append(flags, flag{"no scans", "never scanned, by the server's counters"})
	}
	return flags
}

// notes returns all that there is to say beyond the size and the scans.
func (c *Catalog) notes(x *index) (notes []string) {
	for _, f := range c.flags(x) {
		notes = append(notes, f.evidence)
	}
	// An index that a query chose over the others has shown that the order of its keys matters.
	unused, known := c.unused(x)
	onlyOverlaps := x.overlaps != nil && !x.redundant()
	if unused && known && onlyOverlaps {
		notes = append(notes, "its first key and all its columns are also in "+units.List(x.overlaps, 3))
	}
	if x.unattached > 0 {
		notes = append(notes, "not attached on "+units.Plural(x.unattached, "partition"))
	}
	if !x.onRoot {
		notes = append(notes, "not on the parent table, so a new partition will lack it")
	}
	if x.Predicate != "" {
		notes = append(notes, "partial")
	}
	if duty := x.duty(); duty != "" {
		notes = append(notes, duty+", so it must stay")
	}
	if rows := x.typicalRows(); rows.Known {
		notes = append(notes, "rows per lookup: "+units.Decimal(rows.Value))
	}
	if x.Comment != "" {
		notes = append(notes, "comment: "+c.prose(x.Comment))
	}
	return notes
}

func (c *Catalog) whyNotRun(q Query) string {
	if q.Err == nil {
		return ""
	}
	// What follows the first sentence is advice for running one query.
	reason, _, _ := strings.Cut(q.Err.Error(), ". ")
	return c.prose(reason)
}
