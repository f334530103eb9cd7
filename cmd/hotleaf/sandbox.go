package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/fixtures/server"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/request"
)

// sandbox gives the lab the private server, which it starts when first needed, and again if it has died.
type sandbox struct {
	server   *server.Server
	store    *fixtures.Store
	workers  int
	programs string // to start it with, if not the usual ones

	mu      sync.Mutex
	leftOut []string // of the seeds. It is printed last, where neither progress nor the explorer draws over it
}

func (s *sandbox) start(ctx context.Context, progress engine.Reporter) error {
	notify := func(step string) { progress(engine.Progress{Step: step, Fraction: -1, Announce: true}) }
	if s.server != nil {
		return s.server.Revive(ctx, notify)
	}
	home, err := server.Home()
	if err != nil {
		return err
	}
	s.server, err = server.Start(ctx, server.Options{Home: home, Notify: notify, Programs: s.programs})
	if errors.Is(err, server.ErrNoPostgres) {
		return fmt.Errorf("%w\nA recorded plan opens without a server. In the repository, run:\n"+
			"  go run ./cmd/hotleaf open docs/examples/hotspot.json", err)
	}
	if err != nil {
		return err
	}
	s.store = fixtures.New(s.server)
	if err := s.store.RemoveAbandoned(ctx); err != nil && ctx.Err() == nil {
		notify("What an earlier hotleaf left could not be removed: " + err.Error())
	}
	return nil
}

func (s *sandbox) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, notice := range s.leftOut {
		fmt.Fprintln(os.Stderr, units.Printable(notice))
	}
	s.leftOut = nil
	if s.server == nil {
		return
	}
	if err := s.server.Close(); err != nil {
		fail(err)
	}
}

func spec(data request.Data) fixtures.Spec {
	return fixtures.Spec{Dataset: data.Dataset, Rows: data.Rows, Mix: data.Mix, Indexes: data.Indexes}
}

func (s *sandbox) prepare(ctx context.Context, data request.Data, progress engine.Reporter) (fixtures.Location, error) {
	if err := s.start(ctx, progress); err != nil {
		return fixtures.Location{}, err
	}
	wanted := spec(data)
	wanted.Workers = s.workers
	location, err := s.store.Prepare(ctx, wanted, func(p fixtures.Progress) {
		progress(engine.Progress{Step: p.Step, Fraction: p.Fraction, Left: p.Left})
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, notice := range location.LeftOut {
		if !slices.Contains(s.leftOut, notice) {
			s.leftOut = append(s.leftOut, notice)
		}
	}
	return location, err
}

func (s *sandbox) Open(ctx context.Context, data request.Data, progress engine.Reporter) (lab.Place, error) {
	location, err := s.prepare(ctx, data, progress)
	if err != nil {
		return lab.Place{}, err
	}
	location.Config.RuntimeParams["application_name"] = fixtures.Reconnecting
	place := lab.Place{Config: location.Config, Settings: map[string]string{"search_path": location.SearchPath}}
	maps.Copy(place.Settings, location.Settings)
	dataset := describe(data.Dataset)
	path, _ := filepath.Abs(dataset.Name) // so that a seed given as "." has a name
	place.Name, place.Topics = filepath.Base(path), dataset.Topics
	if dataset.Sized {
		place.Name = strings.TrimSpace(place.Name + " " + rowsLabel(cmp.Or(data.Rows, fixtures.DefaultRows)) + " " + data.Mix)
	}
	return place, nil
}

func rowsLabel(rows int64) string {
	switch {
	case rows%1_000_000 == 0:
		return fmt.Sprintf("%dM", rows/1_000_000)
	case rows%1000 == 0:
		return fmt.Sprintf("%dK", rows/1000)
	default:
		return units.Count(rows)
	}
}
