package workload

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan"
)

// steadied returns a plan that was run without timing as if it had taken no time at all, and had found every buffer cached.
func steadied(p *plan.Plan) *plan.Plan {
	return plan.New(steadyNode(p.Root), steadyFields(p.Fields), p.Warnings)
}

func steadyNode(n *plan.Node) *plan.Node {
	steady := *n
	steady.Parent, steady.PaidBy, steady.Self, steady.WallMS, steady.Apportioned = nil, nil, plan.Work{}, 0, false
	steady.Buffers[plan.SharedHit], steady.Buffers[plan.SharedRead] = n.Buffers.Shared(), 0
	steady.Buffers[plan.SharedDirtied], steady.Buffers[plan.SharedWritten] = 0, 0
	steady.Fields, steady.Children = steadyFields(n.Fields), slices.Clone(n.Children)
	for i, child := range n.Children {
		steady.Children[i] = steadyNode(child)
	}
	return &steady
}

func steadyFields(fields plan.Fields) plan.Fields {
	return slices.DeleteFunc(slices.Clone(fields), func(f plan.Field) bool {
		return strings.HasSuffix(f.Key, " Time") || f.Key == "JIT"
	})
}
