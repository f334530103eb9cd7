// Package analysis gathers what hotleaf works out about one plan, for the explorer and the reports alike.
package analysis

import (
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/facts"
	"example.com/hotleaf/plan/partition"
)

// An Analysis is a plan with everything derived from it.
type Analysis struct {
	Plan       *plan.Plan
	Catalog    facts.Lookup
	Partitions *partition.Rollup
}

// Of analyses a plan. The catalog may be empty.
func Of(p *plan.Plan, catalog facts.Catalog) *Analysis {
	a := &Analysis{Plan: p, Catalog: catalog.Lookup()}
	a.Partitions = partition.Of(p, a.Catalog)
	return a
}

// Focus returns the node to look at first: the hottest leaf's scan, or else the costliest node.
func (a *Analysis) Focus() *plan.Node {
	if hot := a.Partitions.Hot; len(hot) > 0 {
		return hot[0].MainScan()
	}
	return a.Plan.Costliest()
}

// Target returns the short name of what a node reads: a partition's label, a table, or for
// an Append the partitioned table.
func (a *Analysis) Target(n *plan.Node) string {
	if leaf := a.Partitions.LeafOf(n); leaf != nil && n.Relation == leaf.Relation {
		return leaf.Label
	}
	if n.IsAppend() && len(n.Children) > 0 {
		first, end := n.Subtree()
		// The last node below an Append is a scan of its last member.
		leaf := a.Partitions.LeafOf(a.Plan.Nodes[end-1])
		if other := a.Partitions.LeafOf(a.Plan.Nodes[(first+end)/2]); leaf != nil && (other == nil || other.Table == leaf.Table) {
			return leaf.Table.Name
		}
	}
	return n.Target()
}
