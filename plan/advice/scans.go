package advice

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/lazyregexp"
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

	work plan.Work
	// These are expected figures where the plan has no measured ones.
	rows, removed float64
	blocks        float64
	starts        float64 // of the scan that was started most often

	margin    float64 // how far rounding can have put rows off
	rechecked float64 // the part of removed that a lossy index let through

	prefix   string // its schema, where the name alone would mislead
	examined *scanCase
}

func (g *scanGroup) read() float64 { return g.rows + g.removed }

// discarded returns the part of the rows that the filter throws away. It is never all of them where rounding may hide a few.
func (g *scanGroup) discarded() float64 {
	return (g.removed - g.rechecked) / max(1, g.removed+max(g.rows, min(1, g.margin)))
}

// passesRowsUp reports whether n stands between a leaf and its Append without changing which rows there are.
func passesRowsUp(n *plan.Node) bool {
	underAppend := n.Parent != nil && n.Parent.IsAppend()
	return n.IsAppend() || underAppend && (isSort(n) || n.Type == "Result")
}

func isSort(n *plan.Node) bool { return n.Type == "Sort" || n.Type == "Incremental Sort" }

func topOf(scan *plan.Node) *plan.Node {
	for scan.Parent != nil && !scan.IsSubplan() && passesRowsUp(scan.Parent) {
		scan = scan.Parent
	}
	return scan
}

func (r *review) groupScans() {
	const mostExamined = 24
	type key struct {
		top   *plan.Node
		table *partition.Table
	}
	var last *scanGroup
	var lastKey key
	byKey := map[key]*scanGroup{}
	for _, n := range r.Plan.Nodes {
		leaf := r.Partitions.LeafOf(n)
		if !n.IsScan() || n.NeverExecuted() || hasOwnFault(r, leaf) {
			continue
		}
		k := key{top: n}
		if leaf != nil {
			k = key{topOf(n), leaf.Table}
		}
		if k != lastKey {
			if byKey[k] == nil {
				byKey[k] = &scanGroup{top: k.top, costliest: n, leaf: leaf}
				r.groups = append(r.groups, byKey[k])
			}
			last, lastKey = byKey[k], k
		}
		last.add(r, n, leaf)
	}
	qualifyAmbiguousNames(r)
	r.costly = slices.DeleteFunc(slices.Clone(r.groups), func(g *scanGroup) bool { return g.blocks < leastHeapBlocks && !r.matters(&g.work) })
	slices.SortStableFunc(r.costly, func(a, b *scanGroup) int { return cmp.Compare(r.share(&b.work), r.share(&a.work)) })
	r.costly = r.costly[:min(len(r.costly), mostExamined)]
}

// qualifyAmbiguousNames adds the schema to the names of tables that have the same name in different schemas.
func qualifyAmbiguousNames(r *review) {
	schemas, shared := map[string]string{}, map[string]bool{}
	for _, g := range r.groups {
		name := g.tableName()
		schema, seen := schemas[name]
		shared[name] = shared[name] || seen && schema != g.costliest.Schema
		schemas[name] = g.costliest.Schema
	}
	for _, g := range r.groups {
		if shared[g.tableName()] && g.leaf == nil {
			g.prefix = g.costliest.Schema + "."
		}
	}
}

func hasOwnFault(r *review, leaf *partition.Leaf) bool {
	cause, diagnosed := r.causes[leaf]
	return diagnosed && !cause.onlyLarger
}

func (g *scanGroup) add(r *review, n *plan.Node, leaf *partition.Leaf) {
	work := n.Self
	if n.Type == "Bitmap Heap Scan" {
		g.rechecked += n.Fields.Number("Rows Removed by Index Recheck").Value * n.Actual.Loops
		for _, child := range n.Inputs() {
			bitmap := r.below(child)
			work.Add(&bitmap)
		}
	}
	rows, removed, starts := r.counts.Rows(n), n.RowsRemoved(), r.counts.Starts(n)
	if !r.Plan.Analyzed {
		read := expectedRead(r, n)
		// The planner counts on a LIMIT to stop the scan soon. Where matches are rare there may be too few for that.
		stopsEarly := 0 < starts && starts < 1
		if n.Type == "Seq Scan" && stopsEarly && rows/starts <= almostNoneKept*read {
			rows, work.Cost, starts = rows/starts, work.Cost/starts, 1
		}
		removed = max(0, read*starts-rows)
	}
	blocks := blocksOf(&work)
	if !r.Plan.HasBuffers || n.Remote && blocks == 0 {
		blocks = likelyBlocks(r, n, rows+removed, starts)
	}
	g.scans = append(g.scans, n)
	g.work.Add(&work)
	g.rows += rows
	g.removed += removed
	g.blocks += blocks
	g.margin += n.RowsMargin()
	g.starts = max(g.starts, starts)
	if measure := r.Partitions.Measure; measure.Of(&n.Self) > measure.Of(&g.costliest.Self) {
		g.costliest, g.leaf = n, leaf
	}
}

// expectedRead returns the rows that a whole loop of a scan would look at, or 0 if the plan does not tell.
func expectedRead(r *review, n *plan.Node) float64 {
	// What the planner charges for a row, with its part of a page and a comparison.
	const costOfARow = 0.035
	filter := n.Fields.Text("Filter")
	if filter == "" || n.Fields.Text("Index Cond")+n.Fields.Text("Recheck Cond")+n.Fields.Text("TID Cond") != "" {
		return 0
	}
	if t := r.factsOf(n); t != nil && t.EstimatedRows >= 0 {
		return t.EstimatedRows
	}
	if n.Type != "Seq Scan" || strings.Contains(filter, "SubPlan") {
		return 0
	}
	if flow.IsShared(n) {
		return n.Estimate.TotalCost / costOfARow * (1 + flow.Processes(n)) / 2
	}
	return n.Estimate.TotalCost / costOfARow
}

// likelyBlocks stands in for the buffers of a plan that did not count them.
func likelyBlocks(r *review, n *plan.Node, read, starts float64) float64 {
	density := float64(rowsAPage)
	if t := r.factsOf(n); t != nil && t.EstimatedRows > 0 && t.Pages > 0 {
		density = t.EstimatedRows / indexing.Pages(t)
	}
	if n.Type == "Seq Scan" {
		return read / density
	}
	return starts*descentBlocks + read/density
}

// shard matches the number that Citus adds to a table's name.
var shard = lazyregexp.New(`_\d{6,}$`)

// tableName returns the table as its user knows it.
func (g *scanGroup) tableName() string {
	switch {
	case g.costliest.Remote:
		return shard().ReplaceAllString(g.costliest.Relation, "")
	case g.leaf != nil && !g.isLoneChild():
		return g.leaf.Table.Name
	default:
		return g.prefix + g.costliest.Relation
	}
}

// name returns the table, or how many of its partitions, for a sentence.
func (g *scanGroup) name() string {
	switch {
	case g.leaf == nil || g.isLoneChild(), len(g.scans) == 1 && g.costliest.Remote:
		return g.prefix + g.costliest.Relation
	case len(g.scans) == 1:
		return g.leaf.Name() + " of " + g.leaf.Table.Name
	default:
		return units.Count(len(g.scans)) + " partitions of " + g.leaf.Table.Name
	}
}

// aliases returns the names that the table's columns go by. Above an Append, that is its alias without a leaf's number.
func (g *scanGroup) aliases() []string {
	alias := cmp.Or(g.costliest.Alias, g.costliest.Relation)
	stem := plan.AliasStem(alias)
	if stem != alias && g.leaf != nil {
		return []string{alias, stem}
	}
	return []string{alias}
}
