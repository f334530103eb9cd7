package plan

import "slices"

// wallClock works out how long each node below a Gather kept the query waiting. That is the time of its
// busiest process, which is more than the average wherever the plan shows the work to be uneven.
type wallClock struct {
	summed []float64 // by node ID, over all processes
	wall   []float64
	claim  []float64 // the part of wall that its parent has to wait for
}

// shareWallClock replaces the ledger's summed times with those on the wall clock.
func shareWallClock(l *ledger) {
	w := wallClock{summed: slices.Clone(l.total), wall: l.total, claim: l.claim}
	for _, n := range l.plan.Nodes {
		if n.Parallel && !n.Parent.Parallel {
			even := 1 / processes(n)
			w.visit(n, max(1, n.Parent.Actual.Loops), even, even)
		}
	}
}

// visit times a subtree, and returns the part of its top's work that the busiest process did.
// That is at least busiest, and is even where all processes did alike.
func (w *wallClock) visit(n *Node, gathers, even, busiest float64) float64 {
	// A node with fewer loops than there are processes ran in only some of them.
	once := min(1, gathers/max(1, n.Actual.Loops))
	even, busiest = max(even, once), max(busiest, once)
	shared := n.IsParallelAware()
	dealsOut := shared && n.IsAppend()
	var inputsSummed, inputsWall, longest float64
	for i, input := range n.Inputs() {
		least := busiest
		if input.Type == "Hash" {
			least = even // every process builds it, whichever then probes it most
		}
		part := w.visit(input, gathers, even, least)
		if i == 0 && !dealsOut {
			busiest = part
		}
		inputsSummed += w.summed[input.ID]
		inputsWall += w.wall[input.ID]
		longest = max(longest, w.wall[input.ID])
	}
	summed := w.summed[n.ID]
	own := max(0, summed-inputsSummed)
	wall := inputsWall + own*busiest
	switch {
	case dealsOut && inputsSummed > 0:
		busiest = max(busiest, longest/inputsSummed)
		wall = summed * busiest
	case shared && (n.Type == "Hash" || n.Type == "Bitmap Heap Scan"):
		// The other processes wait inside this node until its input is done, so the average is the wall clock.
		busiest = even
		wall = max(summed*even, inputsWall)
	}
	if measured, known := longestProcess(n); known && summed > 0 {
		wall, busiest = measured, max(even, min(1, measured/summed))
	}
	// The members of a Parallel Append run side by side, so it waits for less than their sum.
	if room := max(0, wall-own*busiest); dealsOut && inputsWall > room {
		for _, member := range n.Inputs() {
			w.claim[member.ID] *= room / inputsWall
		}
	}
	for _, sub := range n.Children {
		if sub.IsSubplan() {
			w.visit(sub, gathers, even, busiest)
		}
	}
	w.wall[n.ID], w.claim[n.ID] = wall, wall
	return busiest
}

// longestProcess returns the time of the process that spent most in a node. It takes VERBOSE.
func longestProcess(n *Node) (ms float64, known bool) {
	leader := n.TotalMS().Value
	for _, worker := range n.Fields.Items("Workers") {
		each := worker.Items.Number("Actual Total Time")
		spent := each.Value * worker.Items.Number("Actual Loops").Value
		ms, known = max(ms, spent), known || each.Known
		leader -= spent
	}
	return max(ms, leader), known
}
