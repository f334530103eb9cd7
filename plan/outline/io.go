package outline

import (
	"example.com/hotleaf/plan"
)

// ioMS returns the time that a node and its children waited for reads and writes, summed over processes.
func ioMS(n *plan.Node) (ms float64) {
	for _, f := range n.Fields {
		if plan.IsIOTime(f.Key) {
			ms += n.Fields.Number(f.Key).Value
		}
	}
	return ms
}

// ownIO returns, by node ID, the part of that which is each node's own.
func ownIO(p *plan.Plan) []float64 {
	own := make([]float64, len(p.Nodes))
	if ioMS(p.Root) == 0 {
		return own
	}
	for _, n := range p.Nodes {
		ms := ioMS(n)
		own[n.ID] += ms
		if n.Parent != nil && !n.IsSubplan() {
			own[n.Parent.ID] -= ms
		}
	}
	for _, sub := range p.Nodes {
		if len(sub.PaidBy) == 0 {
			continue
		}
		left := ioMS(sub)
		for _, payer := range sub.PaidBy {
			paid := max(0, min(left, own[payer.ID]))
			own[payer.ID], left = own[payer.ID]-paid, left-paid
		}
	}
	for i, ms := range own {
		// Each of the figures was rounded to a thousandth.
		if ms < 0.0025 {
			own[i] = 0
		}
	}
	return own
}
