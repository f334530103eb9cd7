package db

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/queries"
)

// A RefusedError is a statement that the guard did not let run.
type RefusedError struct{ Reason string }

// An effectsRefusal is for what a valid query might do to the database.
type effectsRefusal struct{ *RefusedError }

func (e effectsRefusal) Unwrap() error { return e.RefusedError }

// NeedsTwin reports whether an error is the refusal of a statement that a twin would run.
func NeedsTwin(err error) bool {
	_, ok := errors.AsType[effectsRefusal](err)
	return ok
}

func (e *RefusedError) Error() string { return "not run: " + e.Reason }

const planOnly = "Use `hotleaf run --no-analyze` to see its plan without running it"

// A vetting is a statement that has passed, to be planned or to be run.
type vetting struct {
	sql  string
	runs bool
}

// Vet returns the guard's refusal of a query, if it has one. It needs no values for the parameters.
func (tx *Tx) Vet(ctx context.Context, q queries.Query, detail Detail) error {
	return tx.guard(ctx, q, !detail.NoAnalyze)
}

// guard decides whether the query may be planned, or also run.
func (tx *Tx) guard(ctx context.Context, q queries.Query, runs bool) error {
	key := vetting{q.Main.SQL, runs}
	if tx.vetted[key] {
		return nil
	}
	effects, err := tx.effects(ctx, q.Main.SQL)
	if err != nil {
		return err
	}
	if err := refusal(effects, runs, tx.policy.AllowWrites); err != nil {
		return err
	}
	if effects.Skimmed && runs && !tx.policy.AllowUnparsed {
		return &RefusedError{"the server accepts this SQL, but it is newer than hotleaf's parser (PostgreSQL 16), so it cannot be fully checked. " +
			planOnly + ", or --allow-unparsed to run it with only a simple check of its keywords"}
	}
	if !q.Builtin() {
		if err := tx.checkReach(ctx, effects, runs); err != nil {
			return err
		}
	}
	if effects.Skimmed {
		tx.caution("This SQL is newer than hotleaf's parser (PostgreSQL 16), so it was not fully checked. Only its keywords and names were checked.")
	}
	if runs && effects.Write != "" {
		tx.caution("The " + effects.Write + " was rolled back, but each run leaves dead rows until the next vacuum. " +
			"Any sequence that it used is not rolled back.")
	}
	if runs && effects.LocksRows {
		tx.caution("The rows were locked until the rollback, so other sessions had to wait for them or skip them.")
	}
	tx.vetted[key] = true
	return nil
}

// effects classifies a statement. If the grammar rejects it, the server tells a typo from newer syntax.
func (tx *Tx) effects(ctx context.Context, sql string) (sqleffects.Effects, error) {
	effects, unparsed := tx.conn.classify(sql)
	if unparsed == nil {
		return effects, nil
	}
	effects, ok := sqleffects.Skim(sql)
	if !ok {
		return effects, unparsed
	}
	_, err := tx.describe(ctx, sql)
	return effects, err
}

func refusal(e sqleffects.Effects, runs, allowWrites bool) error {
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
		what := e.Write + " changes data"
		if e.WriteInCTE {
			what = "the " + e.Write + " in its WITH clause changes data"
		}
		return refuseEffects(what + ". " + planOnly + ", or --allow-writes to run it and roll it back")
	case e.LocksRows && !allowWrites:
		return refuseEffects("FOR UPDATE and FOR SHARE lock rows. " + planOnly + ", or --allow-writes to take the locks and roll back")
	default:
		return nil
	}
}

func refuseEffects(reason string) error { return effectsRefusal{&RefusedError{reason}} }

// Cautions returns what the user should be told about the statements so far, as sentences.
func (tx *Tx) Cautions() []string { return slices.Clone(tx.cautions) }

func (tx *Tx) caution(text string) {
	if !tx.policy.Sealed && !slices.Contains(tx.cautions, text) {
		tx.cautions = append(tx.cautions, text)
	}
}
