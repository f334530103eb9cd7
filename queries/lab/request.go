package lab

import (
	"time"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/cursor"
	"example.com/hotleaf/queries/db"
)

// A Request is everything that decides one run.
type Request struct {
	Data
	Query queries.Query

	Cursor cursor.Distribution
	Topics cursor.Subscription
	Seed   uint64
	cursor.Page
	Omit   []int32 // originators to leave out of the cursors
	NoFill bool    // do not fill them in at sequence 0

	Params   map[string]string
	Settings map[string]string
	db.Detail
	AllowWrites, AllowVolatile, AllowUnparsed bool

	Warmups int
	Runs    int // the run with the median time is the one shown
	Timeout time.Duration
}

// UsualRequest returns the defaults on the private database, without data or a query.
func UsualRequest() Request {
	twenty, _ := cursor.ParseDistribution("20") // a percentage always parses
	return Request{Cursor: twenty, Seed: 1, Page: cursor.Page{Limit: 500, RowsPerEntry: 50}, Warmups: 3, Runs: 1, Timeout: db.DefaultTimeout}
}
