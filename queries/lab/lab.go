// Package lab holds the operations that the explorer and the commands share, so that they cannot disagree.
package lab

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
)

// A Sandbox is the private database, where data can be made and indexes switched.
type Sandbox interface {
	Datasets() []Choice
	IndexSets() []Choice
	// Choose reads a dataset's name, which a size and a mix may follow.
	Choose(text, indexes string) (Data, error)
	// Open builds the data if need be, and says how to reach it.
	Open(ctx context.Context, data Data, progress Reporter) (Place, error)
	// Copy makes a scratch copy of the data, whose statements find tables by the search path.
	Copy(ctx context.Context, data Data, searchPath string, progress Reporter) (Copy, error)
	// FirstQuery names the query that a dataset is opened with.
	FirstQuery(dataset string) string
	// Topic returns the topic with this rank by popularity.
	Topic(rank int) []byte
}

// A Choice is one entry of a picker.
type Choice struct{ Name, Description string }

// Data names a dataset under one index set.
type Data struct {
	Dataset string
	Rows    int64  // 0 for the dataset's usual size
	Mix     string // of topics; "" for the usual one
	Indexes string
}

// A Place is where some Data is.
type Place struct {
	Config   *pgx.ConnConfig
	Settings map[string]string // for every transaction, search_path among them
	Name     string            // the dataset with its size
	Topics   string            // the subscription that shows the dataset's point
}

// Progress is how far a long operation has come.
type Progress struct {
	Step     string
	Fraction float64       // from 0 to 1, or negative if unknown
	Left     time.Duration // 0 if unknown
	Announce bool          // worth a line even in a log, as a download is
}

// A Reporter is told of progress, from any goroutine but by one at a time.
type Reporter func(Progress)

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
	l.turn <- struct{}{}
	defer l.endTurn()
	l.disconnect()
	clear(l.databases)
	l.own.Password = password
}

// Sandbox returns the private database, or nil if the lab is on the user's own.
func (l *Lab) Sandbox() Sandbox { return l.sandbox }

// Close waits for the running operation, which the caller should have cancelled, and disconnects.
func (l *Lab) Close() {
	l.turn <- struct{}{}
	defer l.endTurn()
	l.disconnect()
}

func (l *Lab) disconnect() {
	for _, d := range l.databases {
		d.conn.Close()
	}
}

func (l *Lab) takeTurn(ctx context.Context) error {
	select {
	case l.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *Lab) endTurn() { <-l.turn }
