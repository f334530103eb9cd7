// Package request is what a user can ask for.
package request

import (
	"errors"
	"maps"
	"time"

	"example.com/hotleaf/fixtures/fill"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
)

// Data names a dataset under one index set.
type Data struct {
	Dataset string // a name, or the path of a seed
	Rows    int64  // 0 for the dataset's usual size
	Mix     string // of topics; "" for the usual one
	Indexes string // "" if the dataset has no index sets
	// Fill says what rows to generate for the tables that a seed leaves empty. With nil, there are none.
	Fill *fill.Spec
}

// For returns the data with the constants of some queries among its generated rows, if it has any such rows.
func (d Data) For(all ...queries.Query) Data {
	if d.Fill == nil {
		return d
	}
	var statements []string
	for _, q := range all {
		statements = append(statements, q.Main.SQL)
	}
	d.Fill = new(d.Fill.WithConstantsOf(statements...))
	return d
}

// A Request is everything that decides one run.
type Request struct {
	Data
	Query queries.Query

	Params map[string]string
	// Rounds has, for each of several values of a parameter, what to lay over the Params. Only comparisons and fixes read it.
	Rounds   []map[string]string
	Settings map[string]string
	db.Detail
	AllowWrites, AllowVolatile, AllowUnparsed bool
	AllowFunctions                            []string
	Role                                      string

	Warmups int
	Runs    int // the run with the median time is the one shown
	Timeout time.Duration

	// Where fixes are measured under --dsn: on a twin of the tables, or on the user's disposable clone.
	Twin        bool
	TwinLimit   int64 // in bytes; 0 for the usual limit
	RefreshTwin bool
	Clone       string // a DSN

	// Workload has the options that only one workload reads. With nil, that workload uses its defaults.
	Workload WorkloadOptions
}

// WorkloadOptions are the options of one workload, such as the built-in example. Only its package knows their type.
type WorkloadOptions interface {
	// Check says what is wrong with the options. It needs no server.
	Check() error
	// ForOtherData returns the options without those that were chosen for one dataset.
	ForOtherData() WorkloadOptions
}

// Usual returns the defaults on the private database, without data or a query.
func Usual() Request {
	return Request{Warmups: 3, Runs: 1, Timeout: db.DefaultTimeout}
}

// Merge returns a new map with the parameters or settings of both. Where both have a name, the second's value is taken.
func Merge(first, second map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, first)
	maps.Copy(merged, second)
	return merged
}

// With returns the request with other values for some parameters.
func (r Request) With(values map[string]string) Request {
	r.Params = Merge(r.Params, values)
	return r
}

// Under returns the request with other values for some settings.
func (r Request) Under(values map[string]string) Request {
	r.Settings = Merge(r.Settings, values)
	return r
}

// On returns the request for other data.
func (r Request) On(data Data) Request {
	r.Data = data
	if r.Workload != nil {
		r.Workload = r.Workload.ForOtherData()
	}
	return r
}

// Check says what is wrong with the request's numbers or settings. It needs no server.
func (r Request) Check() error {
	if r.Workload != nil {
		if err := r.Workload.Check(); err != nil {
			return err
		}
	}
	switch {
	case r.Warmups < 0:
		return errors.New("--warmups must be 0 or more")
	case r.Runs < 1:
		return errors.New("--runs must be 1 or more")
	case r.Timeout <= 0:
		return errors.New("--timeout must be above zero, such as 30s or 5m. Every query runs with a timeout")
	}
	return db.Policy{Settings: r.Settings, Role: r.Role, AllowFunctions: r.AllowFunctions}.Check()
}
