package flame

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
)

// A flame is a node together with all the nodes that it ran.
type flame struct {
	node     *plan.Node // nil for the whole query, and for time outside the nodes
	name     string     // only where there is no node
	self     float64
	total    float64
	parent   *flame
	children []*flame // widest first
	rank     int      // among its siblings
	depth    int
}

// buildFlames returns the top flame, and that of each node. A subplan sits below the node
// that ran it, not the one that it is printed under, so that every box covers its children.
func buildFlames(p *plan.Plan, measure plan.Measure) (*flame, []flame) {
	top, flames := &flame{name: "whole query"}, make([]flame, len(p.Nodes))
	for i, n := range p.Nodes {
		parent := top
		switch {
		case len(n.PaidBy) > 0:
			parent = &flames[slices.MaxFunc(n.PaidBy, func(a, b *plan.Node) int { return cmp.Compare(a.WallMS, b.WallMS) }).ID]
		case n.Parent != nil && !n.IsSubplan():
			parent = &flames[n.Parent.ID]
		}
		flames[i].node, flames[i].self = n, measure.Of(&n.Self)
		parent.children = append(parent.children, &flames[i])
	}
	for _, overhead := range p.Overheads() {
		if measure == plan.ByTime && !overhead.Inside {
			top.children = append(top.children, &flame{name: overhead.Name, self: overhead.MS})
		}
	}
	top.sumUp()
	return top, flames
}

// sumUp adds up the totals from the bottom, and puts the widest child first.
func (f *flame) sumUp() {
	f.total = f.self
	for _, child := range f.children {
		child.parent, child.depth = f, f.depth+1
		child.sumUp()
		f.total += child.total
	}
	slices.SortStableFunc(f.children, func(a, b *flame) int { return cmp.Compare(b.total, a.total) })
	for i, child := range f.children {
		child.rank = i
	}
}

func (f *flame) covers(other *flame) bool {
	for other != nil && other != f {
		other = other.parent
	}
	return other == f
}

// A box is a flame with its columns on screen.
type box struct {
	*flame
	x, width int
	narrow   int // if not 0, the box stands for this many siblings, from this one on
}

// place adds a flame's box to the row of a level, rounded to whole columns.
func place(rows *[][]box, level int, f *flame, x, width float64, narrow int) {
	if level == len(*rows) {
		*rows = append(*rows, nil)
	}
	(*rows)[level] = append((*rows)[level], box{f, int(x + 0.5), int(x+width+0.5) - int(x+0.5), narrow})
}

// holds reports whether the box is f, or stands for it.
func (b box) holds(f *flame) bool {
	isLaterSibling := f.parent == b.parent && f.rank > b.rank
	return b.flame == f || b.narrow > 0 && isLaterSibling
}

// spread lays out the boxes from f down, by depth. Siblings that are too narrow to read share a box.
func (f *flame) spread(x, width float64, depths int, rows *[][]box, level int) {
	place(rows, level, f, x, width, 0)
	if f.total == 0 || level+1 >= depths {
		return
	}
	end := x + width*(f.total-f.self)/f.total
	for i, child := range f.children {
		part := width * child.total / f.total
		count := len(f.children) - i
		if part < 1 || part < 4 && count > 3 {
			place(rows, level+1, child, x, max(0, end-x), count)
			return
		}
		child.spread(x, part, depths, rows, level+1)
		x += part
	}
}
