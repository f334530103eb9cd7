package diff

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/partition"
)

// A Move is a step, or the steps of sibling leaves that changed in the same way. A hot leaf stands alone.
type Move struct {
	Step          *Step  // the one that changed most
	Count         int    // of steps
	Table         string // of the leaves
	Before, After plan.Work
	// Loops are unknown on a side that lacks the steps.
	LoopsBefore, LoopsAfter plan.Figure
}

// Moves sums the steps up for a reader, the largest change first.
func (d *Diff) Moves() []Move {
	type key struct{ table, before, after string }
	var moves []Move
	places := map[key]int{}
	for i := range d.Steps {
		s := &d.Steps[i]
		was, is := leafOf(d.Before, s.Before), leafOf(d.After, s.After)
		at, table := len(moves), ""
		hot := was != nil && was.Hot || is != nil && is.Hot
		if leaf := cmp.Or(is, was); leaf != nil && !hot {
			table = leaf.Table.Name
			k := key{table, s.Before.kind(), s.After.kind()}
			if known, ok := places[k]; ok {
				at = known
			}
			places[k] = at
		}
		if at == len(moves) {
			moves = append(moves, Move{Step: s, Table: table})
		}
		m := &moves[at]
		m.Count++
		m.Before.Add(&s.Before.Work)
		m.After.Add(&s.After.Work)
		m.LoopsBefore, m.LoopsAfter = m.LoopsBefore.Plus(s.Before.Loops()), m.LoopsAfter.Plus(s.After.Loops())
	}
	slices.SortStableFunc(moves, func(a, b Move) int {
		return cmp.Compare(d.moved(&b.Before, &b.After), d.moved(&a.Before, &a.After))
	})
	return moves
}

func leafOf(a *analysis.Analysis, s Side) *partition.Leaf {
	if s.Node == nil {
		return nil
	}
	return a.Partitions.LeafOf(s.Node)
}

func (s Side) kind() string {
	if s.Node == nil {
		return ""
	}
	return s.Node.Type
}

// Loops returns the node's loops, unknown if the side has no node.
func (s Side) Loops() plan.Figure {
	if s.Node == nil {
		return plan.Figure{}
	}
	return s.Node.Loops()
}
