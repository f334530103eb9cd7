package plan

import "cmp"

// An Overhead is time that the root node's total leaves out, or hides.
type Overhead struct {
	Kind string // "planning", "trigger", "jit", "serialization", "cte" or "executor"
	Name string
	MS   float64
	Node *Node // the writing CTE, for that kind
}

// Overheads lists the time spent beside the tree. JIT overlaps the nodes: most compiling
// happens inside whichever node first runs a compiled expression.
func (p *Plan) Overheads() []Overhead {
	var all []Overhead
	unexplained := p.ExecutionMS().Value - p.Root.TotalMS().Value
	add := func(o Overhead) {
		if o.MS > 0 {
			all = append(all, o)
		}
	}
	add(Overhead{Kind: "planning", Name: "Planning", MS: p.PlanningMS().Value})
	for _, trigger := range p.Fields.Items("Triggers") {
		name := cmp.Or(trigger.Items.Text("Constraint Name"), trigger.Items.Text("Trigger Name"))
		ms := trigger.Items.Number("Time").Value
		add(Overhead{Kind: "trigger", Name: "Trigger " + name, MS: ms})
		unexplained -= ms
	}
	add(Overhead{Kind: "jit", Name: "JIT compilation", MS: p.Fields.Items("JIT").Items("Timing").Number("Total").Value})
	serialization := p.Fields.Items("Serialization").Number("Time").Value
	add(Overhead{Kind: "serialization", Name: "Serialization", MS: serialization})
	unexplained -= serialization
	for _, cte := range p.unread {
		add(cte)
		unexplained -= cte.MS
	}
	if p.Timed {
		add(Overhead{Kind: "executor", Name: "Executor start-up, output and shutdown", MS: unexplained})
	}
	return all
}
