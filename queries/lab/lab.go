// Package lab is what the explorer and the commands both call, so that they cannot disagree.
// It joins the engine to the workloads.
package lab

import (
	"context"
	"fmt"

	"example.com/hotleaf/queries/private"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/origin"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/trial"
)

// A Lab runs queries on one server. Its methods may be called from any goroutine. They take
// turns, so that one measurement never disturbs another.
type Lab struct {
	Study *study.Study

	own *pgx.ConnConfig // the user's database, or nil on the private one

	engine *engine.Engine
	trials trial.Provider
}

// Private returns a lab on the private database.
func Private(server *private.Server) *Lab {
	l := newLab(server.Find)
	l.trials.Datasets = server
	return l
}

// Own returns a lab on the user's database. It has no way to change that database: only the private server's datasets have scratch copies.
func Own(config *pgx.ConnConfig) *Lab {
	l := newLab(func(_ context.Context, _ request.Data, progress engine.Reporter) (engine.Place, error) {
		progress(engine.Progress{Step: "Connecting", Fraction: -1})
		return engine.Place{Config: config}, nil
	})
	l.own = config
	return l
}

func newLab(find engine.Finder) *Lab {
	l := &Lab{engine: engine.New(find)}
	l.Study = study.New(l.engine)
	l.engine.Binder = l.Study.Bind
	l.trials.Engine = l.engine
	return l
}

// SetPassword gives the password for the user's database, to be used from the next connection on.
func (l *Lab) SetPassword(password string) {
	l.engine.AwaitTurn()
	defer l.engine.EndTurn()
	l.engine.Disconnect()
	l.own.Password = password
}

// IsPrivate reports whether the lab is on the private database, rather than on the user's own.
func (l *Lab) IsPrivate() bool { return l.own == nil }

// Close waits for the running operation, which the caller should have cancelled, and disconnects.
func (l *Lab) Close() {
	l.engine.AwaitTurn()
	defer l.engine.EndTurn()
	l.engine.Disconnect()
}

// Destination says where the lab's queries go, before any has.
func (l *Lab) Destination() string {
	if l.IsPrivate() {
		return "private"
	}
	return fmt.Sprintf("%s@%s:%d/%s", l.own.User, l.own.Host, l.own.Port, l.own.Database)
}

// Origin says where the results for some data come from, or before the first of them the Destination. It never waits.
func (l *Lab) Origin(data request.Data) origin.Origin {
	if found, known := l.engine.Origin(data); known {
		return found
	}
	return origin.Origin{Name: l.Destination()}
}

// lookUp reads the catalog or the statistics, in a turn of its own.
func lookUp[T any](ctx context.Context, l *Lab, r request.Request, progress engine.Reporter, read func(*db.Tx) (T, error)) (T, error) {
	return engine.OnSite(ctx, l.engine, r, progress, func(s *engine.Site) (found T, err error) {
		err = s.LookUp(ctx, r, func(tx *db.Tx) (err error) {
			found, err = read(tx)
			return err
		})
		return found, err
	})
}
