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
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/statements"
)

// TopCount is how many statements Top lists, unless told otherwise.
const TopCount = 50

// Top lists at most count statements, by total time.
func (l *Lab) Top(ctx context.Context, r request.Request, count int, progress engine.Reporter) (*statements.Top, error) {
	return l.TopBy(ctx, r, statements.Options{Count: count}, progress)
}

// TopBy lists statements. If it is stopped during a window, it returns what the window had by then, with the error.
func (l *Lab) TopBy(ctx context.Context, r request.Request, o statements.Options, progress engine.Reporter) (*statements.Top, error) {
	o.Count, o.Sort = cmp.Or(o.Count, TopCount), cmp.Or(o.Sort, statements.Orders()[0])
	if !slices.Contains(statements.Orders(), o.Sort) {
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

func (l *Lab) countStatements(ctx context.Context, r request.Request, progress engine.Reporter) (statements.Statistics, error) {
	return lookUp(ctx, l, r, progress, func(tx *db.Tx) (statements.Statistics, error) { return statements.Read(ctx, tx) })
}

// watch waits, with no transaction open, and returns for how long.
func watch(ctx context.Context, window time.Duration, progress engine.Reporter) time.Duration {
	const step = 200 * time.Millisecond
	began := time.Now()
	for left := window; left > 0; left = window - time.Since(began) {
		progress(engine.Progress{Step: "Counting what runs", Fraction: 1 - float64(left)/float64(window), Left: left})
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
func (l *Lab) Revive(ctx context.Context, r request.Request, name, sql string, nested bool, progress engine.Reporter) (queries.Query, error) {
	return lookUp(ctx, l, r, progress, func(tx *db.Tx) (queries.Query, error) { return statements.Revive(ctx, tx, name, sql, nested) })
}
