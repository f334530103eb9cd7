package plan

import (
	"cmp"
	"slices"
)

// An Overhead is time that the root node's total leaves out, or hides.
type Overhead struct {
	Kind string // "planning", "trigger", "jit", "serialization", "cte" or "executor"
	Name string
	MS   float64 // on the wall clock
	Node *Node   // the writing CTE, for that kind
	// Inside is true if the nodes' own times include it as well.
	Inside bool
}

// Overheads lists the time spent beside the tree. JIT overlaps the nodes: most compiling
// happens inside whichever node first runs a compiled expression.
func (p *Plan) Overheads() []Overhead {
	serialization := p.Fields.Items("Serialization").Number("Time").Value
	beyond := -p.Root.TotalMS().Value - serialization
	for _, cte := range p.unread {
		beyond -= cte.MS
	}
	// A log entry has its duration in place of the execution time, and that includes sending the rows.
	elapsed := cmp.Or(p.ExecutionMS(), p.Fields.Number("Duration"))
	triggers := p.triggers(Figure{elapsed.Value + beyond, elapsed.Known && p.Timed})
	unexplained := p.ExecutionMS().Value + beyond
	for _, trigger := range triggers {
		if !trigger.Inside {
			unexplained -= trigger.MS
		}
	}
	all := slices.Concat(
		[]Overhead{{Kind: "planning", Name: "Planning", MS: p.PlanningMS().Value}},
		triggers,
		[]Overhead{{Kind: "jit", Name: "JIT compilation", MS: p.jitMS(elapsed), Inside: true}, {Kind: "serialization", Name: "Serialization", MS: serialization}},
		p.unread,
	)
	if p.Timed {
		all = append(all, Overhead{Kind: "executor", Name: "Executor start-up, output and shutdown", MS: unexplained})
	}
	return slices.DeleteFunc(all, func(o Overhead) bool { return o.MS <= 0 })
}

// triggers tells those that ran after the root from the BEFORE triggers, which run inside it. A plan does not say
// which is which, but only so many fit in the time that is left after the root, and a constraint's always runs there.
func (p *Plan) triggers(room Figure) []Overhead {
	const rounding = 0.01
	var all []Overhead
	var uncertain []int
	room.Value -= p.Inside.DeferredMS
	for i, trigger := range p.Fields.Items("Triggers") {
		constraint, ms := trigger.Items.Text("Constraint Name"), trigger.Items.Number("Time").Value
		all = append(all, Overhead{Kind: "trigger", Name: "Trigger " + cmp.Or(constraint, trigger.Items.Text("Trigger Name")), MS: ms})
		if constraint != "" {
			room.Value -= ms
		} else if room.Known {
			uncertain = append(uncertain, i)
		}
	}
	slices.SortStableFunc(uncertain, func(a, b int) int { return cmp.Compare(all[b].MS, all[a].MS) })
	for _, i := range uncertain {
		if all[i].MS > room.Value+rounding {
			all[i].Inside = true
		} else {
			room.Value -= all[i].MS
		}
	}
	return append(all, Overhead{Kind: "trigger", Name: "Running deferred triggers", MS: p.Inside.DeferredMS})
}

// jitMS returns how long compiling held the query up. The plan's total is summed over processes that compile side by side.
func (p *Plan) jitMS(elapsed Figure) float64 {
	ms := p.Fields.Items("JIT").Items("Timing").Number("Total").Value
	if ms == 0 {
		return 0
	}
	ms /= p.Processes()
	if elapsed.Known {
		return min(ms, elapsed.Value)
	}
	return ms
}

// Processes returns the most that ran side by side. The plan's I/O and JIT times are summed over them.
func (p *Plan) Processes() float64 {
	var workers float64
	for _, n := range p.Nodes {
		if n.IsGather() {
			workers = max(workers, n.Fields.Number("Workers Launched").Value)
		}
	}
	return 1 + workers
}
