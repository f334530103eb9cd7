// Package lab holds the operations that the explorer and the commands share, so that they cannot disagree.
package lab

import (
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
)

// A Lab runs queries on one server. Its methods may be called from any goroutine. They take
// turns, so that one measurement never disturbs another.
type Lab struct {
	sandbox   Sandbox
	own       *pgx.ConnConfig // the user's database, if there is no sandbox
	turn      chan struct{}
	databases map[string]*database
}

// database is what is kept between operations on one database.
type database struct {
	conn     *db.Conn
	gateways map[string]*gateway // by search_path
}

// Private returns a lab on the private database.
func Private(sandbox Sandbox) *Lab {
	return &Lab{sandbox: sandbox, turn: make(chan struct{}, 1), databases: map[string]*database{}}
}

// Own returns a lab on the user's database. It has no Sandbox, and so no way to change anything.
func Own(config *pgx.ConnConfig) *Lab {
	l := Private(nil)
	l.own = config
	return l
}

// SetPassword gives the password for the user's database, to be used from the next connection on.
func (l *Lab) SetPassword(password string) {
	l.awaitTurn()
	defer l.endTurn()
	l.disconnect()
	clear(l.databases)
	l.own.Password = password
}

// Sandbox returns the private database, or nil if the lab is on the user's own.
func (l *Lab) Sandbox() Sandbox { return l.sandbox }

// Close waits for the running operation, which the caller should have cancelled, and disconnects.
func (l *Lab) Close() {
	l.awaitTurn()
	defer l.endTurn()
	l.disconnect()
}

func (l *Lab) disconnect() {
	for _, d := range l.databases {
		d.conn.Close()
	}
}

// Destination says where the lab's queries go, before any has.
func (l *Lab) Destination() string {
	if l.sandbox != nil {
		return "private"
	}
	return fmt.Sprintf("%s@%s:%d/%s", l.own.User, l.own.Host, l.own.Port, l.own.Database)
}
