package advice

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/internal/flow"
)

// A rerun is a part of a measured plan that was run many times, set against one pass over all that it reads.
type rerun struct {
	top        *plan.Node
	runs       float64
	work       plan.Work
	correlated bool // it names a column of an outer row

	tables         []catalog.Name
	ctes           []string
	subject, table string // what it reads most of, and the same if that is a table
	// These are the size of all its tables and CTEs.
	wholePages, wholeRows float64
}

// rerunAt reports false if a node ran only a few times, or reads something whose size is not known.
func (r *review) rerunAt(top *plan.Node) (rerun, bool) {
	again := rerun{top: top, runs: top.Actual.Loops}
	if !r.Plan.Analyzed || again.runs < leastReruns*flow.Processes(top) {
		return again, false
	}
	var most float64
	for _, n := range r.subtree(top) {
		again.work.Add(&n.Self)
		again.correlated = again.correlated || r.namesOuterRow(n, top)
		name := n.Fields.Text("CTE Name")
		if n.Type != "CTE Scan" || n.NeverExecuted() {
			continue
		}
		again.ctes, again.wholeRows = append(again.ctes, name), again.wholeRows+n.Self.Rows/n.Actual.Loops
		if counted(&n.Self) > most {
			again.subject, most = name, counted(&n.Self)
		}
	}
	for _, g := range r.groupsBelow(top) {
		if !again.addSizeOf(r, g) {
			return again, false
		}
		again.tables = append(again.tables, r.aimAt(g, "").Tables...)
		if counted(&g.work) > most {
			again.subject, again.table, most = g.tableName(), g.tableName(), counted(&g.work)
		}
	}
	return again, again.subject != ""
}

// addSizeOf takes a table's size from the catalog, or else from its full scan. It reports false if there is neither.
func (a *rerun) addSizeOf(r *review, g *scanGroup) bool {
	for _, scan := range g.scans {
		switch t := r.factsOf(scan); {
		case t != nil && t.EstimatedRows > 0:
			a.wholePages, a.wholeRows = a.wholePages+indexing.Pages(t), a.wholeRows+t.EstimatedRows
		case scan.Type == "Seq Scan":
			a.wholePages, a.wholeRows = a.wholePages+blocksOf(&scan.Self)/scan.Actual.Loops, a.wholeRows+scan.Self.Rows/scan.Actual.Loops
		default:
			return false
		}
	}
	return true
}

// isWorthOnePass reports whether to read and group everything once would take far less work, and no more buffers.
func (a rerun) isWorthOnePass() bool {
	const steps = 3 // Each row is read, grouped and joined.
	onePass := a.wholePages*rowsABuffer + a.wholeRows*steps
	return onePass*leastGain <= counted(&a.work) && a.wholePages <= blocksOf(&a.work)
}

// inputRows returns the rows that the top node is given in one run.
func (a rerun) inputRows() float64 { return a.top.Inputs()[0].Rows().Value / a.runs }

// restarted returns the node that is started for each outer row: the nearest subplan, or inner side of a join.
func (a rerun) restarted() *plan.Node {
	n := a.top
	for n.Parent != nil && !n.IsSubplan() && n.Relationship != "Inner" {
		n = n.Parent
	}
	return n
}

// isUnexpected reports whether the planner expects a row or two on the outer side, and so may choose a nested loop for any join to it.
func (a rerun) isUnexpected() bool {
	n := a.restarted()
	outer := cmp.Or(n.Parent, n)
	if !n.IsSubplan() && len(outer.Inputs()) > 0 {
		outer = outer.Inputs()[0]
	}
	isFew := func(n *plan.Node) bool { return n.Estimate.Rows < leastReruns && excess(n) >= wrongFactor }
	// A filter's own result does not show how many rows it was expected to test.
	return outer.Estimate.Rows < leastReruns && a.runs >= wrongFactor*leastReruns || slices.ContainsFunc(outer.Inputs(), isFew)
}
