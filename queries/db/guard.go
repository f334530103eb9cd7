package db

import (
	"context"
	"fmt"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries"
)

// A RefusedError is a statement that the guard did not send.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return "refused: " + e.Reason }

// guard decides whether the query may be planned, or also run.
func (tx *Tx) guard(_ context.Context, q queries.Query, runs bool) error {
	effects, err := tx.conn.classify(q.Main.SQL)
	if err != nil {
		return err
	}
	return refusal(effects, runs, tx.policy.AllowWrites)
}

func refusal(e sqltext.Effects, runs, allowWrites bool) error {
	const wayOn = "Use --no-analyze to see its plan without running it"
	refuse := func(reason string) error { return &RefusedError{reason} }
	switch {
	case e.Command != "":
		return refuse(fmt.Sprintf("%s is not a query. hotleaf explains SELECT, INSERT, UPDATE, DELETE and MERGE", e.Command))
	case e.SelectInto:
		// EXPLAIN ANALYZE makes the table even in a read-only transaction.
		return refuse("SELECT INTO creates a table. Remove the INTO clause")
	case !runs:
		return nil
	case e.Write != "" && !allowWrites:
		what := e.Write + " writes"
		if e.WriteInCTE {
			what = "the " + e.Write + " in its WITH clause writes"
		}
		return refuse(what + ". " + wayOn + ", or --allow-writes to run it and roll it back")
	case e.LocksRows && e.Write == "":
		return refuse("FOR UPDATE and FOR SHARE lock rows. " + wayOn + ", or remove the clause")
	default:
		return nil
	}
}
