package redact

import (
	"example.com/hotleaf/plan/facts"
	"example.com/hotleaf/plan/sqltext"
)

// Catalog returns the names and counts of a catalog, with its bounds, predicates and index expressions masked.
// Members are copied one by one, so that whatever else a catalog holds is left out.
func Catalog(c facts.Catalog) facts.Catalog { return facts.Catalog{Tables: each(c.Tables, table)} }

func table(t facts.Table) facts.Table {
	return facts.Table{
		Name: t.Name, Root: t.Root, Branch: t.Branch, Parent: t.Parent, Bounds: sqltext.Redact(t.Bounds), Partitioned: t.Partitioned,
		Bytes: t.Bytes, Pages: t.Pages, AllVisible: t.AllVisible,
		EstimatedRows: t.EstimatedRows, LiveRows: t.LiveRows, DeadRows: t.DeadRows, ChangedRows: t.ChangedRows,
		LastVacuum: t.LastVacuum, LastAnalyze: t.LastAnalyze, Indexes: each(t.Indexes, index),
	}
}

func index(i facts.Index) facts.Index {
	return facts.Index{
		Name: i.Name, Root: i.Root, Method: i.Method, Unique: i.Unique, Valid: i.Valid,
		Keys: each(i.Keys, sqltext.Redact), Include: i.Include, Predicate: sqltext.Redact(i.Predicate),
	}
}
