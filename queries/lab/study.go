package lab

import (
	"context"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/study/replay"
	"example.com/hotleaf/queries/study/verify"
)

const (
	// SweepSlices is how many slices a sweep cuts the timeline into, unless told otherwise.
	SweepSlices = 8
	// MaxWorkers is the most that a replay may have.
	MaxWorkers = 32
)

// HeadlineSides returns the sides of the study's headline table, as far as this database can have them.
func (l *Lab) HeadlineSides() []string { return study.HeadlineSides(l.sandbox != nil) }

// UsualPaging returns the defaults, which go easy on the user's own database.
func (l *Lab) UsualPaging(folder string) study.Paging {
	return study.UsualPaging(l.sandbox != nil, folder)
}

// Verify runs each query once, all in one snapshot, and checks its page against the reference.
func (l *Lab) Verify(ctx context.Context, r request.Request, all []queries.Query, progress engine.Reporter) (*verify.Result, error) {
	return l.study.Verify(ctx, l.engine, r, all, progress)
}

// Sweep explains each side at every boundary, one run at a time. If it is stopped, it returns the times that are done with the error.
func (l *Lab) Sweep(ctx context.Context, r request.Request, sides []engine.Side, slices int, progress engine.Reporter) (*study.Sweep, error) {
	return l.study.Sweep(ctx, l.engine, r, sides, slices, progress)
}

// Replay pages the request's subscription to its end. Bars is told how far each worker has come.
func (l *Lab) Replay(ctx context.Context, r request.Request, paging study.Paging, progress engine.Reporter, bars func([]float64)) (*replay.Result, error) {
	return l.study.Replay(ctx, l.engine, r, paging, progress, bars)
}
