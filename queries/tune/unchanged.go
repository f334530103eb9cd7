package tune

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/engine"
)

// changesWork reports whether a candidate that ran makes the server do anything else than it did.
// Where it does not, a difference in time is noise.
func (c *candidate) changesWork() bool {
	before, after := c.before.Plan, c.after.Plan
	if plannedWork(before) != plannedWork(after) {
		return true
	}
	if before.Analyzed {
		return memoryUse(before) != memoryUse(after) || triggerMS(before) >= clearGain*triggerMS(after)+leastSavingMS
	}
	// The query did not finish, so the two runs cannot be compared. With the same plan, only a function, a setting or a VACUUM can make a difference.
	return runsOtherStatements(c.before) || len(c.fix.Settings) > 0 || slices.Contains(c.kinds(), kindVacuum)
}

// runsOtherStatements reports whether a query may do work that its plan does not show, in a function or a trigger.
func runsOtherStatements(run *engine.Run) bool {
	isCustom := func(f catalog.Function) bool { return !f.Builtin }
	calls := run.Plan.Inside.Statements != nil || run.Plan.Inside.Functions != nil || slices.ContainsFunc(run.Facts.Server.Functions, isCustom)
	return calls || slices.ContainsFunc(run.Plan.Nodes, func(n *plan.Node) bool { return n.Type == "ModifyTable" })
}

// expressionFields are those in which a node says what it computes.
var expressionFields = []string{
	"Output", "Filter", "Index Cond", "Recheck Cond", "Order By", "Join Filter", "Hash Cond", "Merge Cond", "One-Time Filter",
	"Run Condition", "Sort Key", "Group Key", "Function Call", "Workers Planned",
}

// plannedWork is the same for two plans that take the same steps, compute the same expressions, and compile them alike.
func plannedWork(p *plan.Plan) string {
	return plannedSteps(p) + p.Fields.Items("JIT").Items("Options").Text("Optimization")
}

func plannedSteps(p *plan.Plan) string { return shapeOf(p) + fieldsOf(p, expressionFields...) }

// ignoresNewIndexes reports whether a candidate adds indexes to its base, and the plan uses none of them.
// Such a plan can still differ, through the ANALYZE that follows an index on an expression.
func (c *candidate) ignoresNewIndexes(p *plan.Plan) bool {
	added := without(c.fix.Indexes, c.base.fix.Indexes)
	// An index of a partitioned table has another name on each partition.
	if len(added) == 0 || slices.ContainsFunc(added, func(index catalog.Index) bool { return index.Partitioned }) {
		return false
	}
	return !slices.ContainsFunc(p.Nodes, func(n *plan.Node) bool {
		return slices.ContainsFunc(added, func(index catalog.Index) bool { return index.Name == n.Index })
	})
}

// memoryUse is the same for two runs of one plan that ran out of work_mem in the same places.
func memoryUse(p *plan.Plan) string {
	return fieldsOf(p, "Sort Method", "Hash Batches", "HashAgg Batches", "Lossy Heap Blocks", "Cache Evictions", "Storage")
}

func fieldsOf(p *plan.Plan, keys ...string) string {
	var text strings.Builder
	for _, n := range p.Nodes {
		for _, key := range keys {
			fmt.Fprintln(&text, n.Fields.Text(key))
		}
	}
	return text.String()
}

func triggerMS(p *plan.Plan) (sum float64) {
	for _, trigger := range p.Fields.Items("Triggers") {
		sum += trigger.Items.Number("Time").Value
	}
	return sum
}
