package db

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan"
)

const (
	// mostReads, mostFunctions and longestSource bound what a report says of a run.
	mostReads     = 20
	mostFunctions = 10
	longestSource = 8000
)

// touchedSQL gives, as one JSON object, the counters of each table and index that the session has read and not yet reported.
const touchedSQL = `
	SELECT pg_catalog.json_object_agg(oid, ARRAY[pg_catalog.pg_stat_get_xact_numscans(oid), pg_catalog.pg_stat_get_xact_tuples_returned(oid),
		pg_catalog.pg_stat_get_xact_blocks_fetched(oid)])
	FROM pg_catalog.pg_class WHERE oid >= 16384 AND pg_catalog.pg_stat_get_xact_blocks_fetched(oid) > 0`

// readsSQL takes the counters in $1 from those of now, and adds each index's to its table's.
const readsSQL = `
	SELECT n.nspname, t.relname, pg_catalog.sum(scans)::int8, pg_catalog.sum(found)::int8, pg_catalog.sum(blocks)::int8
	FROM (
		SELECT coalesce((SELECT indrelid FROM pg_catalog.pg_index WHERE indexrelid = key::oid), key::oid),
			(value ->> 0)::int8 - coalesce(($1::json -> key ->> 0)::int8, 0),
			(value ->> 1)::int8 - coalesce(($1::json -> key ->> 1)::int8, 0),
			(value ->> 2)::int8 - coalesce(($1::json -> key ->> 2)::int8, 0)
		FROM pg_catalog.json_each((` + touchedSQL + `))
	) AS moved (id, scans, found, blocks)
	JOIN pg_catalog.pg_class AS t ON t.oid = id AND t.relkind <> 't'
	JOIN pg_catalog.pg_namespace AS n ON n.oid = t.relnamespace
	GROUP BY 1, 2 HAVING pg_catalog.sum(blocks) > 0 ORDER BY 5 DESC, 2 LIMIT $2`

// Reads returns what the transaction has read of each table, inside functions and triggers too. Parallel workers count for themselves,
// so their part is missing. It needs a Policy that is Counted. It undoes the statements so far, and so works after one has failed.
func (tx *Tx) Reads(ctx context.Context) (reads []plan.Read, err error) {
	if err := tx.exec(ctx, "ROLLBACK TO counted"); err != nil {
		return nil, err
	}
	err = tx.Patiently(ctx, func() (err error) {
		if err := tx.exec(ctx, "SET LOCAL jit = off"); err != nil {
			return err
		}
		reads, err = Select(ctx, tx, pgx.RowToStructByPos[plan.Read], readsSQL, cmp.Or(tx.touched, "{}"), strconv.Itoa(mostReads))
		return err
	})
	return reads, err
}

// functionsSQL leaves out the functions of extensions, which the user cannot change.
const functionsSQL = `
	SELECT p.proname, pg_catalog.left(pg_catalog.pg_get_functiondef(p.oid), $2)
	FROM pg_catalog.pg_proc AS p JOIN pg_catalog.pg_language AS l ON l.oid = p.prolang
	WHERE p.oid = ANY ($1::pg_catalog.oid[]) AND p.oid >= 16384 AND p.prokind = 'f' AND l.lanname NOT IN ('c', 'internal')
		AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend WHERE classid = p.tableoid AND objid = p.oid AND deptype = 'e')
	ORDER BY p.proname, p.oid LIMIT $3`

// MayCallFunctions reports whether the guard has found a function of the user's behind the statements so far.
func (tx *Tx) MayCallFunctions() bool { return len(tx.functions) > 0 }

// Functions returns the definitions of the user's functions that the guard has found behind the statements so far.
func (tx *Tx) Functions(ctx context.Context) (functions []plan.Function, err error) {
	err = tx.Patiently(ctx, func() (err error) {
		functions, err = Select(ctx, tx, pgx.RowToStructByPos[plan.Function], functionsSQL,
			Texts(tx.functions), strconv.Itoa(longestSource), strconv.Itoa(mostFunctions))
		return err
	})
	return functions, err
}

func (tx *Tx) noteFunctions(hazards []hazard) {
	for _, h := range hazards {
		if h.isFunction() && h.schema != "pg_catalog" && !slices.Contains(tx.functions, h.id) {
			tx.functions = append(tx.functions, h.id)
		}
	}
}
