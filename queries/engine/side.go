package engine

import (
	"cmp"
	"strings"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/request"
)

// A Side is a query under an index set.
type Side struct {
	Query   queries.Query
	Indexes string // "" for the request's own
}

func (s Side) String() string { return strings.TrimSuffix(s.Query.Name+"@"+s.Indexes, "@") }

// ForSide returns the request with the side's query and index set.
func ForSide(r request.Request, s Side) request.Request {
	r.Query, r.Indexes = s.Query, cmp.Or(s.Indexes, r.Indexes)
	return r
}

// Queries returns the sides' queries.
func Queries(sides []Side) []queries.Query {
	all := make([]queries.Query, len(sides))
	for i, side := range sides {
		all[i] = side.Query
	}
	return all
}
