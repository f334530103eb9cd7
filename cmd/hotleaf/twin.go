package main

import (
	"context"
	"errors"

	"example.com/hotleaf/fixtures/server"
	"example.com/hotleaf/fixtures/twin"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/trial"
)

// twins gives the lab the private server for its twins, in the source's major version if that is installed.
type twins struct{ *sandbox }

func (t twins) Survey(ctx context.Context, source trial.Source, order trial.Order) ([]trial.Table, error) {
	home, err := server.Home()
	if err != nil {
		return nil, err
	}
	_, major, _ := server.Nearest(ctx, home, order.Major) // without programs there is no twin yet
	return twin.Survey(ctx, home, major, source, twin.Order(order))
}

func (t twins) Open(ctx context.Context, order trial.Order, progress engine.Reporter) (trial.Copy, error) {
	home, err := server.Home()
	if err != nil {
		return nil, err
	}
	t.programs, _, err = server.Nearest(ctx, home, order.Major)
	if err != nil && !errors.Is(err, server.ErrNoPostgres) {
		return nil, err
	}
	err = t.start(ctx, progress)
	if err != nil {
		return nil, err
	}
	opened, err := twin.Open(ctx, t.server, twin.Order(order), func(step string, fraction float64) {
		progress(engine.Progress{Step: step, Fraction: fraction})
	})
	if err != nil {
		return nil, err
	}
	return opened, nil
}
