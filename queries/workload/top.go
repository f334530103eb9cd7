package workload

import (
	"context"
	"slices"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/statements"
)

// addTop adds the queries that have taken the most time, by pg_stat_statements.
func (s *Set) addTop(ctx context.Context, site *engine.Site, r request.Request, count int) error {
	counted, err := db.Get(ctx, site.Conn, site.LookUpPolicy(r), func(tx *db.Tx) (statements.Statistics, error) { return statements.Read(ctx, tx) })
	if err != nil {
		return err
	}
	ranking := counted.Rank("total")
	s.Notices = append(s.Notices, ranking.Notices()...)
	for _, statement := range slices.Concat(ranking.Statements, ranking.Nested) {
		if statements.Writes(statement.SQL) {
			s.Writes = append(s.Writes, Write{SQL: sqltext.FromStatistics(statement.SQL), Rows: float64(statement.Rows)})
		}
	}
	places := map[string]int{}
	for _, statement := range ranking.Statements {
		if len(places) == count {
			break
		}
		if !statements.HasPlan(statement.SQL) {
			continue
		}
		sql := sqltext.FromStatistics(statement.SQL)
		s.addCounted(places, sql, Item{Calls: float64(statement.Calls), Counted: true})
	}
	if len(places) == 0 {
		s.Notices = append(s.Notices, "pg_stat_statements has no query of this database that this role may see.")
	}
	return nil
}

// addCounted adds a statement of pg_stat_statements as an item, or adds its calls to the item of the same shape, whose place it looks up by name.
// One query has a row for each role and database, and before PostgreSQL 18 for each length of a list.
func (s *Set) addCounted(places map[string]int, sql string, it Item) {
	it.Name = "top:" + queries.Digest(sqltext.Shape(sql))
	if at, listed := places[it.Name]; listed {
		s.Items[at].Calls += it.Calls
		return
	}
	it.Query, it.Fault = queries.ParseFirst(it.Name, sql)
	places[it.Name] = len(s.Items)
	s.add(it)
}
