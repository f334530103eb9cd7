// Package partition rolls a plan's scans up by partition, and finds the hot ones.
package partition

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
)

// A Leaf is one partition, with the work of every node that scans it.
type Leaf struct {
	Schema, Relation string
	Label            string // a short name, unique within its table
	Branch           string // the label of its first-level partition; "" in a table with one level
	Table            *Table
	Facts            *catalog.Table // nil without a catalog
	Scans            []*plan.Node

	Work                                 plan.Work
	Loops, Rows, HeapFetches, HeapBlocks plan.Figure
	RowsMargin                           float64

	Hot bool
	// Large is true for a leaf that would be hot, but that gives rows in step with its work.
	Large bool
	// Factor is its work over the median of its siblings', or 0 where there is none to compare.
	Factor float64
}

// A Table is a set of sibling leaves.
type Table struct {
	Schema, Name string
	Inferred     bool    // from the plan's names, not from a catalog
	Leaves       []*Leaf // in plan order
	Work         plan.Work
	// Measure is what its leaves are judged by. It is time where they are on other servers, whose buffers are not counted here.
	Measure plan.Measure
}

// A Rollup is a plan seen by partition.
type Rollup struct {
	Tables []*Table // costliest first
	Leaves []*Leaf  // costliest first
	Hot    []*Leaf
	// Measure is what "costliest" and "hot" go by: buffers where the plan has them, as they repeat from run to run.
	Measure plan.Measure

	leafOf []*Leaf // by node ID
}

// LeafOf returns the leaf that n scans, or nil. A bitmap index scan belongs to its heap scan's leaf.
func (r *Rollup) LeafOf(n *plan.Node) *Leaf { return r.leafOf[n.ID] }

// Executed reports whether any scan of the leaf ran.
func (l *Leaf) Executed() bool { return l.Loops.Value > 0 }

func (l *Leaf) isElsewhere() bool { return l.Scans[0].Remote || l.Scans[0].Type == "Foreign Scan" }

// MainScan returns the scan that did most of the leaf's work.
func (l *Leaf) MainScan() *plan.Node {
	return slices.MaxFunc(l.Scans, func(a, b *plan.Node) int {
		return cmp.Or(cmp.Compare(a.Self.Buffers.Shared(), b.Self.Buffers.Shared()), cmp.Compare(a.WallMS, b.WallMS))
	})
}

// Of rolls up a plan. Tables that the catalog knows are taken from it, and the rest inferred.
func Of(p *plan.Plan, known catalog.Lookup) *Rollup {
	r := &Rollup{Measure: p.Measure(), leafOf: make([]*Leaf, len(p.Nodes))}
	if p.Total.Buffers.Shared() > 0 {
		r.Measure = plan.ByBuffers
	}
	parents := inferParents(p)
	tables := map[catalog.Name]*Table{}
	leaves := make(map[catalog.Name]*Leaf, len(p.Nodes))
	var strays []*plan.Node
	for _, n := range p.Nodes {
		countedWithParent := n.Parent != nil && r.leafOf[n.Parent.ID] != nil && !n.IsSubplan()
		if !n.IsScan() || countedWithParent {
			continue
		}
		name := catalog.NameOf(n)
		leaf := leaves[name]
		if leaf == nil {
			known, parent := known[name], parents[n.ID]
			if known != nil {
				parent = known.Root
			}
			if parent.Name == "" || known != nil && !known.IsPartition() {
				strays = append(strays, n)
				continue
			}
			if tables[parent] == nil {
				tables[parent] = &Table{Schema: parent.Schema, Name: parent.Name, Inferred: known == nil}
				r.Tables = append(r.Tables, tables[parent])
			}
			leaf = &Leaf{Schema: n.Schema, Relation: n.Relation, Table: tables[parent], Facts: known}
			leaves[name] = leaf
			leaf.Table.Leaves = append(leaf.Table.Leaves, leaf)
			r.Leaves = append(r.Leaves, leaf)
		}
		r.addScan(leaf, n)
	}
	// A leaf may also be scanned by itself, before the Append that shows it to be one.
	for _, n := range strays {
		if leaf := leaves[catalog.NameOf(n)]; leaf != nil && r.leafOf[n.ID] == nil {
			r.addScan(leaf, n)
		}
	}
	for _, table := range r.Tables {
		label(table)
		table.Measure = r.Measure
		if p.Timed && slices.ContainsFunc(table.Leaves, (*Leaf).isElsewhere) {
			table.Measure = plan.ByTime
		}
		markHot(p, table.Measure, table)
	}
	r.rank()
	return r
}

func (r *Rollup) addScan(leaf *Leaf, n *plan.Node) {
	leaf.Scans = append(leaf.Scans, n)
	leaf.Loops = leaf.Loops.Plus(n.Loops())
	leaf.Rows = leaf.Rows.Plus(n.Rows())
	leaf.RowsMargin += n.RowsMargin()
	r.addWork(leaf, n)
}

func (r *Rollup) addWork(leaf *Leaf, n *plan.Node) {
	r.leafOf[n.ID] = leaf
	leaf.Work.Add(&n.Self)
	leaf.Table.Work.Add(&n.Self)
	leaf.HeapFetches = leaf.HeapFetches.Plus(n.HeapFetches())
	leaf.HeapBlocks = leaf.HeapBlocks.Plus(n.HeapBlocks())
	for _, child := range n.Children {
		// A custom scan may read another table for the leaf, as a compressed chunk does.
		servesTheScan := child.IsBitmap() || child.IsScan() || child.Type == "Sort"
		if servesTheScan && !child.IsSubplan() {
			r.addWork(leaf, child)
		}
	}
}

func (r *Rollup) rank() {
	costlier := func(a, b *plan.Work) int { return cmp.Compare(r.Measure.Of(b), r.Measure.Of(a)) }
	slices.SortStableFunc(r.Tables, func(a, b *Table) int { return costlier(&a.Work, &b.Work) })
	// The keys are gathered first, as following pointers in each comparison is slow over many leaves.
	type ranked struct {
		amount float64
		place  int
		leaf   *Leaf
	}
	order := make([]ranked, len(r.Leaves))
	for i, leaf := range r.Leaves {
		order[i] = ranked{r.Measure.Of(&leaf.Work), i, leaf}
	}
	slices.SortFunc(order, func(a, b ranked) int {
		if a.amount != b.amount {
			return cmp.Compare(b.amount, a.amount)
		}
		return a.place - b.place
	})
	for i, entry := range order {
		r.Leaves[i] = entry.leaf
		if entry.leaf.Hot {
			r.Hot = append(r.Hot, entry.leaf)
		}
	}
}
