package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

var firstOfGroupRule = &Rule{
	Name: "first-of-group", Topic: queryShape, checkScan: firstOfEachGroup, checkPlan: ifRewriteHelps(firstOfJoinedGroups, extremeForEachRow),
	When: "Every row is read, or compared with a subquery's `max`, for the first of each group",
	Fix:  "`LATERAL` with `LIMIT`",
}

// firstOfEachGroup finds a query that reads every row to keep a few of each group.
func firstOfEachGroup(c *scanCase) *Finding {
	return firstOfGroupAt(c, slices.IndexFunc(c.discardsLater, func(d discard) bool { return d.kind == inGroup || d.kind == asDuplicates && d.joins == nil }))
}

// firstOfJoinedGroups finds the same fault in a DISTINCT ON over a join, which the plan alone does not tell from a DISTINCT.
func firstOfJoinedGroups(c *scanCase) *Finding {
	return firstOfGroupAt(c, slices.IndexFunc(c.discardsLater, func(d discard) bool { return d.kind == asDuplicates && d.joins != nil && d.at.Type == "Unique" }))
}

func firstOfGroupAt(c *scanCase, at int) *Finding {
	if at < 0 || c.read() < leastRows {
		return nil
	}
	d := c.discardsLater[at]
	if d.kind == asDuplicates {
		_, grouped := d.at.Fields.Get("Group Key")
		standsForIn := d.at.IsSubplan() || slices.ContainsFunc(c.discardsLater[at+1:], func(later discard) bool { return later.kind == inJoin })
		insideAggregate := d.at.Type == "Aggregate" && (!grouped || c.aggregation(d.at).distincts != nil) // as in count(DISTINCT x)
		if standsForIn || insideAggregate {
			return nil
		}
	}
	if d.kept() > fewKept || !canIndexGroups(c, d) {
		return nil
	}
	left := d.out * blocksASearch
	if d.at.Type == "Aggregate" {
		left *= leastGain // one pass that sorts nothing is an ordinary report, unless it could be spared nearly whole
	}
	savesBlocks := c.isWorthReshaping(d.at, left)
	// To sort so many rows takes far longer than searches of as many blocks.
	sortsMany := d.kept() <= almostNoneKept && groupOrder(c, d) != ""
	if sortsMany {
		left /= leastGain
	}
	f := c.shapeFinding("All of "+c.tableName()+" is read for the first rows of each group", d.at, left)
	if f == nil {
		return nil
	}
	// Each further extreme would take a search of its own.
	f.needsRewrite = !savesBlocks || d.at.Type == "Aggregate" && len(c.aggregation(d.at).extremes) > 1
	index := "an index on the group's columns and then the order's"
	if keys := groupOrder(c, d); keys != "" {
		index = "an index on (" + keys + ")"
	}
	f.Message = fmt.Sprintf("%s are read from %s, and %s keeps %s. That takes %s. PostgreSQL cannot skip from one group to the next. "+
		"Take the groups from a smaller table, or from a recursive query, and fetch each one's rows with LATERAL, ORDER BY and LIMIT. That wants %s.",
		units.Plural(c.read(), "row"), c.name(), d.at.Title(), units.Count(d.out), c.cost(&f.Stake), index)
	aim := c.aimAt(c.scanGroup, "")
	aim.Groups, aim.Searches, aim.Discarded = d.out, searchesWorthMaking(c), passedOverInGroups(c)
	if sortsMany {
		aim.Searches = max(aim.Searches, (c.blocks+float64(f.Stake.Buffers.Temp()))/(blocksASearch*float64(len(c.scanGroup.scans))))
	}
	if join := c.discardsLater[0]; join.kind == inJoin {
		aim.Joined = c.distinctRows(otherSide(join.at, join.from))
	}
	f.rewriteBy(rewrite.TopRowsOfEachGroup, aim)
	return f
}

// groupKeys returns what the rows are grouped, ranked or picked by on their way to a discard.
func groupKeys(c *scanCase, d discard) (keys []*sqltree.Expr) {
	for n := c.top; n != d.at.Parent; n = n.Parent {
		found, _ := c.keys(n, "Sort Key", "Group Key")
		for _, key := range found {
			keys = append(keys, key.Expr)
		}
	}
	if d.at.Type == "Aggregate" {
		keys = append(keys, c.aggregation(d.at).extremes...)
	}
	return keys
}

// canIndexGroups reports whether an index could give the first rows of each group. None can if the rows that are
// ranked are themselves worked out from many, by an aggregate or another window, or if it could not hold the keys.
func canIndexGroups(c *scanCase, d discard) bool {
	for n := c.top; n != d.at; n = n.Parent {
		partOfLastStep := n.Parallel && !d.at.Parallel
		groups := (n.Type == "Aggregate" || n.Type == "Group") && !partOfLastStep
		otherWindow := n.Type == "WindowAgg" && (n != d.from || d.at.Type != "Subquery Scan")
		if groups || otherWindow {
			return false
		}
	}
	return c.table.Root == nil || !slices.ContainsFunc(groupKeys(c, d), func(key *sqltree.Expr) bool { return c.table.IsOwn(key) && !c.table.Sortable(key) })
}

// searchesWorthMaking returns how many index searches would cost clearly less than the scan. Each search goes into every leaf.
func searchesWorthMaking(c *scanCase) float64 {
	return c.blocks / (1.5 * blocksASearch * float64(len(c.scanGroup.scans)))
}

// extremeForEachRow finds a filter that runs a subquery for each row, to keep the few that hold their group's least or greatest value.
func extremeForEachRow(c *scanCase) *Finding {
	isSub := func(e *sqltree.Expr) bool { return e.Kind == sqltree.Subplan && !e.Hashed }
	if !c.discards() || c.discarded() < mostDiscarded || c.find(c.costliest, isSub, "Filter") == nil {
		return nil
	}
	f := c.finding("A subquery is run for each row of " + c.tableName() + " to find the first of each group")
	f.Stake = c.below(c.top)
	f.Message = fmt.Sprintf("%s of %s are each compared with their group's least or greatest value, to keep %s. That takes %s. Fetch each group's first rows instead.",
		units.Plural(c.read(), "row"), c.name(), units.Count(c.rows), c.cost(&f.Stake))
	aim := c.aimAt(c.scanGroup, "")
	aim.Groups, aim.Searches = c.read(), c.read()/leastGain
	f.rewriteBy(rewrite.TopRowsByExtreme, aim)
	return f
}

// groupOrder returns the keys that the rows are grouped and ranked by, or "".
func groupOrder(c *scanCase, d discard) string {
	for n := c.top; n != d.at; n = n.Parent {
		keys, ok := c.keys(n, "Sort Key")
		if !ok || keys == nil || d.at.Type == "Aggregate" {
			continue
		}
		var text string
		for _, key := range keys {
			text += ", " + sentences(key.SQL, key.Order())
		}
		return c.quote(text[len(", "):])
	}
	return ""
}
