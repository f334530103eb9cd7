package redact

import (
	"example.com/hotleaf/plan/facts"
	"example.com/hotleaf/plan/sqltext"
)

// Catalog returns the names and counts of a catalog, with its bounds, predicates and index expressions masked.
func Catalog(c facts.Catalog) facts.Catalog { return shown(c, sqltext.Redact) }

// ShownCatalog returns the part of a catalog that a plan's views show, which is all that may be stored.
// The rest is for the advice alone, and holds values from the tables that the user has never seen.
func ShownCatalog(c facts.Catalog) facts.Catalog {
	return shown(c, func(sql string) string { return sql })
}

// shown copies members one by one, so that whatever else a catalog holds is left out.
func shown(c facts.Catalog, mask func(sql string) string) facts.Catalog {
	index := func(i facts.Index) facts.Index {
		return facts.Index{
			Name: i.Name, Root: i.Root, Method: i.Method, Unique: i.Unique, Valid: i.Valid,
			Keys: each(i.Keys, mask), Include: i.Include, Predicate: mask(i.Predicate),
		}
	}
	table := func(t facts.Table) facts.Table {
		return facts.Table{
			Name: t.Name, Root: t.Root, Branch: t.Branch, Parent: t.Parent, Bounds: mask(t.Bounds), Partitioned: t.Partitioned,
			Bytes: t.Bytes, Pages: t.Pages, AllVisible: t.AllVisible,
			EstimatedRows: t.EstimatedRows, LiveRows: t.LiveRows, DeadRows: t.DeadRows, ChangedRows: t.ChangedRows,
			LastVacuum: t.LastVacuum, LastAnalyze: t.LastAnalyze, Indexes: each(t.Indexes, index),
		}
	}
	return facts.Catalog{Tables: each(c.Tables, table)}
}
