package plan

import (
	"cmp"
	"math"
	"slices"
)

// A ledger shares one quantity out from the root down, so that every node's part is at
// least zero and the parts add up. Its slices are indexed by node ID.
type ledger struct {
	plan     *Plan
	bottomUp []*Node
	subplans []*Node

	whole   bool      // the quantity is a count
	total   []float64 // what the plan says, children included
	claim   []float64 // what a node asks of its parent
	claimed []float64 // the sum of the claims on a node
	budget  []float64 // what a node was granted
	self    []float64
	charges map[*Node][]charge // by payer
}

// A charge is the part of a subplan that ran inside one payer.
type charge struct {
	sub    *Node
	amount float64
}

func newLedger(p *Plan, bottomUp []*Node) *ledger {
	column := func() []float64 { return make([]float64, len(p.Nodes)) }
	return &ledger{
		plan: p, bottomUp: bottomUp, subplans: assignPayers(p, bottomUp),
		total: column(), claim: column(), claimed: column(), budget: column(), self: column(),
	}
}

// open starts on a new quantity. The caller has filled total and claim.
func (l *ledger) open(whole bool) {
	l.whole, l.charges = whole, map[*Node][]charge{}
	clear(l.claimed)
	clear(l.budget)
	for _, n := range l.plan.Nodes[1:] {
		if !n.IsSubplan() {
			l.claimed[n.Parent.ID] += l.claim[n.ID]
		}
	}
	l.budget[0] = l.total[0]
}

// chargeSubplans splits each subplan among its payers, by what their inputs leave unexplained.
func (l *ledger) chargeSubplans() {
	for _, shared := range [...]bool{false, true} {
		for _, sub := range l.subplans {
			if len(sub.PaidBy) > 1 != shared {
				continue
			}
			var allRoom float64
			rooms := make([]float64, len(sub.PaidBy))
			for i, payer := range sub.PaidBy {
				rooms[i] = max(0, l.total[payer.ID]-l.claimed[payer.ID])
				allRoom += rooms[i]
			}
			amount := l.total[sub.ID]
			if sub.Type == "ModifyTable" && amount > allRoom {
				// What no scan pulled from a writing CTE runs after the root has finished.
				l.budget[sub.ID], amount = amount-allRoom, allRoom
			}
			leavesRoom := 0 < amount && amount < allRoom
			if shared && sub.Relationship == "SubPlan" && leavesRoom {
				keepOwnWork(sub.PaidBy, rooms, allRoom-amount)
			}
			parts := splitter{amount: amount, whole: l.whole}
			for _, room := range rooms {
				parts.weights += room
			}
			for i, payer := range sub.PaidBy {
				part := parts.next(rooms[i])
				if parts.weights == 0 && i == 0 {
					part = amount
				}
				l.charge(payer, sub, part)
			}
		}
	}
}

func (l *ledger) charge(payer, sub *Node, amount float64) {
	l.charges[payer] = append(l.charges[payer], charge{sub, amount})
	l.claimed[payer.ID] += amount
}

// keepOwnWork takes the payers' own work out of their rooms, which leaves what each spent in
// the SubPlan. The plan gives only the sum of that work, so it goes by the rows that each read.
// Split by room alone, the partition that calls the SubPlan most would look hot.
func keepOwnWork(payers []*Node, rooms []float64, own float64) {
	rows, order := make([]float64, len(payers)), make([]int, len(payers))
	for i, n := range payers {
		rows[i], order[i] = max(1, n.Rows().Value+n.RowsRemoved()+n.Actual.Loops), i
	}
	// Those with the least room for their rows go first, and pass on what does not fit.
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(rooms[a]/rows[a], rooms[b]/rows[b]) })
	rowsLeft := make([]float64, len(order)+1)
	for at, i := range slices.Backward(order) {
		rowsLeft[at] = rowsLeft[at+1] + rows[i]
	}
	for at, i := range order {
		kept := min(rooms[i], own*(rows[i]/rowsLeft[at]))
		rooms[i], own = rooms[i]-kept, own-kept
	}
}

// settle grants the claims, scaled down where they exceed what a node has, and fills self.
func (l *ledger) settle() {
	for _, n := range slices.Backward(l.bottomUp) {
		parts := splitter{amount: l.budget[n.ID], weights: max(l.total[n.ID], l.claimed[n.ID]), whole: l.whole}
		for _, child := range n.Children {
			if !child.IsSubplan() {
				l.budget[child.ID] += parts.next(l.claim[child.ID])
			}
		}
		if len(l.charges) > 0 {
			for _, c := range l.charges[n] {
				l.budget[c.sub.ID] += parts.next(c.amount)
			}
		}
		l.self[n.ID] = max(0, l.budget[n.ID]-parts.given)
	}
}

// A splitter hands out an amount by weights. It rounds the running total, not each part,
// so whole parts add up exactly.
type splitter struct {
	amount, weights float64
	whole           bool
	weighed, given  float64
}

func (s *splitter) next(weight float64) float64 {
	if s.weights == 0 {
		return 0
	}
	s.weighed += weight
	upTo := s.weighed
	if s.amount != s.weights {
		upTo = s.amount * min(1, s.weighed/s.weights)
	}
	if s.whole {
		upTo = math.Round(upTo)
	}
	part := upTo - s.given
	s.given = upTo
	return part
}
