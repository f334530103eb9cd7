// Package diff aligns two plans by what their nodes do, so that it holds when the tree's shape changes.
package diff

import (
	"cmp"
	"math"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
)

// A Diff is two plans, aligned.
type Diff struct {
	Before, After *analysis.Analysis
	// Measure is the best one that both plans have: buffers, time or cost.
	Measure plan.Measure
	Steps   []Step         // the largest change first
	Access  []AccessChange // likewise
}

// A Step is a node of one plan with its counterpart in the other. Either may be missing.
type Step struct{ Before, After Side }

// A Side is one node of a Step. A bitmap heap scan carries the work of its index scans.
type Side struct {
	Node *plan.Node
	Work plan.Work
}

// Node returns the step's node after, or before if it is gone.
func (s *Step) Node() *plan.Node { return cmp.Or(s.After.Node, s.Before.Node) }

// Of aligns two plans.
func Of(before, after *analysis.Analysis) *Diff {
	d := &Diff{Before: before, After: after, Measure: plan.ByCost}
	if before.Plan.HasBuffers && after.Plan.HasBuffers {
		d.Measure = plan.ByBuffers
	} else if before.Plan.Timed && after.Plan.Timed {
		d.Measure = plan.ByTime
	}
	names := newNames(before.Plan, after.Plan)
	pairs := align(names.roles(before), names.roles(after))
	sizes := make([]float64, len(pairs))
	order := make([]int32, len(pairs))
	for i := range pairs {
		order[i], sizes[i] = int32(i), d.moved(&pairs[i].Before.Work, &pairs[i].After.Work)
	}
	// Steps are large, so their places are sorted rather than they.
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b)) })
	d.Steps = make([]Step, len(pairs))
	for i, at := range order {
		d.Steps[i] = pairs[at]
	}
	d.Access = d.accessChanges(pairs, names)
	return d
}

func (d *Diff) moved(before, after *plan.Work) float64 {
	// Time only breaks ties between steps whose buffers moved alike.
	return math.Abs(d.Measure.Of(after)-d.Measure.Of(before)) + 1e-9*math.Abs(after.MS-before.MS)
}
