package trial

import (
	"context"
	"errors"
	"time"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// A Scratch is a scratch copy whose changes add up, as a lesson needs. Unlike those of a Database, its methods take the engine's turn themselves.
type Scratch struct{ database *Database }

// Scratch copies the request's data. Statements find tables by the request's search_path. The caller must Close it.
func (p Provider) Scratch(ctx context.Context, r request.Request, progress engine.Reporter) (*Scratch, error) {
	if !p.UsesScratch() {
		return nil, errors.New("scratch copies exist only on the private database. hotleaf never changes your database")
	}
	return engine.OnSite(ctx, p.Engine, r, progress, func(source *engine.Site) (*Scratch, error) {
		d := &Database{provider: p, request: r, source: source, progress: progress}
		if err := d.resetScratch(ctx); err != nil {
			return nil, errors.Join(err, d.Close())
		}
		return &Scratch{d}, nil
	})
}

// onScratch takes the engine's turn, and connects to the copy again, since other work may have ended the connection.
func onScratch[T any](ctx context.Context, s *Scratch, work func(*Database) (T, error)) (T, error) {
	return engine.InTurn(ctx, s.database.provider.Engine, func() (none T, _ error) {
		if err := s.database.connectScratch(ctx); err != nil {
			return none, err
		}
		return work(s.database)
	})
}

// Run runs the request's query on the copy, whatever data the request names.
func (s *Scratch) Run(ctx context.Context, r request.Request, progress engine.Reporter) (*engine.Run, error) {
	return onScratch(ctx, s, func(d *Database) (*engine.Run, error) {
		r.Data = d.request.Data
		j, err := d.site.Bind(ctx, r)
		if err != nil {
			return nil, err
		}
		j.Tip = "" // it is about the dataset, not the copy
		run, err := j.Run(ctx, progress)
		if err != nil {
			return nil, err
		}
		source, err := d.provider.Engine.Connect(ctx, d.source.Place)
		if err != nil {
			return nil, err
		}
		known, err := source.Catalog(ctx, j.Request, run.Plan)
		if err != nil {
			return nil, err
		}
		InheritCounters(run.Facts, known)
		run.Analysis = j.Analyse(run.Plan, run.Facts)
		return run, nil
	})
}

// Apply runs and commits each statement by itself, with no guard, and returns the time that they took.
// An index build leaves the planner's counts of rows and pages as they were.
func (s *Scratch) Apply(ctx context.Context, statements ...string) (time.Duration, error) {
	return onScratch(ctx, s, func(d *Database) (time.Duration, error) { return d.scratch.Apply(ctx, statements...) })
}

// Indexes lists the indexes that Apply has made, the largest first.
func (s *Scratch) Indexes(ctx context.Context) ([]NewIndex, error) {
	return onScratch(ctx, s, func(d *Database) ([]NewIndex, error) { return d.scratchIndexes(ctx) })
}

// InsertCost measures what the indexes that Apply has made cost on inserts into a table, which is written as SQL.
func (s *Scratch) InsertCost(ctx context.Context, table string) (InsertCost, error) {
	return onScratch(ctx, s, func(d *Database) (InsertCost, error) { return d.measureInserts(ctx, table, nil, nil) })
}

// Close removes the copy.
func (s *Scratch) Close() error {
	s.database.provider.Engine.AwaitTurn()
	defer s.database.provider.Engine.EndTurn()
	return s.database.Close()
}
