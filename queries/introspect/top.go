package introspect

import (
	"context"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/statements"
)

// A Statement is what pg_stat_statements has counted for one query.
type Statement = statements.Statement

// Top returns the statements of this database that took the most time, as far as they can be explained.
// It also counts those whose text the role may not see.
func Top(ctx context.Context, tx *db.Tx, limit int) (top []Statement, hidden int64, err error) {
	counted, err := statements.Read(ctx, tx)
	ranking := counted.Rank("total")
	for _, s := range ranking.Statements {
		if statements.HasPlan(s.SQL) && len(top) < limit {
			s.SQL = sqltext.FromStatistics(s.SQL)
			top = append(top, s)
		}
	}
	return top, ranking.Hidden, err
}
