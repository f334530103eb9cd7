package advice

import (
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/facts"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/units"
)

// A scanGroup is one table's scans under one Append, taken together, so that sibling leaves
// give one finding. A hot leaf with a fault of its own is left out.
type scanGroup struct {
	top       *plan.Node // the outermost Append, or the scan itself
	costliest *plan.Node
	scans     []*plan.Node
	leaf      *partition.Leaf // the costliest scan's; nil for a plain table

	work          plan.Work
	rows, removed float64
	rechecked     float64 // the part of removed that a lossy index let through
	loops         float64 // of the scan that was started most often
}

// passesRowsUp reports whether n stands between a leaf and its Append without changing which rows there are.
func passesRowsUp(n *plan.Node) bool {
	return n.IsAppend() || n.Parent != nil && n.Parent.IsAppend() && (n.Type == "Sort" || n.Type == "Incremental Sort" || n.Type == "Result")
}

func topOf(scan *plan.Node) *plan.Node {
	for scan.Parent != nil && !scan.IsSubplan() && passesRowsUp(scan.Parent) {
		scan = scan.Parent
	}
	return scan
}

func (r *review) groupScans() []*scanGroup {
	type key struct {
		top   *plan.Node
		table *partition.Table
	}
	var groups []*scanGroup
	var last *scanGroup
	var lastKey key
	byKey := map[key]*scanGroup{}
	for _, n := range r.Plan.Nodes {
		leaf := r.Partitions.LeafOf(n)
		if !n.IsScan() || n.NeverExecuted() || n.Remote || leaf != nil && leaf.Hot && r.causes[leaf].Name != "" && r.causes[leaf].Name != "data-skew" {
			continue
		}
		k := key{top: n}
		if leaf != nil {
			k = key{topOf(n), leaf.Table}
		}
		if k != lastKey {
			if byKey[k] == nil {
				byKey[k] = &scanGroup{top: k.top, costliest: n, leaf: leaf}
				groups = append(groups, byKey[k])
			}
			last, lastKey = byKey[k], k
		}
		last.add(r, n, leaf)
	}
	return slices.DeleteFunc(groups, func(g *scanGroup) bool { return r.share(&g.work) < leastShare/2 })
}

func (g *scanGroup) add(r *review, n *plan.Node, leaf *partition.Leaf) {
	g.scans = append(g.scans, n)
	g.work.Add(&n.Self)
	if n.Type == "Bitmap Heap Scan" {
		g.rechecked += n.Fields.Number("Rows Removed by Index Recheck").Value * n.Actual.Loops
		for _, child := range n.Inputs() {
			bitmap := r.below(child)
			g.work.Add(&bitmap)
		}
	}
	g.rows, g.loops = g.rows+n.Rows().Value, max(g.loops, n.Actual.Loops)
	g.removed += n.RowsRemoved()
	if measure := r.Partitions.Measure; measure.Of(&n.Self) > measure.Of(&g.costliest.Self) {
		g.costliest, g.leaf = n, leaf
	}
}

// name returns the table, or how many of its leaves, for a sentence.
func (g *scanGroup) name() string {
	switch {
	case g.leaf == nil:
		return g.costliest.Relation
	case len(g.scans) == 1:
		return g.leaf.Label + " of " + g.leaf.Table.Name
	default:
		return units.Count(len(g.scans)) + " leaves of " + g.leaf.Table.Name
	}
}

// cost says what the scans took, in the figures that the plan has.
func (r *review) cost(w *plan.Work) string {
	switch p := r.Plan; {
	case p.HasBuffers && p.Timed:
		return units.Plural(w.Buffers.Shared(), "buffer") + " and " + units.MS(w.MS)
	case p.Timed:
		return units.MS(w.MS)
	default:
		return units.Plural(w.Buffers.Shared(), "buffer")
	}
}

// factsOf returns what the catalog says of a scan's table, or nil.
func (r *review) factsOf(n *plan.Node) *facts.Table { return r.Catalog[facts.NameOf(n)] }
