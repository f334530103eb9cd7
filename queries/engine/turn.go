package engine

import (
	"context"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/request"
)

// InTurn does some work once no other operation is running, unless the context ends first.
func InTurn[T any](ctx context.Context, e *Engine, work func() (T, error)) (result T, err error) {
	select {
	case e.turn <- struct{}{}:
	case <-ctx.Done():
		return result, ctx.Err()
	}
	defer e.EndTurn()
	return work()
}

// OnSite takes a turn, and does some work on the request's database.
func OnSite[T any](ctx context.Context, e *Engine, r request.Request, progress Reporter, work func(*Site) (T, error)) (T, error) {
	return InTurn(ctx, e, func() (none T, _ error) {
		s, err := e.Open(ctx, r.Data, progress)
		if err != nil {
			return none, err
		}
		return work(s)
	})
}

// AwaitTurn is for work that must not be given up, such as cleaning up. Follow it with EndTurn.
func (e *Engine) AwaitTurn() { e.turn <- struct{}{} }

// EndTurn lets the next operation begin.
func (e *Engine) EndTurn() { <-e.turn }

// LookUp takes a turn, and reads the catalog or the statistics of the request's database.
func LookUp[T any](ctx context.Context, e *Engine, r request.Request, progress Reporter, read func(*db.Tx) (T, error)) (T, error) {
	return OnSite(ctx, e, r, progress, func(s *Site) (T, error) {
		return db.Get(ctx, s.Conn, s.LookUpPolicy(r), read)
	})
}
