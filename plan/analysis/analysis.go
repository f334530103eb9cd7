// Package analysis gathers what hotleaf works out about one plan, for the explorer and the reports alike.
package analysis

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/partition"
)

// An Analysis is a plan with everything derived from it.
type Analysis struct {
	Plan       *plan.Plan
	Catalog    catalog.Lookup
	Partitions *partition.Rollup
	advice.Advice

	appended map[*plan.Node]*partition.Table // worked out once, as an Append may have 100,000 members
	branches map[*plan.Node]string           // the partition of each nested Append
	known    catalog.Catalog
	input    advice.Input
	masked   *keptAdvice // nil where the input can give it
	redacted bool
}

// Of analyses a plan. The catalog may be empty.
func Of(p *plan.Plan, catalog catalog.Catalog) *Analysis {
	return OfQuery(p, catalog, p.Fields.Text("Query Text"))
}

// OfQuery is Of for a plan whose SQL is known, which makes for better advice.
func OfQuery(p *plan.Plan, catalog catalog.Catalog, sql string) *Analysis {
	a := rolledUp(p, catalog)
	a.input = advice.Input{Plan: p, Partitions: a.Partitions, Catalog: a.Catalog, SQL: sql, Server: catalog.Server}
	a.Advice = advise(a.input)
	return a
}

// rolledUp returns an analysis that lacks only its advice.
func rolledUp(p *plan.Plan, catalog catalog.Catalog) *Analysis {
	a := &Analysis{Plan: p, Catalog: catalog.Lookup(), known: catalog}
	a.Partitions = partition.Of(p, a.Catalog)
	a.appended = map[*plan.Node]*partition.Table{}
	for _, n := range p.Nodes {
		if len(n.Children) > 0 && n.IsAppend() {
			a.appended[n] = a.tableBelow(n)
		}
	}
	a.nameBranches()
	return a
}

// IndexUses says what each index of a scan's table can do for it. It returns nil where the catalog does not tell.
func (a *Analysis) IndexUses(scan *plan.Node) []advice.IndexUse {
	return advice.IndexUses(a.adviceInput(), scan)
}

// IndexCandidates returns the indexes that are worth measuring for each costly scan, with or without a finding.
func (a *Analysis) IndexCandidates() []advice.ScanCandidates {
	all := append(advice.IndexCandidates(a.adviceInput()), a.nestedCandidates()...)
	if len(a.Plan.Inside.Statements) > 0 {
		slices.SortStableFunc(all, func(x, y advice.ScanCandidates) int { return cmp.Compare(y.Share, x.Share) })
	}
	return all
}

// RewriteCandidates returns the rewrites that are worth measuring, with or without a finding. The schema is that of the statement.
func (a *Analysis) RewriteCandidates(schema catalog.Schema) []advice.RewriteCandidate {
	in := a.adviceInput()
	in.Server.Schema = schema
	return advice.RewriteCandidates(in)
}

// StatisticsCandidates returns the statistics that are worth gathering anew or more finely, with or without a finding.
func (a *Analysis) StatisticsCandidates() advice.StatisticsCandidates {
	return advice.StatisticsOf(a.adviceInput())
}

func (a *Analysis) adviceInput() advice.Input {
	in := a.input
	in.Plan, in.Partitions, in.Catalog = a.Plan, a.Partitions, a.Catalog
	return in
}

// Focus returns the node to look at first: that of the top finding, or else the costliest.
func (a *Analysis) Focus() *plan.Node {
	if len(a.Findings) > 0 {
		return a.Findings[0].Node
	}
	if inside := a.Plan.Inside; inside.TimedOutAfter > 0 && len(inside.Reads) > 0 {
		most := inside.Reads[0]
		if at := slices.IndexFunc(a.Plan.Nodes, func(n *plan.Node) bool { return n.IsScan() && n.Relation == most.Table }); at >= 0 {
			return a.Plan.Nodes[at]
		}
	}
	return a.Plan.Costliest()
}

// Target returns the short name of what a node reads: a partition's label, a table, or for
// an Append the partitioned table, or the partition if it is nested in another.
func (a *Analysis) Target(n *plan.Node) string {
	if leaf := a.Partitions.LeafOf(n); leaf != nil && n.Relation == leaf.Relation {
		return leaf.Label
	}
	if table := a.appended[n]; table != nil {
		return cmp.Or(a.branches[n], table.Name)
	}
	return n.Target()
}

// tableBelow returns the partitioned table that all of n's inputs read, or nil.
func (a *Analysis) tableBelow(n *plan.Node) *partition.Table {
	if leaf := a.Partitions.LeafOf(n); leaf != nil {
		return leaf.Table
	}
	var table *partition.Table
	for _, child := range n.Children {
		if child.IsSubplan() {
			continue
		}
		below := a.tableBelow(child)
		if below == nil || table != nil && below != table {
			return nil
		}
		table = below
	}
	return table
}
