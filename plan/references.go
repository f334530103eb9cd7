package plan

import (
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

// referencePattern matches the ways that an expression names a subplan: "$0" before
// PostgreSQL 17, "(InitPlan 1).col1" since, and "SubPlan 2".
var referencePattern = lazyregexp.New(`\$\d+|(?:InitPlan|SubPlan) \w+`)

// references maps each subplan to the nodes that use it, in plan order. A user always comes
// after its subplan in bottomUp, so the result has no cycles even for a damaged plan.
func references(p *Plan, bottomUp []*Node) map[*Node][]*Node {
	named := map[string][]*Node{}
	for _, n := range p.Nodes {
		if !n.IsSubplan() || n.Parent == nil {
			continue
		}
		names := []string{n.SubplanName}
		if !n.IsCTE() {
			names = referencePattern().FindAllString(n.SubplanName, -1)
		}
		for _, name := range names {
			named[name] = append(named[name], n)
		}
	}
	if len(named) == 0 {
		return nil
	}
	finished := make([]int, len(p.Nodes))
	for i, n := range bottomUp {
		finished[n.ID] = i
	}
	users := map[*Node][]*Node{}
	for _, n := range p.Nodes {
		for _, name := range mentions(n) {
			var found *Node
			for _, sub := range named[name] {
				// A name can be reused in a nested query. The innermost one in scope wins.
				if finished[sub.ID] < finished[n.ID] && (found == nil || sub.Parent.Contains(n)) {
					found = sub
				}
			}
			if known := users[found]; found != nil && (len(known) == 0 || known[len(known)-1] != n) {
				users[found] = append(known, n)
			}
		}
	}
	return users
}

func mentions(n *Node) []string {
	var names []string
	if n.Type == "CTE Scan" {
		names = append(names, "CTE "+n.Fields.Text("CTE Name"))
	}
	var search func(Fields)
	search = func(fields Fields) {
		for _, f := range fields {
			if strings.Contains(f.Value, "$") || strings.Contains(f.Value, "Plan ") {
				names = append(names, referencePattern().FindAllString(f.Value, -1)...)
			}
			search(f.Items)
		}
	}
	search(n.Fields)
	return names
}
