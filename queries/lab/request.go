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
