package lab

import (
	"context"
	"maps"
	"strings"

	"example.com/hotleaf/queries/db"
)

// A site is a Place with its connection.
type site struct {
	Place
	*database
	where string
}

// onSite takes the lab's turn, and does some work on the request's database.
func onSite[T any](ctx context.Context, l *Lab, r Request, progress Reporter, work func(*site) (T, error)) (T, error) {
	return inTurn(ctx, l, func() (none T, _ error) {
		s, err := l.open(ctx, r.Data, progress)
		if err != nil {
			return none, err
		}
		return work(s)
	})
}

func (l *Lab) open(ctx context.Context, data Data, progress Reporter) (*site, error) {
	if l.sandbox == nil {
		progress(Progress{Step: "Connecting", Fraction: -1})
		return l.connect(ctx, Place{Config: l.own})
	}
	place, err := l.sandbox.Open(ctx, data, progress)
	if err != nil {
		return nil, err
	}
	return l.connect(ctx, place)
}

func (l *Lab) connect(ctx context.Context, place Place) (*site, error) {
	name := place.Config.Database
	if l.databases[name] == nil {
		l.databases[name] = &database{conn: db.New(place.Config), gateways: map[string]*gateway{}}
	}
	s := &site{Place: place, database: l.databases[name]}
	if err := s.conn.Connect(ctx); err != nil {
		return nil, err
	}
	if s.where = s.conn.Where(); l.sandbox != nil {
		major, _, _ := strings.Cut(s.conn.Version(), ".")
		s.where = place.Name + " · PostgreSQL " + major + " · private"
	}
	return s, nil
}

// policy returns the terms for running the request's query.
func (s *site) policy(r Request, calls ...db.Call) db.Policy {
	settings := map[string]string{}
	maps.Copy(settings, s.Settings)
	maps.Copy(settings, r.Settings)
	return db.Policy{
		Timeout: r.Timeout, Settings: settings, Prepare: calls,
		AllowWrites: r.AllowWrites, AllowVolatile: r.AllowVolatile, AllowUnparsed: r.AllowUnparsed,
	}
}

// lookUpPolicy is for hotleaf's own small queries, which the request's planner settings and timeout are not meant for.
func (s *site) lookUpPolicy(r Request) db.Policy {
	settings := map[string]string{"jit": "off", "max_parallel_workers_per_gather": "0"}
	if path, ok := s.policy(r).Settings["search_path"]; ok {
		settings["search_path"] = path
	}
	return db.Policy{Timeout: max(r.Timeout, db.DefaultTimeout), Settings: settings}
}

func (s *site) lookUp(ctx context.Context, r Request, work func(*db.Tx) error) error {
	return s.conn.Do(ctx, s.lookUpPolicy(r), work)
}

// probe is lookUp for queries on the big tables, which must walk an index however stale the statistics are.
func (s *site) probe(ctx context.Context, r Request, work func(*db.Tx) error) error {
	policy := s.lookUpPolicy(r)
	policy.Settings["enable_seqscan"], policy.Settings["enable_bitmapscan"] = "off", "off"
	return s.conn.Do(ctx, policy, work)
}
