package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/internal/engine"
	"example.com/hotleaf/queries/internal/statements"
)

// TopCount is how many statements Top lists, unless told otherwise.
const TopCount = 50

type (
	// Top is the costliest statements in pg_stat_statements.
	Top = statements.Top
	// TopOptions says which statements to list. The zero value gives the usual ones.
	TopOptions = statements.Options
	// An UntypedError is a statement that cannot be planned until someone says what stood at a parameter.
	UntypedError = statements.UntypedError
)

// TopOrders lists what statements can be sorted by, the usual one first.
func TopOrders() []string { return statements.Orders() }

// Top lists at most count statements, by total time.
func (l *Lab) Top(ctx context.Context, r Request, count int, progress Reporter) (*Top, error) {
	return l.TopBy(ctx, r, TopOptions{Count: count}, progress)
}

// TopBy lists statements. If it is stopped during a window, it returns what the window had by then, with the error.
func (l *Lab) TopBy(ctx context.Context, r Request, o TopOptions, progress Reporter) (*Top, error) {
	o.Count, o.Sort = cmp.Or(o.Count, TopCount), cmp.Or(o.Sort, TopOrders()[0])
	if !slices.Contains(TopOrders(), o.Sort) {
		return nil, fmt.Errorf("statements cannot be sorted by %q", o.Sort)
	}
	counted, err := l.countStatements(ctx, r, progress)
	if err != nil {
		return nil, err
	}
	if o.Window <= 0 {
		return statements.NewTop(l.Origin(r.Data).String(), counted, o), nil
	}
	o.Window = watch(ctx, o.Window, progress)
	last, cancel := engine.Afterwards(ctx)
	defer cancel()
	later, err := l.countStatements(last, r, engine.Silent)
	if err != nil {
		return nil, errors.Join(ctx.Err(), err)
	}
	return statements.NewTop(l.Origin(r.Data).String(), later.Since(counted), o), ctx.Err()
}

func (l *Lab) countStatements(ctx context.Context, r Request, progress Reporter) (statements.Statistics, error) {
	return lookUp(ctx, l, r, progress, func(tx *db.Tx) (statements.Statistics, error) { return statements.Read(ctx, tx) })
}

// watch waits, with no transaction open, and returns for how long.
func watch(ctx context.Context, window time.Duration, progress Reporter) time.Duration {
	const step = 200 * time.Millisecond
	began := time.Now()
	for left := window; left > 0; left = window - time.Since(began) {
		progress(Progress{Step: "Counting what runs", Fraction: 1 - float64(left)/float64(window), Left: left})
		select {
		case <-ctx.Done():
			return max(time.Millisecond, time.Since(began).Round(time.Millisecond))
		case <-time.After(min(left, step)):
		}
	}
	return window
}

// Revive makes a query of a statement as the server shows it, with the types that its parameters have lost.
// In one that is nested in a function, the variables become parameters. It may fail with an UntypedError.
func (l *Lab) Revive(ctx context.Context, r Request, name, sql string, nested bool, progress Reporter) (queries.Query, error) {
	return lookUp(ctx, l, r, progress, func(tx *db.Tx) (queries.Query, error) { return statements.Revive(ctx, tx, name, sql, nested) })
}

// HasPlan reports whether a statement is of a kind that EXPLAIN takes.
func HasPlan(sql string) bool { return statements.HasPlan(sql) }
