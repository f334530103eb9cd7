package workload

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan"
)

// withoutTiming returns a plan that was run without timing as if it had taken no time at all, and had found every buffer cached.
func withoutTiming(p *plan.Plan) *plan.Plan {
	return plan.New(nodeWithoutTiming(p.Root), fieldsWithoutTiming(p.Fields), p.Warnings).With(plan.Inside{TriggerBlocks: p.Inside.TriggerBlocks})
}

func nodeWithoutTiming(n *plan.Node) *plan.Node {
	steady := *n
	steady.Parent, steady.PaidBy, steady.Self, steady.WallMS, steady.Apportioned = nil, nil, plan.Work{}, 0, false
	steady.Buffers[plan.SharedHit], steady.Buffers[plan.SharedRead] = n.Buffers.Shared(), 0
	steady.Buffers[plan.SharedDirtied], steady.Buffers[plan.SharedWritten] = 0, 0
	steady.Fields, steady.Children = fieldsWithoutTiming(n.Fields), slices.Clone(n.Children)
	for i, child := range n.Children {
		steady.Children[i] = nodeWithoutTiming(child)
	}
	return &steady
}

func fieldsWithoutTiming(fields plan.Fields) plan.Fields {
	return slices.DeleteFunc(slices.Clone(fields), func(f plan.Field) bool {
		return strings.HasSuffix(f.Key, " Time") || f.Key == "JIT"
	})
}
