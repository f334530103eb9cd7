package statements

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// UsualCount is how many statements ReadTop lists, unless told otherwise.
const UsualCount = 50

// ReadTop lists the costliest statements. If it is stopped during a window, it returns what the window had by then, with the error.
func ReadTop(ctx context.Context, e *engine.Engine, r request.Request, o Options, progress engine.Reporter) (*Top, error) {
	o.Count, o.Sort = cmp.Or(o.Count, UsualCount), cmp.Or(o.Sort, Orders()[0])
	if !slices.Contains(Orders(), o.Sort) {
		return nil, fmt.Errorf("statements cannot be sorted by %q", o.Sort)
	}
	counted, err := engine.LookUp(ctx, e, r, progress, func(tx *db.Tx) (Statistics, error) { return Read(ctx, tx) })
	if err != nil {
		return nil, err
	}
	from, _ := e.Origin(r.Data) // the look-up has just connected
	if o.Home != "" {
		counted.slower, counted.snapshotFault = counted.compareWithSnapshots(o.Home, from.Name)
	}
	if o.Window <= 0 {
		return newTop(from.String(), counted, o), nil
	}
	o.Window = waitOut(ctx, o.Window, progress)
	last, cancel := engine.Afterwards(ctx)
	defer cancel()
	later, err := engine.LookUp(last, e, r, engine.Silent, func(tx *db.Tx) (Statistics, error) { return Read(last, tx) })
	if err != nil {
		return nil, errors.Join(ctx.Err(), err)
	}
	return newTop(from.String(), later.Since(counted), o), ctx.Err()
}

// waitOut waits for the window to end, with no transaction open. It returns how long it has waited.
func waitOut(ctx context.Context, window time.Duration, progress engine.Reporter) time.Duration {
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
