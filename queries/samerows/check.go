package samerows

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
)

// A checker compares queries with the first, inside one transaction.
type checker struct {
	tx             *db.Tx
	first          db.Call
	nondeterminism sqltree.Nondeterminism
	digest         *digest // of the first, once it is needed
}

// Check compares each of the others with the first. A query that fails has an Unknown verdict, and only a lost
// connection or an interruption is an error.
func Check(ctx context.Context, conn *db.Conn, policy db.Policy, first db.Call, others ...db.Call) ([]Verdict, error) {
	policy.Snapshot = true
	verdicts := make([]Verdict, len(others))
	err := conn.Do(ctx, policy, func(tx *db.Tx) error {
		c := &checker{tx: tx, first: first, nondeterminism: sqltree.NondeterminismOf(first.Query.Main.SQL)}
		for i, other := range others {
			err := tx.Attempt(ctx, func() (err error) {
				verdicts[i], err = c.compare(ctx, other)
				return err
			})
			if db.IsFatal(ctx, err) {
				return err
			}
			if err != nil {
				verdicts[i] = Verdict{Reason: "the check failed", Failure: err}
			}
		}
		return nil
	})
	return verdicts, err
}

func (c *checker) compare(ctx context.Context, other db.Call) (Verdict, error) {
	obstacle, err := c.obstacle(ctx, other)
	if err != nil || obstacle != "" {
		return unknown(obstacle), err
	}
	if c.digest == nil {
		own, err := c.digestOf(ctx, c.first)
		if err != nil {
			return Verdict{}, err
		}
		c.digest = &own
	}
	theirs, err := c.digestOf(ctx, other)
	switch {
	case err != nil:
		return Verdict{}, err
	case c.digest.rows == 0 && theirs.rows == 0:
		return unknown("neither query returns any rows, so there is nothing to compare"), nil
	case c.agree(*c.digest, theirs):
		return Verdict{Outcome: Same}, nil
	}
	v := c.explainMismatch(ctx, other, theirs)
	if v.Outcome == Different {
		v.Reason = c.difference(theirs)
		// The verdict stands even if the examples cannot be fetched.
		_ = c.tx.Attempt(ctx, func() (err error) {
			v.Examples, err = c.examples(ctx, other, c.digest.bag == theirs.bag)
			return err
		})
	}
	return v, ctx.Err()
}

func (c *checker) agree(a, b digest) bool {
	orderAgrees := !c.nondeterminism.Ordered || a.sequence == b.sequence
	return a.rows == b.rows && a.bag == b.bag && orderAgrees
}

func (c *checker) difference(theirs digest) string {
	switch {
	case theirs.rows != c.digest.rows:
		return fmt.Sprintf("%s against %s", units.Plural(theirs.rows, "row"), units.Count(c.digest.rows))
	case theirs.bag == c.digest.bag:
		return "the same rows in another order"
	default:
		return "the same number of rows, with different values"
	}
}

// pg_sleep is volatile only so that it is not skipped.
const volatileSQL = `SELECT proname::pg_catalog.text FROM pg_catalog.pg_proc
WHERE proname = ANY ($1::pg_catalog.name[]) AND proname !~ '^pg_sleep' GROUP BY proname HAVING pg_catalog.bool_and(provolatile = 'v') ORDER BY 1`

// obstacle says why comparing the two queries' rows would prove nothing, or returns "".
func (c *checker) obstacle(ctx context.Context, other db.Call) (string, error) {
	var functions []string
	for _, call := range []db.Call{c.first, other} {
		effects, err := sqleffects.Classify(call.Query.Main.SQL)
		if err != nil {
			effects, _ = sqleffects.Skim(call.Query.Main.SQL) // the guard has the last word on it
		}
		if effects.Write != "" {
			return "it changes data, and hotleaf does not compare such changes", nil
		}
		functions = slices.Concat(functions, effects.Functions)
	}
	if len(functions) == 0 {
		return "", nil
	}
	volatile, err := db.Select(ctx, c.tx, pgx.RowTo[string], volatileSQL, db.Texts(functions))
	if err != nil || len(volatile) == 0 {
		return "", err
	}
	return volatile[0] + "() is volatile, so each run may return different rows", nil
}
