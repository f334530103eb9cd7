// Package issues is the workload of an issue tracker. Its queries have no parameters, so it needs no binder.
package issues

import (
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
)

// Workload compares all its queries unless told otherwise.
var Workload = engine.Workload{Queries: func() []queries.Query { return queries.Builtins("issues") }}
