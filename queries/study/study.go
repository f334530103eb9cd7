// Package study is the workload of the gateway's tables. It binds a subscription's cursors
// to a query's parameters, and sweeps, replays and verifies the queries that page one.
package study

import (
	"context"
	"errors"
	"slices"
	"sync"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// HeadlineCursors are the cursors of the study's headline table.
const HeadlineCursors = "80,20,mixed"

// HeadlineSides returns the sides of the study's headline table, as far as a database can have them.
func HeadlineSides(hasIndexSets bool) []string {
	if hasIndexSets {
		return []string{"V0@legacy", "V3b@legacy", "V3b@final"}
	}
	return []string{"V0", "V3b"}
}

// A Study is what one engine has learnt about the gateway's tables.
type Study struct {
	topic    func(rank int) []byte
	gateways map[scope]*gateway // for whoever has the engine's turn

	mu    sync.Mutex
	found map[request.Data]bool
}

// New returns a study that has seen no database. Topic names the private datasets' topics, and may be nil without those.
func New(topic func(rank int) []byte) *Study {
	return &Study{topic: topic, gateways: map[scope]*gateway{}, found: map[request.Data]bool{}}
}

// Workload returns the study as an engine takes it.
func (s *Study) Workload() engine.Workload {
	return engine.Workload{
		Queries: func() []queries.Query { return slices.Concat(queries.Variants(), queries.Builtins("gateway")) },
		Sides:   func(data request.Data) []string { return HeadlineSides(data.Indexes != "") },
		Bind:    s.bind,
	}
}

// Look reports whether the gateway's tables are on the request's search path.
func (s *Study) Look(ctx context.Context, site *engine.Site, r request.Request) (bool, error) {
	_, err := s.gateway(ctx, site, r)
	if errors.Is(err, ErrNoGateway) {
		return false, nil
	}
	return err == nil, err
}

// Found reports whether the last look at the data found the gateway's tables. It does not wait for a turn.
func (s *Study) Found(data request.Data) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.found[data]
}

func (s *Study) remember(data request.Data, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.found[data] = found
}

func tip(r request.Request) string {
	if r.Dataset == "hotspot" && r.Indexes == "legacy" && r.Query.PerTopic() {
		return "Press i and choose covering to see what one index does to it."
	}
	return ""
}
