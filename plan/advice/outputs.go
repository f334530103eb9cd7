package advice

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan"
)

// outputColumns returns the columns that the rest of the plan takes from the scan, or nil if that is not known. It needs VERBOSE.
func outputColumns(c *scanCase) []string {
	n := c.costliest
	listed, ok := c.keys(n, "Output")
	_, verbose := c.Plan.Root.Fields.Get("Output")
	known := ok && (verbose || listed != nil)
	// Before PostgreSQL 17, the columns that are compared with a subplan's are not shown.
	if !known || strings.Contains(n.Fields.Text("Filter")+n.Fields.Text("Output"), "SubPlan ") {
		return nil
	}
	outputs := []string{}
	for _, output := range listed {
		outputs = append(outputs, c.table.Reads(output.Expr)...)
	}
	// Under a join or an aggregate, a scan lists every column, to save the work of picking some out.
	takesAll := func(above *plan.Node) bool {
		return above.IsJoin() || above.Type == "Aggregate" || above.Type == "Group"
	}
	if above := n.Parent; above != nil && !n.IsSubplan() && takesAll(above) {
		used, known := usedAround(c, above)
		if known {
			outputs = slices.DeleteFunc(outputs, func(column string) bool { return !used[column] })
		}
	}
	if slices.ContainsFunc(outputs, func(column string) bool { return c.table.Root != nil && c.table.Column(column).Name == "" }) {
		return nil // the whole row, or a system column
	}
	return outputs
}

// usedAround returns the table's columns that a node names, or that anything else below it does.
func usedAround(c *scanCase, top *plan.Node) (used map[string]bool, known bool) {
	const mostNodes = 200
	nodes := c.subtree(top)
	if len(nodes) > mostNodes {
		return nil, false
	}
	used = map[string]bool{}
	for _, n := range nodes {
		if c.costliest.Contains(n) {
			continue
		}
		keys, ok := c.keys(n, "Output", "Filter", "Join Filter", "Hash Cond", "Merge Cond", "Index Cond", "Recheck Cond",
			"Group Key", "One-Time Filter", "Function Call", "Order By")
		// A subplan below may use columns that the plan does not show.
		if !ok || n != top && n.IsSubplan() {
			return nil, false
		}
		for _, key := range keys {
			for _, column := range c.table.Reads(key.Expr) {
				used[column] = true
			}
		}
	}
	return used, true
}
