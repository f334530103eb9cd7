// Package study is the built-in example: the queries of the built-in datasets, and the options that only they take.
// It binds a subscription's cursors to a query's parameters, and compares, sweeps, replays and verifies the queries that page one.
package study

import (
	"sync"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// A Study is what one engine has learnt about the gateway's tables.
type Study struct {
	engine   *engine.Engine
	gateways map[scope]*gateway // used only during a turn on the engine

	mu    sync.Mutex
	found map[request.Data]bool
}

// New returns a study that has seen no database. Make its Bind the engine's Binder.
func New(e *engine.Engine) *Study {
	return &Study{engine: e, gateways: map[scope]*gateway{}, found: map[request.Data]bool{}}
}

// hasFound reports whether the last look at the data found the gateway's tables. It does not wait for a turn.
func (s *Study) hasFound(data request.Data) bool {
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
	if r.Dataset == "hotspot" && r.Indexes == "legacy" && perTopic(r.Query) {
		return "Press t to measure fixes. For the best fix, press i and choose \"covering\". That index helps every partition, not only the hot one."
	}
	return ""
}
