package diff

import (
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
)

// A role is what a node does, apart from how it does it.
type role struct {
	kind   string // "scan", "join" and so on
	target string // the table, CTE or function that it reads
	scope  string // the CTE that it is part of
	tables uint64 // a bit for each table below it
	method string
}

type actor struct {
	role
	node *plan.Node
}

// names gives tables the same identity in both plans.
type names struct {
	bits map[string]uint64
	// Schemas are left out, so that a copy of a table lines up with it, unless one plan has the name in two.
	ambiguous map[string]bool
}

func newNames(plans ...*plan.Plan) *names {
	n := &names{bits: map[string]uint64{}, ambiguous: map[string]bool{}}
	for _, p := range plans {
		schemas := map[string]string{}
		for _, node := range p.Nodes {
			if node.Schema == "" || node.Relation == "" {
				continue
			}
			if schema, seen := schemas[node.Relation]; seen && schema != node.Schema {
				n.ambiguous[node.Relation] = true
			}
			schemas[node.Relation] = node.Schema
		}
	}
	return n
}

func (n *names) target(node *plan.Node) string {
	if node.Relation != "" && n.ambiguous[node.Relation] {
		return node.Schema + "." + node.Relation
	}
	return node.Target()
}

func tableOf(a *analysis.Analysis, n *plan.Node) string {
	if leaf := a.Partitions.LeafOf(n); leaf != nil {
		return leaf.Table.Name
	}
	return n.Relation
}

func (n *names) roles(a *analysis.Analysis) []actor {
	nodes := a.Plan.Nodes
	actors := make([]actor, len(nodes))
	for i, node := range nodes {
		r := role{kind: kindOf(node), target: n.target(node), method: node.Type}
		if node.IsCTE() {
			r.scope = node.SubplanName
		} else if node.Parent != nil {
			r.scope = actors[node.Parent.ID].scope
		}
		if table := tableOf(a, node); table != "" {
			if n.bits[table] == 0 {
				n.bits[table] = 1 << (len(n.bits) % 64)
			}
			r.tables = n.bits[table]
		}
		actors[i] = actor{r, node}
	}
	for i := len(nodes) - 1; i > 0; i-- {
		if !nodes[i].IsSubplan() {
			actors[nodes[i].Parent.ID].tables |= actors[i].tables
		}
	}
	return slices.DeleteFunc(actors, func(a actor) bool { return feedsBitmap(a.node) })
}

func feedsBitmap(n *plan.Node) bool {
	return n.Parent != nil && !n.IsSubplan() && n.Parent.IsBitmap() && n.IsBitmap()
}

func kindOf(n *plan.Node) string {
	switch {
	case n.IsScan():
		return "scan"
	case n.IsJoin():
		return "join"
	case n.IsAppend():
		return "append"
	case n.IsGather():
		return "gather"
	}
	switch n.Type {
	case "Incremental Sort":
		return "Sort"
	case "Unique", "Group":
		return "Aggregate"
	case "Memoize":
		return "Materialize"
	default:
		return n.Type
	}
}

// loosenings turn a role into ever less demanding keys. Nodes pair up, in plan order, under the first that they share.
var loosenings = []func(role) role{
	func(r role) role { return r },
	func(r role) role { r.method = ""; return r },
	func(r role) role { r.method, r.scope = "", ""; return r },
	func(r role) role { r.method, r.tables = "", 0; return r },
}

func align(before, after []actor) []Step {
	steps := make([]Step, 0, max(len(before), len(after)))
	for _, loosen := range loosenings {
		// Each key leads to a chain of the nodes that wait under it. Places count from 1.
		first, next := make(map[role]int32, len(before)), make([]int32, len(before))
		for i := len(before) - 1; i >= 0; i-- {
			key := loosen(before[i].role)
			next[i], first[key] = first[key], int32(i+1)
		}
		unpaired := after[:0]
		for _, actor := range after {
			key := loosen(actor.role)
			at := first[key] - 1
			if at < 0 {
				unpaired = append(unpaired, actor)
				continue
			}
			steps = append(steps, Step{side(before[at].node), side(actor.node)})
			first[key], before[at].node = next[at], nil
		}
		before = slices.DeleteFunc(before, func(a actor) bool { return a.node == nil })
		after = unpaired
	}
	for _, actor := range before {
		steps = append(steps, Step{Before: side(actor.node)})
	}
	for _, actor := range after {
		steps = append(steps, Step{After: side(actor.node)})
	}
	return steps
}

func side(n *plan.Node) Side {
	s := Side{Node: n, Work: n.Self}
	for _, child := range n.Children {
		if feedsBitmap(child) {
			below := side(child)
			s.Work.Add(&below.Work)
		}
	}
	return s
}
