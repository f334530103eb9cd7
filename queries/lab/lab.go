// Package lab wires the engine, the trial databases and the built-in example together for one server.
// The explorer and the commands both work through it, so that they cannot disagree.
package lab

import (
	"context"
	"fmt"

	"example.com/hotleaf/queries/private"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/origin"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/trial"
)

// A Lab runs queries on one server. Its operations may be started from any goroutine. They take
// turns, so that one measurement never disturbs another.
type Lab struct {
	Engine *engine.Engine
	Trials trial.Provider // set its Twins before the first operation, to allow twins and clones
	Study  *study.Study

	own *pgx.ConnConfig // the user's database, or nil on the private one
}

// Private returns a lab on the private database.
func Private(server *private.Server) *Lab {
	l := newLab(server.Find)
	l.Trials.Datasets = server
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
	l := &Lab{Engine: engine.New(find)}
	l.Study = study.New(l.Engine)
	l.Engine.Binder = l.Study.Bind
	l.Trials.Engine = l.Engine
	return l
}

// SetPassword gives the password for the user's database, to be used from the next connection on.
func (l *Lab) SetPassword(password string) {
	l.Engine.AwaitTurn()
	defer l.Engine.EndTurn()
	l.Engine.Disconnect()
	l.own.Password = password
}

// IsPrivate reports whether the lab is on the private database, rather than on the user's own.
func (l *Lab) IsPrivate() bool { return l.own == nil }

// Close waits for the running operation, which the caller should have cancelled, and disconnects.
func (l *Lab) Close() {
	l.Engine.AwaitTurn()
	defer l.Engine.EndTurn()
	l.Engine.Disconnect()
}

// Origin says where the results for some data come from, or before the first of them the destination. It never waits.
func (l *Lab) Origin(data request.Data) origin.Origin {
	if found, known := l.Engine.Origin(data); known {
		return found
	}
	if l.IsPrivate() {
		return origin.Origin{Name: "private"}
	}
	return origin.Origin{Name: fmt.Sprintf("%s@%s:%d/%s", l.own.User, l.own.Host, l.own.Port, l.own.Database)}
}
