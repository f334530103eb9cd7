package plan

import "example.com/hotleaf/plan/lists"

// accountBlocks shares out one counter. It returns a node whose inputs exceed it, if the root has no room for them.
func accountBlocks(l *ledger, counter Counter) (overdrawn *Node) {
	nodes := l.plan.Nodes
	if lists.Every(nodes, func(n *Node) bool { return n.Buffers[counter] == 0 }) {
		return nil
	}
	for _, n := range l.bottomUp {
		l.total[n.ID] = float64(n.Buffers[counter])
		if n.Remote && !n.hasBuffers {
			// A Citus task has no figures but those of its plan.
			for _, input := range n.Inputs() {
				l.total[n.ID] += l.total[input.ID]
			}
		}
		l.claim[n.ID] = l.total[n.ID]
		if isRemoteTop(n) {
			l.claim[n.ID] = 0
		}
	}
	l.open(true)
	l.chargeSubplans()
	if !keepCounters(l) {
		for _, n := range nodes {
			if isRemoteTop(n) {
				l.budget[n.ID] = l.total[n.ID]
			}
		}
		l.settle()
		for _, n := range nodes {
			if overdrawn == nil && l.claimed[n.ID] > l.total[n.ID] {
				overdrawn = n
			}
			n.Apportioned = n.Apportioned || l.budget[n.ID] != l.total[n.ID]
		}
	}
	for _, n := range nodes {
		n.Self.Buffers[counter] = int64(l.self[n.ID])
	}
	return overdrawn
}

// isRemoteTop reports whether n is where another server's work begins, which the counters above it leave out.
func isRemoteTop(n *Node) bool {
	return n.Remote && n.Parent != nil && !n.Parent.Remote && !n.IsSubplan()
}

// keepCounters fills in self without scaling any counter down, and reports whether the root has room for that.
// Workers hand in their buffers when they end, which may be after the nodes just above them have stopped counting.
// A node further up then has buffers that are not its own, and gives them back.
func keepCounters(l *ledger) bool {
	nodes := l.plan.Nodes
	var short []*Node
	for _, n := range nodes {
		l.self[n.ID] = max(0, l.total[n.ID]-l.claimed[n.ID])
		if l.claimed[n.ID] > l.total[n.ID] {
			short = append(short, n)
		}
	}
	var givers []*Node
	var owed float64
	take := func(from *Node, amount float64) (left float64) {
		taken := min(amount, l.self[from.ID])
		if taken > 0 {
			l.self[from.ID] -= taken
			givers = append(givers, from)
		}
		return amount - taken
	}
	readsNothing := func(n *Node) bool { return n.Relation == "" && n.Index == "" }
	for _, n := range short {
		lacking := l.claimed[n.ID] - l.total[n.ID]
		for above := n; above != nil && lacking > 0 && above.Remote == n.Remote; above = above.Parent {
			for _, candidate := range append([]*Node{above}, above.PaidBy...) {
				if readsNothing(candidate) {
					lacking = take(candidate, lacking)
				}
			}
		}
		owed += lacking
	}
	// Failing those, the nodes that have children give, since what is theirs is only a difference.
	for _, reads := range [...]bool{false, true} {
		for _, n := range l.bottomUp {
			if owed > 0 && len(n.Children) > 0 && readsNothing(n) != reads {
				owed = take(n, owed)
			}
		}
	}
	if owed > 0 {
		return false
	}
	for _, n := range givers {
		n.Apportioned = true
	}
	return true
}
