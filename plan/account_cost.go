package plan

import (
	"slices"
	"strings"
)

// accountCost shares out the planner's cost, which an owner's estimate includes for its subplans.
func accountCost(l *ledger) {
	for _, n := range l.plan.Nodes {
		l.total[n.ID], l.claim[n.ID] = n.Estimate.TotalCost, n.Estimate.TotalCost
	}
	for _, n := range l.plan.Nodes {
		if n.Type != "Nested Loop" {
			continue
		}
		// The inner side is priced for one loop, and runs once for each outer row unless it is cached.
		if inputs := n.Inputs(); len(inputs) == 2 && inputs[1].Type != "Materialize" && inputs[1].Type != "Memoize" {
			outer, inner := inputs[0].Estimate, inputs[1].Estimate
			l.claim[inputs[1].ID] = max(inner.TotalCost, min(inner.TotalCost*outer.Rows, n.Estimate.TotalCost-outer.TotalCost))
		}
	}
	l.open(false)
	var repeated []*Node
	for _, sub := range l.subplans {
		if isRepeated(sub) {
			repeated = append(repeated, sub)
		} else {
			l.charge(sub.Parent, sub, sub.Estimate.TotalCost)
		}
	}
	chargeCalls(l, repeated)
	l.settle()
	for _, n := range l.plan.Nodes {
		n.Self.Cost = l.self[n.ID]
	}
}

// isRepeated reports whether a subplan is run for each row, and not once for its value or into a hash table.
func isRepeated(sub *Node) bool {
	hashed := "hashed " + sub.SubplanName
	return sub.Relationship == "SubPlan" && !slices.ContainsFunc(sub.Parent.Fields, func(f Field) bool {
		text := f.String() + " "
		return strings.Contains(text, hashed+")") || strings.Contains(text, hashed+" ")
	})
}

// chargeCalls gives each subplan the cost of all its calls. A plan does not say how many the planner expects,
// but the owner's cost includes them, so they are as many as it has room for.
func chargeCalls(l *ledger, subplans []*Node) {
	// What the planner charges for a row, with its part of a page and a comparison.
	const costOfARow = 0.03
	perRow, room := map[*Node]float64{}, map[*Node]float64{}
	for _, sub := range subplans {
		perRow[sub.Parent] += sub.Estimate.TotalCost
		room[sub.Parent] = l.total[sub.Parent.ID] - l.claimed[sub.Parent.ID]
	}
	for _, sub := range subplans {
		owner := sub.Parent
		calls := room[owner] / (perRow[owner] + costOfARow)
		if !strings.Contains(owner.Fields.Text("Filter")+owner.Fields.Text("Join Filter"), "SubPlan") && !owner.IsJoin() && owner.Type != "Aggregate" {
			calls = min(calls, owner.Estimate.Rows)
		}
		amount := sub.Estimate.TotalCost * max(1, calls)
		if sub.Type == "Materialize" {
			l.total[sub.ID] = amount // it is read again, but its input is not
		}
		l.charge(owner, sub, amount)
	}
}
