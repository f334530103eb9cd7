package advice

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

var materializedCTERule = &Rule{
	Name: "materialized-cte", Topic: queryShape, checkNode: materializedCTE,
	When: "A CTE is computed in full, and the query uses a tenth of its rows or fewer",
	Fix:  "`NOT MATERIALIZED`",
}

// materializedCTE finds a CTE that is worked out whole, though each of its readers wants little of it.
func materializedCTE(r *review, cte *plan.Node) *Finding {
	name, isCTE := strings.CutPrefix(cte.SubplanName, "CTE ")
	takesNoCondition := cte.Type == "Recursive Union" || cte.Type == "ModifyTable" || cte.Type == "Limit"
	if !isCTE || takesNoCondition || cte.PaidBy == nil {
		return nil
	}
	made, stake := r.counts.Rows(cte), r.below(cte)
	var used, passed, read float64
	for _, reader := range cte.PaidBy {
		used += r.counts.Rows(reader) * r.discardsAbove(reader).keptBySearch()
		passed += r.counts.Rows(reader)
		stake.Add(&reader.Self)
	}
	var groups []*scanGroup
	var blocks float64
	for _, source := range withCTEsRead(r, cte) {
		groups, blocks = append(groups, r.groupsBelow(source)...), blocks+r.blocksBelow(source)
		if source != cte {
			work := r.below(source)
			stake.Add(&work)
		}
	}
	for _, g := range groups {
		read = max(read, g.rows)
	}
	needed := used / max(1, made) * max(read, made)
	mostlyUnused := made >= leastCTERows && used <= fewKept*made
	saves := groups != nil && needed*leastGain <= max(blocks, read*fewKept)
	if !mostlyUnused || !saves {
		return nil
	}
	// A join's condition does not reach into a grouping, so each reader would work out again all that its own filter passes.
	aim := r.aimAt(costliestOf(groups), name)
	aim.Doubtful = len(cte.PaidBy) > 1 && passed > fewKept*made && slices.ContainsFunc(r.subtree(cte), groupsOrRanks)
	return &Finding{
		Title: "The CTE " + name + " is computed in full", Node: cte, Table: groups[0].tableName(), Stake: stake,
		Message: fmt.Sprintf("The CTE produces %s, which takes %s, and the query uses about %s. "+
			"PostgreSQL computes a CTE without the outer query's conditions if the CTE is marked MATERIALIZED, is used more than once, or calls a volatile function. "+
			"Write it AS NOT MATERIALIZED, or move the conditions inside it.",
			units.Plural(made, "row"), r.cost(&stake), units.Count(used)),
		rewrites: []rewriteRequest{{rewrite.Inline, aim}}, needsRewrite: filtersOnResults(r, cte),
	}
}

// withCTEsRead returns a CTE, and the others that are read only to make it.
func withCTEsRead(r *review, cte *plan.Node) []*plan.Node {
	all := []*plan.Node{cte}
	isOutside := func(n *plan.Node) bool {
		return !slices.ContainsFunc(all, func(top *plan.Node) bool { return top.Contains(n) })
	}
	// A CTE comes before the CTEs that read it.
	for _, n := range slices.Backward(r.Plan.Nodes[:cte.ID]) {
		if n.IsCTE() && n.PaidBy != nil && !slices.ContainsFunc(n.PaidBy, isOutside) {
			all = append(all, n)
		}
	}
	return all
}

// keptBySearch returns the part of the rows that is kept, counting only the discards that an index could have avoided.
func (list discardList) keptBySearch() float64 {
	return slices.DeleteFunc(list, func(d discard) bool { return d.fence != nil || d.kind != inJoin && d.kind != atLimit }).kept()
}

func groupsOrRanks(n *plan.Node) bool { return n.Type == "Aggregate" || n.Type == "WindowAgg" }

// filtersOnResults reports whether a CTE groups or ranks, and its readers choose by anything but a constant for a key.
func filtersOnResults(r *review, cte *plan.Node) bool {
	nodes := r.subtree(cte)
	at := slices.IndexFunc(nodes, groupsOrRanks)
	if at < 0 {
		return false
	}
	keys, _ := r.keys(nodes[at], "Group Key")
	isKey := func(e *sqltree.Expr) bool { return e.Kind == sqltree.Column && isAmong(e, keys) }
	return slices.ContainsFunc(cte.PaidBy, func(reader *plan.Node) bool { return r.find(reader, isKey, "Filter") == nil })
}
