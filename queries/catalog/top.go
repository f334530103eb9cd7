package catalog

import (
	"context"
	"errors"
	"strconv"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/db"
)

// A Statement is one query's totals in pg_stat_statements.
type Statement struct {
	ID                 int64
	SQL                string
	Calls, Rows        int64
	TotalMS            float64
	Blocks, ReadBlocks int64
	Share              float64 // of the time of all statements in the database
}

// errNoStatistics means that pg_stat_statements is not set up. It says how to add it.
var errNoStatistics = errors.New("this database does not have pg_stat_statements. To add it, put pg_stat_statements in " +
	"shared_preload_libraries, restart the server, and run CREATE EXTENSION pg_stat_statements in this database")

// Top returns the statements of this database that took the most time, as far as they can be explained.
// It also counts those whose text the role may not see.
func Top(ctx context.Context, tx *db.Tx, limit int) (top []Statement, hidden int64, err error) {
	schemas, err := db.Select(ctx, tx, pgx.RowTo[string],
		"SELECT extnamespace::regnamespace::text FROM pg_catalog.pg_extension WHERE extname = 'pg_stat_statements'")
	if err != nil {
		return nil, 0, err
	}
	if len(schemas) == 0 {
		return nil, 0, errNoStatistics
	}
	// The server has quoted the schema's name.
	here := " FROM " + schemas[0] + ".pg_stat_statements WHERE dbid = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())"
	top, err = db.Select(ctx, tx, pgx.RowToStructByPos[Statement], `
		SELECT queryid, min(query), sum(calls)::bigint, sum(rows)::bigint, sum(total_exec_time),
		       sum(shared_blks_hit + shared_blks_read)::bigint, sum(shared_blks_read)::bigint,
		       coalesce(sum(total_exec_time) / nullif(sum(sum(total_exec_time)) OVER (), 0), 0)`+here+`
		AND queryid IS NOT NULL AND strpos(query, $2) = 0 AND query NOT LIKE 'SELECT pg\_catalog.set\_config(%'
		AND query ~* '^(\s|\(|--[^\n]*\n|/\*([^*]|\*+[^*/])*\*+/)*(select|with|insert|update|delete|merge|table|values|explain)\M'
		GROUP BY queryid ORDER BY 5 DESC LIMIT $1`, strconv.Itoa(limit), db.OwnMark)
	const notLoaded = "55000"
	if server, ok := errors.AsType[*pgconn.PgError](err); ok && server.Code == notLoaded {
		return nil, 0, errNoStatistics
	}
	if err != nil {
		return nil, 0, err
	}
	for i := range top {
		top[i].SQL = sqltext.FromStatistics(top[i].SQL)
	}
	counts, err := db.Select(ctx, tx, pgx.RowTo[int64], "SELECT count(*)"+here+" AND queryid IS NULL")
	if err != nil {
		return nil, 0, err
	}
	return top, counts[0], nil
}
