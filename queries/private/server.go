// Package private gives the queries the private server: it starts the server when it is first needed, and prepares its datasets.
package private

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/fixtures/scratch"
	"example.com/hotleaf/fixtures/seed"
	"example.com/hotleaf/fixtures/server"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// A Server is the private PostgreSQL. The zero value is ready to use, and has started nothing.
type Server struct {
	// Workers is the number of connections that seed at once. With 0 there is one for each core.
	Workers int

	// Running and Store are nil until Start has succeeded.
	Running *server.Server
	Store   *fixtures.Store

	programs string // the folder of the PostgreSQL to start, if that is not the usual one

	mu      sync.Mutex
	notices []string
}

// Start starts the server, or starts it again if it has died.
func (s *Server) Start(ctx context.Context, progress engine.Reporter) error {
	notify := func(step string) { progress(engine.Progress{Step: step, Fraction: -1, Announce: true}) }
	if s.Running != nil {
		return s.Running.Revive(ctx, notify)
	}
	home, err := server.Home()
	if err != nil {
		return err
	}
	s.Running, err = server.Start(ctx, server.Options{Home: home, Notify: notify, Programs: s.programs})
	if errors.Is(err, server.ErrNoPostgres) {
		return fmt.Errorf("%w\nA recorded plan opens without a server. In the repository, run:\n"+
			"  go run ./cmd/hotleaf open docs/examples/hotspot.json", err)
	}
	if err != nil {
		return err
	}
	s.Store = fixtures.New(s.Running)
	err = errors.Join(scratch.RemoveAbandoned(ctx, s.Running), seed.RemoveAbandoned(ctx, s.Running))
	if err != nil && ctx.Err() == nil {
		notify("Data left by an earlier run of hotleaf could not be removed: " + err.Error())
	}
	return nil
}

// StartNearest is Start, but prefers the installed PostgreSQL that is nearest to a major version. A server that runs already is kept.
func (s *Server) StartNearest(ctx context.Context, major string, progress engine.Reporter) error {
	home, err := server.Home()
	if err != nil {
		return err
	}
	s.programs, _, err = server.Nearest(ctx, home, major)
	if err != nil && !errors.Is(err, server.ErrNoPostgres) {
		return err
	}
	return s.Start(ctx, progress)
}

// Close lets go of the server, which stops unless another hotleaf uses it.
func (s *Server) Close() error {
	if s.Running == nil {
		return nil
	}
	return s.Running.Close()
}

// TakeNotices returns what there is to say of the seeds that were prepared, and forgets them.
func (s *Server) TakeNotices() (notices []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	notices, s.notices = s.notices, nil
	return notices
}

// Prepare builds the data, unless it is built already.
func (s *Server) Prepare(ctx context.Context, data request.Data, progress engine.Reporter) (fixtures.Location, error) {
	if err := s.Start(ctx, progress); err != nil {
		return fixtures.Location{}, err
	}
	wanted := specOf(data)
	wanted.Workers = s.Workers
	location, err := s.Store.Prepare(ctx, wanted, func(p fixtures.Progress) {
		progress(engine.Progress{Step: p.Step, Fraction: p.Fraction, Left: p.Left})
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, notice := range location.Notices {
		s.notices = lists.AppendNew(s.notices, notice)
	}
	return location, err
}

// Find prepares the data and says how to reach it. It is the engine.Finder of the private database.
func (s *Server) Find(ctx context.Context, data request.Data, progress engine.Reporter) (engine.Place, error) {
	location, err := s.Prepare(ctx, data, progress)
	if err != nil {
		return engine.Place{}, err
	}
	location.Config.RuntimeParams["application_name"] = server.Reconnecting
	settings := request.Merge(map[string]string{"search_path": location.SearchPath}, location.Settings)
	dataset := describe(data.Dataset)
	return engine.Place{
		Config: location.Config, Private: s.Running, Settings: settings,
		Name: label(dataset, data), Defaults: dataset.Topics, Generated: data.Fill != nil,
	}, nil
}
