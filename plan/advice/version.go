package advice

import (
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lazyregexp"
)

// namedSubplan matches "SubPlan any_1". Before PostgreSQL 19 a subplan has only a number.
var namedSubplan = lazyregexp.New(`^(Init|Sub)Plan [a-z]`)

// isSince19 reports whether the server is PostgreSQL 19 or later. Without a connection, only what the plan prints can tell.
func (r *review) isSince19() bool {
	if r.Server.Version > 0 {
		return r.Server.Version >= 19
	}
	isNew := func(f plan.Field) bool {
		return plan.IsAdvice(f.Key) || slices.Contains([]string{"Replaces", "Estimated Capacity", "Prefetch Capacity", "WAL FPI Bytes"}, f.Key)
	}
	return slices.ContainsFunc(r.Plan.Fields, isNew) || slices.ContainsFunc(r.Plan.Nodes, func(n *plan.Node) bool {
		return n.IsSubplan() && namedSubplan().MatchString(n.SubplanName) || slices.ContainsFunc(n.Fields, isNew)
	})
}

// isBefore reports whether the server is known to be older than a major version.
func (r *review) isBefore(version int) bool {
	return r.Server.Version > 0 && r.Server.Version < version
}
