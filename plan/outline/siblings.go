package outline

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

const (
	// manySiblings is the number of members above which an Append's are grouped.
	manySiblings = 6
	// samples is how many of the costliest members stay in view when none is hot.
	samples = 3
)

// siblings is the children of a large Append, parted into those shown and those grouped.
type siblings struct {
	shown  []*plan.Node
	groups []*group
}

type group struct {
	name      string
	members   []int32 // IDs, in order
	figures   Figures
	inclusive Sums
	open      bool
}

func (s *siblings) groupOf(n *plan.Node) *group {
	if s == nil {
		return nil
	}
	for _, g := range s.groups {
		if _, found := slices.BinarySearch(g.members, int32(n.ID)); found {
			return g
		}
	}
	return nil
}

func byID(a, b *plan.Node) int { return cmp.Compare(a.ID, b.ID) }

func (o *Outline) siblingsOf(parent *plan.Node) *siblings {
	if len(parent.Children) <= manySiblings {
		return nil
	}
	if s := o.siblings[parent]; s != nil || parent.Type == "BitmapOr" || len(parent.Inputs()) <= manySiblings {
		return s
	}
	s := &siblings{}
	var ran, idle []*plan.Node
	for _, child := range parent.Children {
		switch {
		case child.IsSubplan() || o.subtree(child).hot > 0:
			s.shown = append(s.shown, child)
		case child.NeverExecuted():
			idle = append(idle, child)
		default:
			ran = append(ran, child)
		}
	}
	if o.subtree(parent).hot == 0 {
		for range min(samples, len(ran)) {
			measure := o.analysis.Plan.Measure()
			costliest := slices.MaxFunc(ran, func(a, b *plan.Node) int {
				return cmp.Compare(o.subtree(a).Of(measure), o.subtree(b).Of(measure))
			})
			s.shown = append(s.shown, costliest)
			ran = slices.DeleteFunc(ran, func(n *plan.Node) bool { return n == costliest })
		}
	}
	if len(ran) == 1 {
		s.shown, ran = append(s.shown, ran[0]), nil
	}
	slices.SortFunc(s.shown, byID)
	if len(ran) > 0 {
		noun := "branches"
		if o.analysis.Partitions.LeafOf(ran[0]) != nil {
			noun = "partitions"
		}
		s.groups = append(s.groups, o.newGroup(units.Count(len(ran))+" more "+noun, ran))
	}
	if len(idle) > 0 {
		s.groups = append(s.groups, o.newGroup(units.Count(len(idle))+" never executed", idle))
	}
	o.siblings[parent] = s
	return s
}

func (o *Outline) newGroup(name string, members []*plan.Node) *group {
	g := &group{name: name}
	for _, n := range members {
		g.members = append(g.members, int32(n.ID))
		g.figures.add(o.nodeFigures(n, true))
		g.inclusive = g.inclusive.plus(o.inclusive(n), 1)
	}
	// Rounding errors add up over many members, but together they gave no more rows than their parent.
	if parent := members[0].Parent; g.figures.Rows.Value == 0 && parent.IsAppend() {
		g.figures.RowsMargin = min(g.figures.RowsMargin, parent.Rows().Value+parent.RowsMargin())
	}
	return g
}
