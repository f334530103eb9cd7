package lab

import (
	"context"
	"maps"
	"strings"

	"example.com/hotleaf/queries/cursor"
	"example.com/hotleaf/queries/db"
)

// A site is a Place with its connection.
type site struct {
	Place
	*database
	where string
}

func (l *Lab) open(ctx context.Context, data Data, progress Reporter) (*site, error) {
	place, err := l.sandbox.Open(ctx, data, progress)
	if err != nil {
		return nil, err
	}
	name := place.Config.Database
	if l.databases[name] == nil {
		l.databases[name] = &database{conn: db.New(place.Config)}
	}
	s := &site{Place: place, database: l.databases[name]}
	if err := s.conn.Connect(ctx); err != nil {
		return nil, err
	}
	major, _, _ := strings.Cut(s.conn.Version(), ".")
	s.where = place.Name + " · PostgreSQL " + major + " · private"
	return s, nil
}

// policy returns the terms for running the request's query.
func (s *site) policy(r Request, calls ...db.Call) db.Policy {
	settings := map[string]string{}
	maps.Copy(settings, s.Settings)
	maps.Copy(settings, r.Settings)
	return db.Policy{Timeout: r.Timeout, Settings: settings, Prepare: calls}
}

// lookUp runs hotleaf's own small queries, which the request's planner settings and timeout are not meant for.
func (s *site) lookUp(ctx context.Context, r Request, work func(*db.Tx) error) error {
	settings := map[string]string{"jit": "off", "max_parallel_workers_per_gather": "0"}
	if path, ok := s.policy(r).Settings["search_path"]; ok {
		settings["search_path"] = path
	}
	return s.conn.Do(ctx, db.Policy{Timeout: max(r.Timeout, db.DefaultTimeout), Settings: settings}, work)
}

func (s *site) knownOriginators(ctx context.Context, r Request) ([]cursor.Originator, error) {
	return s.originators.Get(func() (list []cursor.Originator, err error) {
		err = s.lookUp(ctx, r, func(tx *db.Tx) error {
			list, err = cursor.ReadOriginators(ctx, tx)
			return err
		})
		return list, err
	})
}
