package db

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/sqleffects"
)

// Detail chooses how much an EXPLAIN measures.
type Detail struct {
	NoAnalyze bool // plan it, but do not run it
	NoTiming  bool
	// Generic asks for the plan that a prepared statement uses for any values. With NoAnalyze it needs none.
	Generic bool
	// PlanAdvice asks for the advice that would give the same plan again. The server must have loaded pg_plan_advice.
	PlanAdvice bool
}

func (d Detail) prefix(more ...string) string {
	options := "VERBOSE, SETTINGS, SUMMARY, FORMAT JSON"
	if !d.NoAnalyze {
		options = fmt.Sprintf("ANALYZE, BUFFERS, WAL, TIMING %t, %s", !d.NoTiming, options)
	}
	if d.PlanAdvice {
		options = "PLAN_ADVICE, " + options
	}
	return "EXPLAIN (" + strings.Join(append(more, options), ", ") + ")\n"
}

// Explain returns the query's plan as JSON.
func (tx *Tx) Explain(ctx context.Context, call Call, detail Detail) ([]byte, error) {
	if err := tx.guard(ctx, call.Query, !detail.NoAnalyze); err != nil {
		return nil, err
	}
	main := call.Query.Main
	if detail.Generic && len(main.Params) > 0 { // without parameters there is only one plan
		return tx.explainGeneric(ctx, call, detail)
	}
	return tx.explain(ctx, detail.prefix(), main.SQL, call.args(main.Params))
}

func (tx *Tx) explain(ctx context.Context, prefix, sql string, args [][]byte) ([]byte, error) {
	var rows [][][]byte
	err := tx.send(ctx, func(ctx context.Context) error {
		result := tx.conn.pg.ExecParams(ctx, prefix+sql, args, nil, nil, nil).Read()
		rows = result.Rows
		return result.Err
	})
	if err != nil {
		return nil, locate(err, prefix, sql)
	}
	return onlyPlan(rows)
}

func onlyPlan(rows [][][]byte) ([]byte, error) {
	if len(rows) != 1 || len(rows[0]) != 1 {
		return nil, fmt.Errorf("the server answered EXPLAIN with %d rows instead of one plan", len(rows))
	}
	return rows[0][0], nil
}

// Fetch runs the query itself, and hands each row to read.
func (tx *Tx) Fetch(ctx context.Context, call Call, read func(pgx.CollectableRow) error) error {
	if err := tx.guard(ctx, call.Query, true); err != nil {
		return err
	}
	// In binary a payload arrives at its own size, as a client would get it.
	main := call.Query.Main
	return locate(tx.rows(ctx, main.SQL, call.args(main.Params), pgx.BinaryFormatCode, read), "", main.SQL)
}

// OwnMark ends hotleaf's own look-ups, so that they can be told from the user's queries in the server's statistics.
const OwnMark = "\n/* hotleaf */"

// Select runs one of hotleaf's own look-ups, with its arguments in PostgreSQL's text form.
func Select[T any](ctx context.Context, tx *Tx, scan pgx.RowToFunc[T], sql string, args ...string) ([]T, error) {
	// Its words are check enough for SQL that ships with hotleaf, and a full parse takes longer than most look-ups.
	effects, isQuery := sqleffects.Skim(sql)
	if !isQuery {
		return nil, &RefusedError{"hotleaf's internal SQL must be a single query"}
	}
	if err := refusal(effects, true, false); err != nil {
		return nil, err
	}
	var all []T
	err := tx.rows(ctx, sql+OwnMark, textArgs(args...), pgx.TextFormatCode, func(row pgx.CollectableRow) error {
		item, err := scan(row)
		all = append(all, item)
		return err
	})
	return all, err
}

// SelectOne is Select for a look-up that always returns one row of one column.
func SelectOne[T any](ctx context.Context, tx *Tx, sql string, args ...string) (one T, err error) {
	found, err := Select(ctx, tx, pgx.RowTo[T], sql, args...)
	if err != nil {
		return one, err
	}
	return found[0], nil
}

func (tx *Tx) rows(ctx context.Context, sql string, args [][]byte, format int16, read func(pgx.CollectableRow) error) error {
	return tx.send(ctx, func(ctx context.Context) error {
		rows := pgx.RowsFromResultReader(tx.conn.types, tx.conn.pg.ExecParams(ctx, sql, args, nil, nil, []int16{format}))
		defer rows.Close()
		for rows.Next() {
			if err := read(rows); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

// maxClassified bounds the cache of classifications over a long session.
const maxClassified = 256

func (c *Conn) classify(sql string) (sqleffects.Effects, error) {
	if effects, ok := c.classified[sql]; ok {
		return effects, nil
	}
	effects, err := sqleffects.Classify(sql)
	if err == nil && len(c.classified) < maxClassified {
		c.classified[sql] = effects
	}
	return effects, err
}
