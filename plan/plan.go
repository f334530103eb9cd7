// Package plan holds a PostgreSQL plan as a tree, and works out what each node cost by itself.
// Nothing in a Plan changes once New has returned, so it is safe to share.
package plan

import "cmp"

// A Plan is the result of one EXPLAIN.
type Plan struct {
	Root   *Node
	Nodes  []*Node // each before its children
	Fields Fields  // what stands beside the tree: times, triggers, JIT, settings, unknown sections

	// What the EXPLAIN options made available.
	Analyzed, Timed, HasBuffers, HasCosts bool

	// Total is the sum of every node's Self: the root's figures, plus work done outside the root.
	Total Work
	// Warnings say what could not be read or does not add up.
	Warnings []string
	// Incomplete is set if a part of the plan, or of the input that it heads, is missing or out of place.
	// A warning says which. No check may pass on such a plan.
	Incomplete bool
	// Inside is what EXPLAIN does not show of the run. Set it with With.
	Inside Inside

	unread []Overhead
}

// New takes over a parsed tree and does its accounting.
func New(root *Node, fields Fields, warnings []string) *Plan {
	p := &Plan{Root: root, Fields: fields, Warnings: warnings}
	bottomUp := p.link(root, nil)
	for _, n := range p.Nodes {
		// The text form prints no time for a node that never ran.
		n.Actual.Timed = n.Actual.Timed || p.Timed && n.NeverExecuted()
	}
	// The text form omits zero counters, so a plan may show BUFFERS only under "Planning".
	if _, ok := fields.Items("Planning").Get(SharedHit.String()); ok {
		p.HasBuffers = true
	}
	p.HasBuffers = p.HasBuffers && (p.Analyzed || root.Buffers != Buffers{})
	account(p, bottomUp)
	for _, n := range p.Nodes {
		p.Total.Add(&n.Self)
	}
	return p
}

// link numbers the subtree, and appends it to bottomUp with each node after its children.
func (p *Plan) link(n *Node, bottomUp []*Node) []*Node {
	n.ID = len(p.Nodes)
	p.Nodes = append(p.Nodes, n)
	fetches := n.Fields.Number("Heap Fetches")
	n.heapFetches, n.hasHeapFetches = fetches.Value, fetches.Known
	n.removedPerLoop = n.Fields.Number("Rows Removed by Filter").Value +
		n.Fields.Number("Rows Removed by Index Recheck").Value +
		n.Fields.Number("Rows Removed by Join Filter").Value
	p.Analyzed = p.Analyzed || n.Actual.Known
	p.Timed = p.Timed || n.Actual.Timed
	p.HasBuffers = p.HasBuffers || n.hasBuffers
	p.HasCosts = p.HasCosts || n.Estimate.Known
	for _, child := range n.Children {
		child.Parent = n
		child.Parallel = n.Parallel || n.IsGather() && !child.IsSubplan()
		child.Remote = child.Remote || n.Remote
		bottomUp = p.link(child, bottomUp)
	}
	n.last = len(p.Nodes) - 1
	return append(bottomUp, n)
}

// PlanningMS returns the time that the planner took.
func (p *Plan) PlanningMS() Figure { return p.Fields.Number("Planning Time") }

// ExecutionMS returns the time that the executor took, triggers and JIT included.
func (p *Plan) ExecutionMS() Figure {
	ms := cmp.Or(p.Fields.Number("Execution Time"), p.Fields.Number("Total Runtime"))
	ms.Value += p.Inside.DeferredMS
	return ms
}

// Blocks returns the shared blocks in b, or unknown if the plan did not count buffers.
func (p *Plan) Blocks(b *Buffers) Figure { return Figure{float64(b.Shared()), p.HasBuffers} }

// Time returns ms, or unknown if the plan was not timed.
func (p *Plan) Time(ms float64) Figure { return Figure{ms, p.Timed} }

// A Measure is a way to rank work.
type Measure int

// The measures.
const (
	ByTime Measure = iota
	ByBuffers
	ByCost
)

// String names the measure for a reader.
func (m Measure) String() string { return [...]string{"time", "buffers", "estimated cost"}[m] }

// Of returns the amount of w in this measure.
func (m Measure) Of(w *Work) float64 {
	switch m {
	case ByTime:
		return w.MS
	case ByBuffers:
		return float64(w.Buffers.Shared())
	default:
		return w.Cost
	}
}

// Measure returns the best ranking that the plan supports.
func (p *Plan) Measure() Measure {
	switch {
	case p.Timed:
		return ByTime
	case p.Total.Buffers.Shared() > 0:
		return ByBuffers
	default:
		return ByCost
	}
}

// Share returns the part of the whole plan that w makes up, from 0 to 1.
func (p *Plan) Share(m Measure, w *Work) float64 {
	if total := m.Of(&p.Total); total > 0 {
		return m.Of(w) / total
	}
	return 0
}

// Costliest returns the node that did the most work itself.
func (p *Plan) Costliest() *Node {
	measure, worst := p.Measure(), p.Root
	for _, n := range p.Nodes {
		if measure.Of(&n.Self) > measure.Of(&worst.Self) {
			worst = n
		}
	}
	return worst
}
