// Package engine connects, binds parameters, warms up, runs and compares, for any workload.
package engine

import (
	"context"
	"errors"
	"sync"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/server"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/origin"
	"example.com/hotleaf/queries/request"
)

// A Place is where some data is.
type Place struct {
	Config    *pgx.ConnConfig
	Superuser *pgx.ConnConfig   // into a twin, whose own login has no privileges
	Private   *server.Server    // nil unless it is on the private server, which can show the statements inside functions
	Settings  map[string]string // for every transaction
	Name      string            // of a private dataset; "" for the user's own database
	Defaults  string            // what the dataset suggests to its workload's binder, which alone can read it
	Generated bool              // hotleaf made up some of its rows
}

// A Finder builds the data if need be, and says where it is.
type Finder func(context.Context, request.Data, Reporter) (Place, error)

// An Engine runs queries on one server. Its operations take turns, so that one measurement never disturbs another.
// Call Open, Connect, Disconnect and the methods of a Site or a Job only during a turn (see InTurn).
type Engine struct {
	Binder Binder // may be nil; set it before the first operation

	find  Finder
	turn  chan struct{}
	conns map[string]*db.Conn // by database

	mu      sync.Mutex
	origins map[request.Data]origin.Origin
}

// New returns an engine that has not connected yet.
func New(find Finder) *Engine {
	return &Engine{
		find: find, turn: make(chan struct{}, 1), conns: map[string]*db.Conn{}, origins: map[request.Data]origin.Origin{},
	}
}

// Open connects to the data.
func (e *Engine) Open(ctx context.Context, data request.Data, progress Reporter) (*Site, error) {
	place, err := e.find(ctx, data, progress)
	if err != nil {
		return nil, err
	}
	s, err := e.Connect(ctx, place)
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.origins[data] = s.Origin
	return s, nil
}

// Connect connects to a place, or takes up the connection that is there.
func (e *Engine) Connect(ctx context.Context, place Place) (*Site, error) {
	name := place.Config.Database
	if e.conns[name] == nil {
		e.conns[name] = db.New(place.Config)
	}
	conn := e.conns[name]
	if err := conn.Connect(ctx); err != nil {
		return nil, err
	}
	s := &Site{Place: place, Conn: conn, Origin: conn.Origin(), binder: e.Binder}
	if place.Name != "" {
		s.Origin.Name, s.Origin.Private = place.Name, true
	}
	return s, nil
}

// Revisit connects to where a run was made.
func (e *Engine) Revisit(ctx context.Context, run *Run) (*Site, error) {
	if run.place.Config == nil {
		return nil, errors.New("hotleaf does not know which database this plan came from")
	}
	return e.Connect(ctx, run.place)
}

// Disconnect ends every connection, and with them every Site.
func (e *Engine) Disconnect() {
	for _, conn := range e.conns {
		conn.Close()
	}
	clear(e.conns)
}

// Origin returns what the last connection to the data found, if there was one. It does not wait for a turn.
func (e *Engine) Origin(data request.Data) (origin.Origin, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	found, known := e.origins[data]
	return found, known
}
