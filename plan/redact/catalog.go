package redact

import (
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltext"
)

// Catalog returns the names and counts of a catalog, with its bounds, predicates and index expressions masked.
func Catalog(c catalog.Catalog) catalog.Catalog { return shown(c, sqltext.Redact) }

// Storable returns the part of a catalog that may be stored: what a plan's views show, and what it takes to say which
// index can serve a scan. The rest is for the advice alone, and holds values that the user has never seen.
// Members are copied one by one, so that a new one is left out until it is listed here.
func Storable(c catalog.Catalog) catalog.Catalog {
	stored := shown(c, func(sql string) string { return sql })
	stored.Server = catalog.Server{Standby: c.Server.Standby, Extensions: c.Server.Extensions, Functions: c.Server.Functions}
	for i, whole := range c.Tables {
		t := &stored.Tables[i]
		t.Indexable, t.RowSecurity, t.StatisticsHidden, t.PartitionKey = whole.Indexable, whole.RowSecurity, whole.StatisticsHidden, whole.PartitionKey
		t.Impossible = whole.Impossible // its conditions are the plan's and the indexes'
		t.Columns = each(whole.Columns, withoutValues)
		for k, index := range whole.Indexes {
			t.Indexes[k].Keys = index.Keys // with their classes and collations
		}
	}
	return stored
}

func withoutValues(c catalog.Column) catalog.Column {
	return catalog.Column{
		Name: c.Name, Type: c.Type, Category: c.Category, Bytewise: c.Bytewise,
		Width: c.Width, NullShare: c.NullShare, Distinct: c.Distinct, Correlation: c.Correlation,
	}
}

// shown copies members one by one, so that whatever else a catalog holds is left out.
func shown(c catalog.Catalog, mask func(sql string) string) catalog.Catalog {
	key := func(k catalog.Key) catalog.Key {
		return catalog.Key{Expression: mask(k.Expression), Order: mask(k.Order)}
	}
	index := func(i catalog.Index) catalog.Index {
		return catalog.Index{
			Name: i.Name, Root: i.Root, Method: i.Method, Unique: i.Unique, Valid: i.Valid,
			Keys: each(i.Keys, key), Include: i.Include, Predicate: mask(i.Predicate),
		}
	}
	table := func(t catalog.Table) catalog.Table {
		return catalog.Table{
			Name: t.Name, Root: t.Root, Branch: t.Branch, Parent: t.Parent, Bounds: mask(t.Bounds), Partitioned: t.Partitioned,
			Bytes: t.Bytes, Pages: t.Pages, AllVisible: t.AllVisible,
			EstimatedRows: t.EstimatedRows, LiveRows: t.LiveRows, DeadRows: t.DeadRows, ChangedRows: t.ChangedRows,
			LastVacuum: t.LastVacuum, LastAnalyze: t.LastAnalyze, Unanalyzed: t.Unanalyzed, Indexes: each(t.Indexes, index),
		}
	}
	return catalog.Catalog{Tables: each(c.Tables, table)}
}
