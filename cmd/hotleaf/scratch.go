package main

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/tune"
)

// scratch gives the lab a copy of a dataset.
type scratch struct{ *fixtures.Scratch }

func (s *sandbox) Copy(ctx context.Context, data request.Data, searchPath string, progress engine.Reporter) (tune.Copy, error) {
	location, err := s.prepare(ctx, data, progress)
	if err != nil {
		return nil, err
	}
	location.SearchPath = searchPath
	progress(engine.Progress{Step: "Making a scratch copy", Fraction: -1})
	made, err := s.store.Copy(ctx, location, func(reason string) { progress(engine.Progress{Step: reason, Fraction: -1, Announce: true}) })
	if err != nil {
		return nil, err
	}
	return scratch{made}, nil
}

func (s scratch) Config() *pgx.ConnConfig { return s.Scratch.Config }

func (s scratch) Indexes(ctx context.Context) (indexes []tune.NewIndex, err error) {
	built, err := s.Scratch.Indexes(ctx)
	for _, index := range built {
		indexes = append(indexes, tune.NewIndex(index))
	}
	return indexes, err
}

func (s scratch) InsertCost(ctx context.Context, table string) (tune.InsertCost, error) {
	cost, err := s.Scratch.InsertCost(ctx, table)
	return tune.InsertCost(cost), err
}
