package advice

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/units"
)

var siblingScansRule = &Rule{
	Name: "sibling-scans", Topic: queryShape, checkPlan: siblingScans,
	When: "Three or more subqueries aggregate the same rows of a table or a CTE, and they need too many rows for an index to help",
	Fix:  "One scan, with `FILTER`",
}

// siblings are scans that read the same rows, each for an aggregate of its own.
type siblings struct {
	first      *plan.Node
	group      *scanGroup // the first one's, or nil for a CTE
	aggregates []*plan.Node
	kept       float64
}

// siblingScans finds work that is small in each subquery, and large in all of them together.
func siblingScans(r *review) (findings []Finding) {
	var all []*siblings
	byRows := map[string]*siblings{}
	note := func(rows string, scan *plan.Node, g *scanGroup, kept float64) {
		aggregate := aggregateAbove(scan)
		if aggregate == nil {
			return
		}
		if byRows[rows] == nil {
			byRows[rows] = &siblings{first: scan, group: g}
			all = append(all, byRows[rows])
		}
		if s := byRows[rows]; !slices.Contains(s.aggregates, aggregate) {
			s.aggregates, s.kept = append(s.aggregates, aggregate), s.kept+kept
		}
	}
	for _, g := range r.groups {
		if aggregateAbove(g.costliest) == nil {
			continue // Most scans have none, and their conditions need not be parsed.
		}
		search, _ := r.keys(g.costliest, "Index Cond", "Recheck Cond")
		words := []string{g.tableName()}
		for _, key := range search {
			words = append(words, key.SQL)
		}
		// A full scan for each outer row has a better fix than to share it.
		if search != nil || g.starts <= 1 {
			note(strings.Join(words, "\n"), g.costliest, g, g.rows)
		}
	}
	for _, n := range r.Plan.Nodes {
		if n.Type == "CTE Scan" && n.Actual.Loops == 1 {
			note("\n"+n.Fields.Text("CTE Name"), n, nil, 0)
		}
	}
	for _, s := range all {
		f := s.finding(r)
		// The tables of a join have the same siblings.
		if f != nil && !slices.ContainsFunc(findings, func(other Finding) bool { return other.Node == f.Node }) {
			findings = append(findings, *f)
		}
	}
	return findings
}

// aggregateAbove returns the node that makes one row of a scan's rows, or nil.
func aggregateAbove(n *plan.Node) *plan.Node {
	for n.Parent != nil && !n.IsSubplan() {
		n = n.Parent
		if isPlainAggregate(n) {
			return n
		}
	}
	return nil
}

func (s *siblings) finding(r *review) *Finding {
	f := Finding{Node: s.aggregates[0]}
	var most float64
	for _, n := range s.aggregates {
		work := r.below(n)
		f.Stake.Add(&work)
		most = max(most, counted(&work))
	}
	name := s.first.Fields.Text("CTE Name")
	aim := rewrite.Aim{CTEs: []string{name}}
	if s.group != nil {
		name, f.Table, aim = s.group.tableName(), s.group.tableName(), r.aimAt(s.group, "")
	}
	large := blocksOf(&f.Stake) >= leastWastedBlocks || f.Stake.Rows >= leastWastedRows*leastGain
	saves := len(s.aggregates) >= leastSiblings && most*newIndexGain <= counted(&f.Stake)
	indexesWouldDo := s.first.Type == "Seq Scan" && s.kept*newIndexGain < s.group.blocks
	isWorthMerging := large && saves && !indexesWouldDo
	if !r.Plan.Analyzed || !isWorthMerging || !r.dominates(&f.Stake) {
		return nil
	}
	f.Title = fmt.Sprintf("%d subqueries each read %s", len(s.aggregates), name)
	f.Message = fmt.Sprintf("%s each read the same rows of %s for an aggregate. Together they take %s. "+
		"Read the rows once, and give each aggregate its own condition with FILTER (WHERE ...).", units.Plural(len(s.aggregates), "subquery", "subqueries"), name, r.cost(&f.Stake))
	f.rewriteBy(rewrite.MergeScans, aim)
	return &f
}
