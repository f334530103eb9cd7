package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

// An Aim is what a finding wants a rewrite to spare.
type Aim struct {
	Tables []catalog.Name // one table, by its own name and by its parent's
	Name   string         // of the column, the CTE or the function at fault
	CTEs   []string       // that the subqueries at fault read
	// Groups is how many the rows fall into, and Searches is the most that would still be worth making in an index.
	Groups, Searches float64
	Joined           float64        // the rows that the table is joined to
	Keys             float64        // the rows that the groups are joined to
	From             []catalog.Name // the tables that give those rows, or the Joined ones; nil if any may
	Unmatched        float64        // the part of the table's rows that its joins discard
	Discarded        float64        // the part of each group's rows that may fail the conditions before one passes
	Kept             float64        // the rows that the condition at fault lets through; 0 if that is not known
	Doubtful         bool           // the plan does not show that the rewrite would gain
	anyName          bool
}

// Open returns the aim at the same table with no limits: any column, CTE or function will do, and any number of searches.
func (a Aim) Open() Aim {
	const many = 1e15
	return Aim{Tables: a.Tables, Groups: many, Searches: 2 * many, anyName: true}
}

// names reports whether a column, a CTE or a function is the one at fault.
func (a Aim) names(name string) bool { return a.anyName || a.Name == name }

// covers reports whether a relation is the aim's table, or a view, which may hold it.
func (a Aim) covers(r *catalog.Table) bool {
	return r != nil && (r.View || slices.Contains(a.Tables, r.Name))
}

// isTable reports whether a relation is the aim's table itself.
func (a Aim) isTable(t *catalog.Table) bool { return a.covers(t) && !t.View && !t.Foreign }

// isSearchedFrom reports whether the links take their values from the rows that the plan counted.
func (a Aim) isSearchedFrom(links []joinLink) bool {
	return !slices.ContainsFunc(links, func(l joinLink) bool {
		t := l.other.table
		return t != nil && !t.View && a.From != nil && !slices.Contains(a.From, t.Name)
	})
}

// keepsFew reports whether the plan showed that the condition at fault lets few rows through.
func (a Aim) keepsFew() bool {
	const fewKeys = 100
	return a.Kept > 0 && a.Kept <= fewKeys
}

// reads reports whether a query reads the aim's table, at any depth.
func (w *Rewriter) reads(q *sqltree.Query, aim Aim) bool {
	return slices.ContainsFunc(w.sourcesUnder(q), func(s *sqltree.Source) bool {
		isPlainCTE := s.CTE != nil && !s.CTE.Owner.Recursive
		return aim.covers(w.relation(s)) || isPlainCTE && w.reads(s.CTE.Query, aim)
	})
}

// isAimed returns a test for the names of the aim's column.
func (w *Rewriter) isAimed(aim Aim) func(*sqltree.Expr) bool {
	return func(e *sqltree.Expr) bool {
		c := w.column(e)
		return aim.covers(c.table) && (aim.names(c.Name) || c.table.View)
	}
}
