// Package request is what a user can ask for. The engine reads a request's general fields,
// and hands the whole to the workloads, of which each reads its own.
package request

import (
	"errors"
	"maps"
	"math"
	"time"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/study/cursor"
)

// Data names a dataset under one index set.
type Data struct {
	Dataset string // a name, or the path of a seed
	Rows    int64  // 0 for the dataset's usual size
	Mix     string // of topics; "" for the usual one
	Indexes string // "" if the dataset has no index sets
}

// A Request is everything that decides one run.
type Request struct {
	Data
	Query queries.Query

	Params map[string]string
	// Rounds has, for each of several values of a parameter, what to lay over the Params. Only comparisons and cures read it.
	Rounds   []map[string]string
	Settings map[string]string
	db.Detail
	AllowWrites, AllowVolatile, AllowUnparsed bool
	AllowFunctions                            []string
	Role                                      string

	Warmups int
	Runs    int // the run with the median time is the one shown
	Timeout time.Duration

	// Where cures are measured under --dsn: on a twin of the tables, or on the user's disposable clone.
	Twin        bool
	TwinLimit   int64 // in bytes; 0 for the usual limit
	RefreshTwin bool
	Clone       string // a DSN

	// The study's own.
	Cursor cursor.Distribution
	Topics cursor.Subscription
	Seed   uint64
	cursor.Page
	Omit   []int32 // originators to leave out of the cursors
	NoFill bool    // do not fill them in at sequence 0
}

// Usual returns the defaults on the private database, without data or a query.
func Usual() Request {
	twenty, _ := cursor.ParseDistribution("20") // a percentage always parses
	return Request{Cursor: twenty, Seed: 1, Page: cursor.Page{Limit: 500, RowsPerEntry: 50}, Warmups: 3, Runs: 1, Timeout: db.DefaultTimeout}
}

// With returns the request with other values for some parameters.
func (r Request) With(values map[string]string) Request {
	params := map[string]string{}
	maps.Copy(params, r.Params)
	maps.Copy(params, values)
	r.Params = params
	return r
}

// Under returns the request with other values for some settings.
func (r Request) Under(values map[string]string) Request {
	settings := map[string]string{}
	maps.Copy(settings, r.Settings)
	maps.Copy(settings, values)
	r.Settings = settings
	return r
}

// On returns the request for other data. Topics and omitted originators belong to the dataset that they were chosen for.
func (r Request) On(data Data) Request {
	r.Data, r.Topics, r.Omit = data, cursor.Subscription{}, nil
	return r
}

// Check says what is wrong with the request's numbers or settings. It needs no server.
func (r Request) Check() error {
	switch {
	case r.Limit < 0 || r.Limit > math.MaxInt32/3:
		return errors.New("--limit must be from 0 to 715,827,882")
	case r.RowsPerEntry < 0 || r.RowsPerEntry > math.MaxInt32:
		return errors.New("--rows-per-entry must be from 0 to 2,147,483,647")
	case r.Warmups < 0:
		return errors.New("--warmups must be 0 or more")
	case r.Runs < 1:
		return errors.New("--runs must be 1 or more")
	case r.Timeout <= 0:
		return errors.New("--timeout must be above zero, such as 30s or 5m. No query runs without one")
	}
	return db.Policy{Settings: r.Settings, Role: r.Role, AllowFunctions: r.AllowFunctions}.Check()
}
