package plan

import (
	"cmp"
	"slices"
)

// slack is the part of a node's counters that its inputs do not explain.
type slack struct{ blocks, ms float64 }

// assignPayers sets PaidBy. PostgreSQL prints a subplan under its owner, but runs it
// inside whichever nodes pull from it, and their counters include it.
func assignPayers(p *Plan, bottomUp []*Node) (subplans []*Node) {
	for _, n := range p.Nodes[1:] {
		if n.IsSubplan() {
			subplans = append(subplans, n)
		}
	}
	if len(subplans) == 0 {
		return nil
	}
	users := references(p, bottomUp)
	room := make([]slack, len(p.Nodes))
	for _, n := range p.Nodes {
		room[n.ID].blocks += float64(n.Buffers.Shared())
		room[n.ID].ms += n.TotalMS().Value
		if n.Parent != nil && !n.IsSubplan() {
			room[n.Parent.ID].blocks -= float64(n.Buffers.Shared())
			room[n.Parent.ID].ms -= n.TotalMS().Value / processes(n)
		}
	}
	// Subplans whose users are certain go first. Then the largest, which fit in the fewest places.
	slices.SortStableFunc(subplans, func(a, b *Node) int {
		return cmp.Or(cmp.Compare(uncertainty(a), uncertainty(b)),
			cmp.Compare(b.Buffers.Shared(), a.Buffers.Shared()), cmp.Compare(b.TotalMS().Value, a.TotalMS().Value))
	})
	for _, sub := range subplans {
		switch {
		case sub.IsCTE():
			sub.PaidBy = users[sub]
		case sub.Relationship == "SubPlan":
			sub.PaidBy = subPlanPayers(sub, users[sub])
		default:
			sub.PaidBy = []*Node{initPlanPayer(p, sub, users[sub], room)}
		}
		if len(sub.PaidBy) == 0 && sub.Type != "ModifyTable" {
			sub.PaidBy = []*Node{sub.Parent}
		}
		if len(sub.PaidBy) == 1 {
			room[sub.PaidBy[0].ID].blocks -= float64(sub.Buffers.Shared())
			room[sub.PaidBy[0].ID].ms -= sub.TotalMS().Value
		}
	}
	return subplans
}

func uncertainty(sub *Node) int {
	if sub.IsCTE() || sub.Relationship == "SubPlan" {
		return 0
	}
	return 1
}

// subPlanPayers handles a SubPlan in the filter of every partition, which is printed once,
// under the first. The owner's ancestors only repeat the expression, but for a join that has it in its condition.
func subPlanPayers(sub *Node, users []*Node) []*Node {
	payers := []*Node{sub.Parent}
	for _, user := range users {
		if !user.Contains(sub) || user != sub.Parent && joinsOn(user, sub) {
			payers = append(payers, user)
		}
	}
	return payers
}

// joinsOn reports whether a join's condition calls a subplan. A Hash calls it for its own rows, and the join again for each match.
func joinsOn(join, sub *Node) bool {
	condition := join.Fields.Text("Hash Cond") + join.Fields.Text("Merge Cond") + join.Fields.Text("Join Filter")
	return slices.Contains(referencePattern().FindAllString(condition, -1), sub.SubplanName)
}

// initPlanPayer returns the node that first needed the InitPlan's value.
func initPlanPayer(p *Plan, sub *Node, users []*Node, room []slack) *Node {
	owner := sub.Parent
	blocks, ms := float64(sub.Buffers.Shared()), sub.TotalMS().Value
	fits := func(n *Node) bool {
		return !n.NeverExecuted() && room[n.ID].blocks >= blocks && room[n.ID].ms+n.TimeMargin()*2 >= ms*0.98
	}
	// A Gather evaluates the value for its workers, and an Append to prune partitions.
	var direct, above []*Node
	seen := map[*Node]bool{}
	for _, user := range users {
		for n := user.Parent; n != nil && owner.Contains(n) && !seen[n]; n = n.Parent {
			seen[n] = true
			if n.IsGather() || n.IsAppend() {
				above = append(above, n)
			}
		}
		if !user.Parallel || sub.Parallel {
			direct = append(direct, user)
		}
	}
	above = append(above, owner)
	if blocks > 0 {
		// A node that reads no table has no other way to come by blocks.
		for _, n := range slices.Concat(above, direct) {
			if n.Relation == "" && n.Index == "" && fits(n) {
				return n
			}
		}
	}
	// Deepest first: a node that passes the value up in its output has not computed it.
	slices.SortStableFunc(direct, func(a, b *Node) int { return cmp.Or(cmp.Compare(a.last, b.last), cmp.Compare(b.ID, a.ID)) })
	candidates := slices.Concat(direct, above)
	// Without VERBOSE, a use in an output column is invisible: any later node may be the one.
	for _, group := range [][]*Node{candidates, p.Nodes[sub.last+1 : owner.last+1]} {
		if i := slices.IndexFunc(group, fits); i >= 0 {
			return group[i]
		}
	}
	return slices.MaxFunc(candidates, func(a, b *Node) int {
		return cmp.Or(cmp.Compare(room[a.ID].blocks, room[b.ID].blocks), cmp.Compare(room[a.ID].ms, room[b.ID].ms))
	})
}

// processes returns how many processes ran n at once, if its parent is a Gather, or else 1.
func processes(n *Node) float64 {
	isGathered := n.Parent != nil && n.Parent.IsGather() && !n.IsSubplan()
	if !isGathered || n.Parent.Actual.Loops == 0 {
		return 1
	}
	return max(1, n.Actual.Loops/n.Parent.Actual.Loops)
}
