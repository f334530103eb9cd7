// Package sweep is the screen that explains a query at cursors along the timeline.
package sweep

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
)

// Start is the message that sweeps some sides.
type Start struct{ Sides []engine.Side }

type sweeper struct {
	screen.Measured
	slices int
	sides  []engine.Side // of the last sweep
}

// New makes the screen, which cuts the timeline into this many slices, or with 0 the usual number.
func New(host screen.Host, count int) screen.Spec {
	w := &sweeper{Measured: screen.Measured{Host: host, Depends: screen.AllInputs &^ screen.Cursors}, slices: cmp.Or(count, study.SweepSlices)}
	run := func() { w.sweep(nil) }
	return screen.Spec{
		Title: "Sweep", Page: w.Page, Run: run, Follows: w.Follows,
		Commands: []screen.Command{{Key: "S", Help: "Run the query with its cursors at several points in time", Needs: screen.CursorQuery, Do: w.Visit(run)}},
		Keys: []key.Binding{
			key.Left.Does("Earlier cursors"), key.Right.Does("Later cursors"), key.Space.Does("Select the other query"),
			key.Measure.Does("Switch the curve between time and buffers"), key.Copy.Does("Show and copy a token for --cursor at this position"), key.Enter.Does("Open this plan"),
		},
		Terms:   []screen.Term{screen.Heat, {Name: "curve", Meaning: "The whole query's buffers or time at each position, on one scale for both sides."}},
		Receive: screen.On(func(msg Start) { w.sweep(msg.Sides) }),
	}
}

func sideOf(r *request.Request) engine.Side { return engine.Side{Query: r.Query, Indexes: r.Indexes} }

// nextSides keeps the last sides while the current query is one of them. Otherwise it takes that
// query, beside the run before if that differs only in its query or indexes.
func (w *sweeper) nextSides() []engine.Side {
	s := w.Session()
	now := sideOf(&s.Request)
	isNow := func(side engine.Side) bool {
		return side.Query.Source == now.Query.Source && cmp.Or(side.Indexes, now.Indexes) == now.Indexes
	}
	if slices.ContainsFunc(w.sides, isNow) {
		return w.sides
	}
	for _, run := range []*engine.Run{s.Run, s.Before} {
		if run == nil || run.Request == nil {
			continue
		}
		canBeSwept := study.TakesCursors(run.Request.Query) && run.Request.Dataset == s.Request.Dataset
		if canBeSwept && !isNow(sideOf(run.Request)) {
			return []engine.Side{sideOf(run.Request), now}
		}
	}
	return []engine.Side{now}
}

// sweep measures the sides, or with none the next ones.
func (w *sweeper) sweep(sides []engine.Side) {
	on := w.Session().Lab
	if sides == nil {
		sides = w.nextSides()
	}
	w.sides = sides
	w.Await()
	w.Measure("Sweep", func(ctx context.Context, r request.Request, progress engine.Reporter) (screen.Result, error) {
		sweep, err := on.Study.Sweep(ctx, r, sides, w.slices, progress)
		if sweep == nil || len(sweep.Times) == 0 {
			return screen.Result{}, err
		}
		result := screen.Result{Body: newView(w, sweep), Tip: strings.Join(sweep.Notices, " ")}
		for _, side := range sides {
			covered := r
			covered.Query, covered.Indexes = side.Query, cmp.Or(side.Indexes, r.Indexes)
			result.Covers = append(result.Covers, covered)
		}
		return result, err
	})
}
