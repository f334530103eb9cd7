package db

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
)

// genericPlanSince is the first version with EXPLAIN (GENERIC_PLAN).
const genericPlanSince = 16

var prunedAtStart = lazyregexp.New(`"Subplans Removed": [1-9]`)

func (tx *Tx) explainGeneric(ctx context.Context, call Call, detail Detail) ([]byte, error) {
	main := call.Query.Main
	if !detail.NoAnalyze {
		return tx.explainPrepared(ctx, main.SQL, call.args(main.Params), detail)
	}
	if tx.conn.major() >= genericPlanSince {
		return tx.explainUnbound(ctx, detail.prefix("GENERIC_PLAN"), main.SQL)
	}
	// A generic plan does not depend on the values, but EXPLAIN hides the partitions that they rule out.
	nulls := make([][]byte, len(main.Params))
	plan, err := tx.explainPrepared(ctx, main.SQL, nulls, detail)
	if err != nil || !prunedAtStart().Match(plan) {
		return plan, err
	}
	tx.caution("Before PostgreSQL 16, hotleaf must turn off partition pruning to show a generic plan without parameter values. " +
		"A real run skips the partitions that it does not need.")
	return tx.explainPrepared(ctx, main.SQL, nulls, detail, "SET LOCAL enable_partition_pruning = off")
}

// explainUnbound needs the simple protocol, since the extended one demands a value for each parameter.
// That would run a second statement, so the server first confirms that there is only one.
func (tx *Tx) explainUnbound(ctx context.Context, prefix, sql string) ([]byte, error) {
	if _, err := tx.describe(ctx, sql); err != nil {
		return nil, err
	}
	var rows [][][]byte
	err := tx.send(ctx, func(ctx context.Context) error {
		results, err := tx.conn.pg.Exec(ctx, prefix+sql).ReadAll()
		for _, result := range results {
			rows = append(rows, result.Rows...)
		}
		return err
	})
	if err != nil {
		return nil, locate(err, prefix, sql)
	}
	return onlyPlan(rows)
}

// explainPrepared goes through PREPARE, since EXPLAIN with bound values always gives the custom plan.
func (tx *Tx) explainPrepared(ctx context.Context, sql string, args [][]byte, detail Detail, settings ...string) (plan []byte, err error) {
	values, err := literals(args)
	if err != nil {
		return nil, err
	}
	// Behind a pooler the session is shared, so the name must be nobody else's.
	name := "hotleaf_" + strings.ToLower(rand.Text())
	prepared := false
	err = tx.Attempt(ctx, func() (err error) {
		for _, setting := range append(settings, "SET LOCAL plan_cache_mode = force_generic_plan") {
			if err := tx.exec(ctx, setting); err != nil {
				return err
			}
		}
		prefix := "PREPARE " + name + " AS\n"
		if err := tx.exec(ctx, prefix+sql); err != nil {
			return locate(err, prefix, sql)
		}
		prepared = true
		plan, err = tx.explain(ctx, detail.prefix()+"EXECUTE "+name+values, "", nil)
		return err
	})
	// A PREPARE that was cancelled may have gone through all the same.
	if prepared || ctx.Err() != nil {
		err = cmp.Or(err, tx.cleanUp(ctx, "DEALLOCATE "+name))
	}
	return plan, err
}

// literals writes the argument list of EXECUTE, which takes no bound values.
func literals(args [][]byte) (string, error) {
	if len(args) == 0 {
		return "", nil
	}
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = "NULL"
		if arg != nil {
			quoted[i] = sqltext.Quote(string(arg))
		}
	}
	list := "(" + strings.Join(quoted, ", ") + ")"
	if strings.ContainsRune(list, 0) {
		return "", errors.New("a parameter's value contains a NUL byte, which PostgreSQL does not allow in text")
	}
	return list, nil
}
