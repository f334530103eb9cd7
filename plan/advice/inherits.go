package advice

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
)

// children returns the tables under INHERITS that the scans read and that hold rows. It returns nil for any other scans.
func (c *scanCase) children() (children []*catalog.Table) {
	for _, n := range c.scans {
		t := c.factsOf(n)
		isChild := t != nil && t.Inherits()
		if isChild && t.Bytes > 0 && !slices.Contains(children, t) {
			children = append(children, t)
		}
	}
	return children
}

// onEachChild repeats the indexes that were designed for one child under INHERITS for each other that lacks them.
func (c *scanCase) onEachChild(indexes []catalog.Index) (all []catalog.Index) {
	children := c.children()
	for _, index := range indexes {
		all = append(all, index)
		for _, child := range children {
			has := slices.ContainsFunc(child.Indexes, func(own catalog.Index) bool { return own.Valid && own.Definition() == index.Definition() })
			if child.Name != index.Table && !has {
				own := index
				own.Table = child.Name
				all = append(all, named(own))
			}
		}
	}
	return all
}

// withLongestValues returns a child as it would be with the long values of all the others, since they get the same index.
func withLongestValues(c *scanCase, t *catalog.Table) *catalog.Table {
	if !t.Inherits() {
		return t
	}
	all := *t
	all.Columns = slices.Clone(t.Columns)
	for _, child := range c.children() {
		all.HasLongValues = all.HasLongValues || child.HasLongValues
		for i := range all.Columns {
			column := &all.Columns[i]
			theirs := child.Column(column.Name)
			if theirs.MostBytes != column.MostBytes && child.Columns != nil {
				column.MostBytes = 0 // the limit is one child's own CHECK
			}
			mayBeLonger := theirs.Longest == nil || column.Longest != nil && *theirs.Longest > *column.Longest
			if child.HasLongValues && mayBeLonger {
				column.Longest = theirs.Longest
			}
		}
	}
	return &all
}

// isLoneChild reports whether the scans read one child under INHERITS, which is then a table in its own right.
func (g *scanGroup) isLoneChild() bool {
	t := g.leaf.Facts
	isChild := t != nil && t.Inherits()
	return len(g.scans) == 1 && isChild && !isChunk(t)
}

// isChunk reports whether a child is one that TimescaleDB makes and indexes by itself.
func isChunk(t *catalog.Table) bool { return strings.HasPrefix(t.Schema, "_timescaledb") }
