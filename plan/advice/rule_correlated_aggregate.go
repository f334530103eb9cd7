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

var correlatedAggregateRule = &Rule{
	Name: "correlated-aggregate", Topic: queryShape, checkPlan: correlatedAggregates,
	When: "A subquery computes an aggregate for each outer row. Computing all the groups once would take at most a third of that work. " +
		"If an index would help more, the index is reported instead",
	Fix: "A join to a grouped subquery, or a window function",
}

// correlatedAggregates makes one finding of all the aggregates that are worth working out for every group at once.
func correlatedAggregates(r *review) []Finding {
	var f Finding
	var found []rerun
	join, lookup := rewrite.Aim{}, rewrite.Aim{}
	for _, n := range r.Plan.Nodes {
		isInside := len(found) > 0 && found[len(found)-1].top.Contains(n)
		if !isPlainAggregate(n) && !isGroupOfOne(n) || isInside {
			continue
		}
		again, isRerun := r.rerunAt(n)
		runsForEachRow := isRerun && again.correlated
		if !runsForEachRow || !again.isWorthOnePass() || hasBetterFix(r, again) {
			continue
		}
		found = append(found, again)
		f.Stake.Add(&again.work)
		join.Tables, join.CTEs = append(join.Tables, again.tables...), append(join.CTEs, again.ctes...)
		// A planner that expects a row or two may work all the groups out again for each.
		join.Doubtful = join.Doubtful || again.isUnexpected()
		// A lookup reads every group, so the groups have to be far fewer than the rows that one run handles now.
		groups := again.wholeRows / max(1, again.inputRows())
		lookup.Doubtful = lookup.Doubtful || groups*leastGain*leastGain > counted(&again.work)/again.runs
	}
	if found == nil || !r.matters(&f.Stake) {
		return nil
	}
	worst := slices.MaxFunc(found, func(a, b rerun) int { return int(counted(&a.work) - counted(&b.work)) })
	f.Title, f.Node, f.Table = "An aggregate of "+worst.subject+" is computed for each row", worst.top, worst.table
	f.Message = fmt.Sprintf("A subquery aggregates %s again for each outer row, %s times.", worst.subject, units.Count(worst.runs))
	if len(found) > 1 {
		f.Message += fmt.Sprintf(" There are %d such subqueries.", len(found))
	}
	f.Message += " That takes " + r.cost(&f.Stake) + ". Compute it once for all the groups, with GROUP BY or a window function, and join to the result."
	lookup.Tables, lookup.CTEs = join.Tables, join.CTEs
	f.rewriteBy(rewrite.GroupedJoin, join)
	f.rewriteBy(rewrite.GroupedLookup, lookup)
	return []Finding{f}
}

// isPlainAggregate reports whether a node makes one row of all its input. In a parallel plan, only the last step counts.
func isPlainAggregate(n *plan.Node) bool {
	return n.Type == "Aggregate" && !hasGroupKey(n) && n.Fields.Text("Partial Mode") != "Partial" && len(n.Inputs()) == 1
}

// isGroupOfOne reports whether a node is an ORM's GROUP BY on the column that ties a subquery to the outer row.
func isGroupOfOne(n *plan.Node) bool {
	top := n
	if n.Parent != nil && n.Parent.Type == "Limit" {
		top = n.Parent
	}
	return n.Type == "Aggregate" && len(n.Inputs()) == 1 && top.Relationship == "SubPlan" && n.Actual.Rows <= 1
}

// hasBetterFix reports whether a subquery needs so few rows of its tables that to search for them would clearly beat one pass.
func hasBetterFix(r *review, again rerun) bool {
	if again.tables == nil {
		return false
	}
	a := r.aggregation(again.top)
	if !a.needsAll && a.distincts == nil || r.isOnlyTestedForNone(again.top) {
		return true // min, max and EXISTS need only one row
	}
	readsWhole := slices.ContainsFunc(r.groupsBelow(again.top), func(g *scanGroup) bool {
		return g.costliest.Type == "Seq Scan" && g.discarded() >= mostDiscarded && r.namesOuterRow(g.costliest, again.top)
	})
	return readsWhole && newIndexGain*again.runs*(descentBlocks+again.inputRows()) < again.wholePages
}

// namesOuterRow reports whether a node's conditions name a column from outside a subtree.
func (r *review) namesOuterRow(n, top *plan.Node) bool {
	isOuter := func(e *sqltree.Expr) bool {
		// A scan's own columns may lack their alias, and a partition's alias is its parent's with a number.
		isOwn := func(inner *plan.Node) bool {
			return inner.Alias == e.Alias || strings.HasPrefix(inner.Alias, e.Alias+"_") && r.Partitions.LeafOf(inner) != nil
		}
		return e.Kind == sqltree.Column && e.Alias != "" && !slices.ContainsFunc(r.subtree(top), isOwn)
	}
	return r.find(n, isOuter, "Filter", "Index Cond", "Recheck Cond", "Join Filter", "Hash Cond", "One-Time Filter", "Output") != nil
}
