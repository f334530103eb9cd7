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

// AddTop adds the queries that have taken the most time, by pg_stat_statements.
func (s *Set) AddTop(ctx context.Context, site *engine.Site, r request.Request, count int) error {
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
		it := Item{Name: "top:" + queries.Digest(sqltext.Shape(sql)), Calls: float64(statement.Calls), Counted: true}
		// Before PostgreSQL 18, each length of a list is a statement of its own.
		if at, listed := places[it.Name]; listed {
			s.Items[at].Calls += it.Calls
			continue
		}
		all, err := queries.Parse(it.Name, sql, nil)
		if err == nil {
			it.Query = all[0]
		}
		it.Fault, places[it.Name] = err, len(s.Items)
		s.Items = append(s.Items, it)
	}
	if len(places) == 0 {
		s.Notices = append(s.Notices, "pg_stat_statements has no query of this database that this role may see.")
	}
	return nil
}
