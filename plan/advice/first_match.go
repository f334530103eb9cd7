package advice

import (
	"math"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// A rewrite that stops at the first match counts on finding one soon. The planner does too, since it takes matches to be evenly spread.

// ownTerms returns the scan's conditions that take no value from another table.
func (c *scanCase) ownTerms() []*indexing.Term {
	return slices.DeleteFunc(c.allTerms(), (*indexing.Term).IsJoined)
}

// keepsAdjacentRows reports whether the rows that pass a term lie together, as recent ones do, so that many others may come before them.
func (c *scanCase) keepsAdjacentRows(term *indexing.Term) bool {
	clustered := slices.ContainsFunc(term.Reads, func(name string) bool { return mayBeClustered(c.table.Column(name)) })
	share, known := c.table.ExpectedSelectivity([]*indexing.Term{term})
	if !known && !slices.Contains(c.searched, term) {
		share = 1 - c.discarded()
	} else if !known {
		share = 0
	}
	return clustered && share < nearlyWhole
}

// mayBeClustered reports whether a column's values follow the table's order, as far as the statistics can show.
func mayBeClustered(column catalog.Column) bool {
	// Equal values count as being in order, wherever they lie.
	var byChance float64
	for _, share := range column.CommonShares {
		byChance += share * share
	}
	return byChance > mostOrderByChance || math.Abs(column.Correlation)-byChance > weakCorrelation*(1-byChance)
}

// mayMatchLate reports whether a search of any table below a node could pass many rows before its first match.
// An index that has the column after another key is searched by both.
func mayMatchLate(r *review, n *plan.Node, except []string) bool {
	return slices.ContainsFunc(r.groupsBelow(n), func(g *scanGroup) bool {
		c := r.caseOf(g)
		if c.table.Leaf == nil || slices.Contains(except, g.aliases()[0]) {
			return false
		}
		return slices.ContainsFunc(c.ownTerms(), func(term *indexing.Term) bool {
			follows := func(index catalog.Index) bool {
				isSecondKey := term.IsOnColumn() && len(index.Keys) > 1 && index.Keys[1].Column() == term.Key.Name
				return index.Valid && isSecondKey && joinsBy(c, n, index.Keys[0].Expression)
			}
			return c.keepsAdjacentRows(term) && !slices.ContainsFunc(c.table.Leaf.Indexes, follows)
		})
	})
}

// joinsBy reports whether a join below a node tests one of the table's columns, given as SQL.
func joinsBy(c *scanCase, n *plan.Node, column string) bool {
	return slices.ContainsFunc(c.linksBelow(n), func(l link) bool {
		return slices.ContainsFunc(c.table.Reads(l.Expr), func(name string) bool { return sqltext.Identifier(name) == column })
	})
}

// passedOverInGroups returns the part of each group's rows that a search for its first ones may have to pass.
// An equality is left out where it is searched by, since the index for the groups can lead with that. So is a list of the groups' keys.
func passedOverInGroups(c *scanCase, keys []*sqltree.Expr) float64 {
	listsGroups := func(term *indexing.Term) bool {
		isKey := func(key *sqltree.Expr) bool { return key.Is(sqltree.Column, term.Key.Name) }
		return term.Test == indexing.OneOf && term.IsOnColumn() && slices.ContainsFunc(keys, isKey)
	}
	isLeading := func(term *indexing.Term) bool { return term.Test == indexing.Equal || listsGroups(term) }
	if slices.ContainsFunc(slices.DeleteFunc(c.ownTerms(), isLeading), c.keepsAdjacentRows) {
		return 1
	}
	share, known := c.table.ExpectedSelectivity(slices.DeleteFunc(slices.Clone(c.searched), isLeading))
	if !known {
		share = 1
	}
	passing := 1 - c.discarded()
	listed, known := c.table.ExpectedSelectivity(lists.Filter(c.filtered, listsGroups))
	if known && listed > 0 {
		passing = min(1, passing/listed)
	}
	return 1 - share*passing
}
