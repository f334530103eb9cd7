package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

var perRowCallRule = &Rule{
	Name: "per-row-call", Topic: queryShape, checkPlan: callsForEachRow, timed: true,
	When: "A slow function is called for each row, as in `WHERE owner = current_tenant()`. " +
		"A function counts as slow if it reads buffers or takes most of the time. A function in SQL or a procedural language also counts if a filter calls it 1,000 times",
	Fix: "`(SELECT current_tenant())` if the arguments never change. Otherwise a join",
}

// callsForEachRow finds a node whose cost lies in a function that it calls over and over.
func callsForEachRow(r *review) (findings []Finding) {
	look := func(n *plan.Node, work plan.Work, rows, ownBlocks float64, table string) {
		takesLong := work.MS >= leastCallingMS && r.shareByClock(&work) >= largeShare
		if r.Plan.Analyzed && (takesLong || r.dominates(&work)) {
			findings = append(findings, costlyCall(r, n, work, rows, ownBlocks, table)...)
		}
	}
	for _, g := range r.costly {
		own := g.read() + blocksASearch*g.starts
		if c := r.caseOf(g); g.costliest.Type == "Seq Scan" && c.needs != nil && c.table.Leaf != nil {
			own = c.needs.Pages * c.needs.Searches
		}
		look(g.costliest, g.work, g.read(), own, g.tableName())
	}
	for _, n := range r.Plan.Nodes {
		if n.IsJoin() || slices.Contains([]string{"Result", "Subquery Scan", "CTE Scan", "Aggregate"}, n.Type) {
			rows := n.Rows().Value + n.RowsRemoved()
			for _, input := range n.Inputs() {
				rows = max(rows, input.Rows().Value)
			}
			look(n, n.Self, rows, 0, "")
		}
	}
	return findings
}

func costlyCall(r *review, n *plan.Node, work plan.Work, rows, ownBlocks float64, table string) []Finding {
	t := &indexing.Table{Server: r.Server}
	perRow := work.SummedMS / max(1, rows)
	if work.MS < leastCallingMS {
		perRow = 0
	}
	runsQueries := blocksOf(&work) >= max(leastBlocks, 2*ownBlocks)
	// The clock is read once, and nearly free.
	unvarying := func(e *sqltree.Expr) bool {
		readsRow := e.Has(sqltree.Column) || e.CountsAll
		return e.Kind == sqltree.Call && !readsRow && !slices.Contains([]string{"now", "random"}, e.Name)
	}
	// The time may as well go on a call that reads the row.
	outweighed := func(call *sqltree.Expr) bool {
		onRow := func(e *sqltree.Expr) bool { return e.Kind == sqltree.Call && e.Has(sqltree.Column) }
		return !t.IsUsersCall(call) && r.find(n, onRow, "Filter", "Join Filter") != nil
	}
	// Even the simplest such function takes several times as long as to read the row.
	isInterpreted := func(e *sqltree.Expr) bool {
		return e.Kind == sqltree.Call && slices.ContainsFunc(r.Server.Functions, func(f catalog.Function) bool { return f.Name == e.Name && f.Interpreted })
	}
	isCostly := func(call *sqltree.Expr) bool {
		isCalledOften := isInterpreted(call) && leastCallsOf(r, n, rows) >= leastRows
		isSlow := perRow >= slowFilterMS && !outweighed(call)
		return runsQueries || isCalledOften || isSlow
	}
	f := Finding{Node: n, Table: table, Stake: work}
	if call := r.find(n, unvarying, "Filter", "Join Filter"); call != nil && rows >= leastRows && isCostly(call) {
		f.Title = call.Name + "() is called for each row"
		f.Message = fmt.Sprintf("The filter calls %s for each row, %s times, although its arguments are the same for every row. The node takes %s. "+
			"Wrap the call in a subquery, as (SELECT ...), so that it runs once.", r.quote(call.SQL), units.Count(rows), r.cost(&work))
		f.rewriteBy(rewrite.CallOnce, rewrite.Aim{Name: call.Name})
		return []Finding{f}
	}
	call := r.find(n, t.IsUsersCall, "Filter", "Join Filter", "Output")
	slow := rows >= leastCalls && perRow >= slowCallMS && r.Server.Functions != nil
	costly := rows >= 2 && (runsQueries || slow)
	filtering := r.find(n, isInterpreted, "Filter", "Join Filter")
	if filtering != nil && !costly && leastCallsOf(r, n, rows) >= leastRows {
		call, costly = filtering, true
	}
	if call == nil || call.CountsAll || !costly {
		return nil
	}
	f.Title = call.Name + "() is called for each row"
	f.Message = fmt.Sprintf("%s calls %s for each row, up to %s times, and takes %s. ", n.Title(), r.quote(call.SQL), units.Count(rows), r.cost(&work))
	if r.Plan.Inside.Statements == nil {
		f.Message += "The plan does not show what a function runs; auto_explain.log_nested_statements does. "
	}
	f.Message += "Make the function's queries faster, or replace the call with a join, so that the work is done once."
	return []Finding{f}
}

// leastCallsOf returns how many of a node's rows are sure to reach a function in its filter. Cheaper conditions are tested
// first, so beside any other that is only the rows that pass.
func leastCallsOf(r *review, n *plan.Node, rows float64) float64 {
	conditions, _ := r.keys(n, "Filter", "Join Filter")
	if len(conditions) == 1 && len(conditions[0].Terms()) == 1 {
		return rows
	}
	return r.counts.Rows(n)
}
