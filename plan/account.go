package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// account fills in each node's Self. docs/internals/plan-arithmetic.md explains the method.
func account(p *Plan, bottomUp []*Node) {
	l := newLedger(p, bottomUp)
	if p.Timed {
		accountTime(l)
	}
	var overdrawn *Node
	for counter := range counterCount {
		overdrawn = cmp.Or(overdrawn, accountBlocks(l, counter))
	}
	if overdrawn != nil {
		p.Warnings = append(p.Warnings, fmt.Sprintf(
			"The nodes below %s report more buffers than that node does. hotleaf has scaled their buffers down, so that the total is right.", overdrawn))
	}
	if p.HasCosts {
		accountCost(l)
	}
	for _, n := range p.Nodes {
		n.Self.Rows = rowsHandled(n)
	}
}

// rowsHandled returns the rows that a node took from its inputs, or those that it gave or discarded if they are more.
func rowsHandled(n *Node) float64 {
	var taken float64
	for _, input := range n.Inputs() {
		taken += input.Rows().Value
	}
	return max(taken, n.Rows().Value+n.RowsRemoved())
}

func accountTime(l *ledger) {
	p := l.plan
	clear(l.claimed)
	for _, n := range l.bottomUp {
		total := n.TotalMS().Value
		// A time that rounded down to less than its inputs' was at least theirs.
		if inputs := l.claimed[n.ID]; n.Parent != nil && inputs > total {
			total = min(inputs, total+n.TimeMargin())
			if !n.Actual.Timed {
				total = inputs
			}
		}
		l.total[n.ID], l.claim[n.ID] = total, total/processes(n)
		if n.Parent != nil && !n.IsSubplan() {
			l.claimed[n.Parent.ID] += l.claim[n.ID]
		}
	}
	summed := slices.Clone(l.total)
	settleTime(l)
	var overdrawn *Node
	for _, n := range p.Nodes {
		if n.Parallel {
			n.Self.SummedMS = l.total[n.ID] - l.claimed[n.ID]
		}
		excess := l.claimed[n.ID] - l.total[n.ID] - roundingBelow(n, l.charges[n])
		matters := excess > 0.1*l.total[n.ID] && excess > 0.02*l.total[0]+0.05
		if overdrawn == nil && matters && !waitsOnOthers(n) {
			overdrawn = n
		}
	}
	if slices.ContainsFunc(p.Nodes, (*Node).IsGather) {
		shareWallClock(l)
		settleTime(l)
	}
	for _, n := range p.Nodes {
		n.Self.MS, n.WallMS = l.self[n.ID], l.budget[n.ID]
		n.Self.SummedMS = max(n.Self.MS, n.Self.SummedMS)
		if math.Abs(n.WallMS-summed[n.ID]) > 0.02*summed[n.ID]+0.002 {
			n.Apportioned = true
		}
	}
	for _, sub := range l.subplans {
		for _, payer := range sub.PaidBy {
			payer.Apportioned = payer.Apportioned || len(sub.PaidBy) > 1 && l.total[payer.ID] > 0
		}
	}
	if overdrawn != nil {
		p.Warnings = append(p.Warnings, fmt.Sprintf(
			"The nodes below %s report more time than that node does. hotleaf has scaled their times down, so that the total is right.", overdrawn))
	}
}

func settleTime(l *ledger) {
	l.open(false)
	l.chargeSubplans()
	recordUnreadCTEs(l)
	l.settle()
}

// recordUnreadCTEs notes the time that writing CTEs took after the root, as far as the
// execution time has room for it.
func recordUnreadCTEs(l *ledger) {
	p := l.plan
	p.unread = nil
	room := math.Inf(1)
	if execution := p.ExecutionMS(); execution.Known {
		room = max(0, execution.Value-l.total[0])
	}
	for _, sub := range l.subplans {
		ms := min(l.budget[sub.ID], room)
		l.budget[sub.ID], room = ms, room-ms
		if ms > 0 {
			p.unread = append(p.unread, Overhead{Kind: "cte", Name: sub.SubplanName + ", finished after the root", MS: ms, Node: sub, Inside: true})
		}
	}
}

func roundingBelow(n *Node, charges []charge) float64 {
	margin := n.TimeMargin()
	for _, child := range n.Children {
		margin += child.TimeMargin()
	}
	for _, c := range charges {
		margin += c.sub.TimeMargin()
	}
	return margin
}

// waitsOnOthers reports whether n's children run beside it, so that their time can exceed its own.
func waitsOnOthers(n *Node) bool {
	return n.IsGather() || slices.ContainsFunc(n.Children, func(child *Node) bool {
		return child.Remote && !n.Remote || child.Fields.Text("Async Capable") == "true"
	})
}
