package plan

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// StatementType is the Type of the node that heads a nested statement in an Expansion. PostgreSQL has no such node.
const StatementType = "Statement"

// An Expansion is a plan for display, in which each nested statement stands below the node that called it.
type Expansion struct {
	Plan *Plan

	outer  map[*Node]*Node // the node of the original plan that each one copies, or ran inside
	copies map[*Node]*Node // by the node of the original plan, or of a statement's
}

// Outer returns the node of the original plan that n copies, or ran inside.
func (e *Expansion) Outer(n *Node) *Node { return e.outer[n] }

// Copy returns the node that stands for one of the original plan, or of a nested statement's.
func (e *Expansion) Copy(n *Node) *Node { return e.copies[n] }

// Expand puts the plan's nested statements into its tree.
func (p *Plan) Expand() *Expansion {
	e := &Expansion{outer: map[*Node]*Node{}, copies: map[*Node]*Node{}}
	root := copyTree(p.Root, func(from, to *Node) { e.outer[to], e.copies[from] = from, to })
	if p.Inside.TriggerBlocks > 0 {
		// The triggers hang below the root, which must then have room for their work.
		root.Buffers[SharedHit] += p.Inside.TriggerBlocks
		root.Actual.TotalMS = max(root.Actual.TotalMS, p.ExecutionMS().Value)
	}
	statements := slices.Clone(p.Inside.Statements)
	slices.SortStableFunc(statements, func(a, b Statement) int { return cmp.Compare(len(a.Functions), len(b.Functions)) })
	placed := slices.Clone(p.Nodes)
	for _, s := range statements {
		caller := e.copies[cmp.Or(s.callerAmong(placed), p.Root)]
		head := s.head(func(from, to *Node) {
			e.outer[to], e.copies[from] = e.outer[caller], to
			if !p.Analyzed {
				to.Actual, to.Buffers, to.hasBuffers = Actual{}, Buffers{}, false // a tree has estimates or measurements, never both
			}
		})
		e.outer[head] = e.outer[caller]
		caller.Children = append(caller.Children, head)
		placed = append(placed, s.Plan.Nodes...)
	}
	e.Plan = New(root, p.Fields, nil)
	// The statements were seen in a run of their own, so it is no fault that their figures had to be fitted.
	e.Plan.Warnings, e.Plan.Incomplete, e.Plan.Inside = p.Warnings, p.Incomplete, p.Inside
	return e
}

// head returns the statement's node, above its plan over all calls.
func (s *Statement) head(visit func(from, to *Node)) *Node {
	top := s.overAllCalls(visit)
	top.Relationship = "Outer"
	calls := strconv.FormatInt(s.Calls, 10)
	return &Node{
		Type: StatementType, Relationship: "Nested", Alias: s.Place(), Children: []*Node{top},
		Estimate: top.Estimate, Actual: top.Actual, Buffers: top.Buffers, hasBuffers: top.hasBuffers,
		Fields: Fields{{Key: "Query", Value: s.Query}, {Key: "Calls", Value: calls}, {Key: "At Least", Value: strconv.FormatBool(s.AtLeast)}},
	}
}

// OverAllCalls returns the plan of the costliest call, scaled to the totals of them all.
func (s *Statement) OverAllCalls() *Plan {
	return New(s.overAllCalls(func(_, _ *Node) {}), s.Plan.Fields, nil)
}

func (s *Statement) overAllCalls(visit func(from, to *Node)) *Node {
	calls := float64(max(1, s.Calls))
	blocks := float64(s.Blocks) / float64(max(1, s.Plan.Root.Buffers.Shared()))
	pace := min(1, s.MS/calls/max(0.001, s.Plan.Root.Actual.TotalMS))
	return copyTree(s.Plan.Root, func(from, to *Node) {
		to.Actual.Loops *= calls
		to.Actual.StartupMS, to.Actual.TotalMS = to.Actual.StartupMS*pace, to.Actual.TotalMS*pace
		for i, count := range to.Buffers {
			to.Buffers[i] = int64(math.Round(float64(count) * blocks))
		}
		to.Fields = slices.Clone(to.Fields)
		for i, f := range to.Fields {
			if slices.Contains(summedOverLoops, f.Key) {
				to.Fields[i].Value = strconv.FormatFloat(from.Fields.Number(f.Key).Value*blocks, 'f', 0, 64)
			}
		}
		visit(from, to)
	})
}

// summedOverLoops are the fields that EXPLAIN does not give as averages.
var summedOverLoops = []string{"Heap Fetches", "Exact Heap Blocks", "Lossy Heap Blocks", "Index Searches"}

// copyTree returns a subtree as a parser would hand it to New, and shows visit each node with its copy.
func copyTree(n *Node, visit func(from, to *Node)) *Node {
	to := *n
	to.Parent, to.PaidBy, to.Self, to.WallMS, to.Apportioned, to.Children = nil, nil, Work{}, 0, false, nil
	for _, child := range n.Children {
		to.Children = append(to.Children, copyTree(child, visit))
	}
	visit(n, &to)
	return &to
}
