package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

// groupedTooEarly finds a grouped view or subquery that is worked out whole, for a join that wants little of it.
// A filter is not sent inside: the planner moves it there itself wherever that keeps the result.
func groupedTooEarly(c *scanCase) *Finding {
	const mostKept = 0.1
	at := slices.IndexFunc(c.fate, func(l loss) bool { return l.fence != nil && l.kind == inJoin && l.kept() <= mostKept })
	if at < 0 || c.read() < leastRows {
		return nil
	}
	l := c.fate[at]
	searches := c.distinctRows(otherSide(l.at, l.from))
	// A condition on what the grouping computes cannot be checked any earlier.
	if !c.testsKeysOf(l) {
		return nil
	}
	fetched := c.rows * l.kept()
	if c.costliest.Type == "Index Only Scan" {
		fetched = c.blocks * l.kept()
	}
	f := c.shapeFinding("grouped-subquery", "All of "+c.tableName()+" is grouped before the join", l.fence, searches*blocksASearch+fetched)
	if f == nil {
		return nil
	}
	f.Message = fmt.Sprintf("A view or subquery reads %s of %s to make %s, which takes %s, and only %s are then used. ",
		units.Plural(c.read(), "row"), c.name(), units.Plural(l.in, "row"), c.cost(&f.Stake), units.Count(l.out))
	// A window's other rows decide its results, as with lag(). Only the rewrite's checks can show that the join spares whole partitions.
	f.tentative = l.fence.Type == "WindowAgg"
	f.Message += "The planner does not move a join's condition into a grouping. Join to it with LATERAL and the condition inside, or repeat the outer filter there."
	f.rewriteBy(rewrite.Lateral, c.aimAt(c.scanGroup, ""))
	f.rewriteBy(rewrite.AnyOfArray, c.aimAt(c.scanGroup, ""))
	if len(c.groupsBelow(otherSide(l.at, l.from))) == 1 {
		f.rewriteBy(rewrite.KeysFirst, c.aimAt(c.scanGroup, ""))
	}
	return f
}

// groupedForAPage finds groups that are all worked out, before or after a join, for rows of which a LIMIT keeps few.
func groupedForAPage(c *scanCase) *Finding {
	at := slices.IndexFunc(c.fate, func(l loss) bool { return l.kind == atLimit && l.fence != nil && l.joins != nil })
	if at < 0 || c.read() < leastRows || groupedTooEarly(c) != nil {
		return nil
	}
	l := c.fate[at]
	f := c.shapeFinding("grouped-subquery", "All of "+c.tableName()+" is grouped for one page", l.fence, l.out*blocksASearch+c.rows*l.kept())
	if f != nil {
		f.Message = fmt.Sprintf("%s of %s are grouped, which takes %s, and LIMIT keeps %s. Find the page first, so that only its groups are worked out.",
			units.Plural(c.read(), "row"), c.name(), c.cost(&f.Stake), units.Plural(l.out, "row"))
		f.rewriteBy(rewrite.Lateral, c.aimAt(c.scanGroup, ""))
		f.rewriteBy(rewrite.PageOfKeys, c.aimAt(c.scanGroup, ""))
	}
	return f
}

// testsKeysOf reports whether a join above a grouping tests a column that it groups by, as far as the plan shows.
func (c *scanCase) testsKeysOf(l loss) bool {
	isKey := func(e *sqltree.Expr) bool { return !e.Has(sqltree.Call) }
	if inputs := l.fence.Inputs(); l.fence.Type == "Unique" && len(inputs) == 1 {
		// DISTINCT ON hands on other columns too, and sorts by its own first. A subquery's scan may give them other names.
		sorted, _ := c.keys(inputs[0], "Sort Key")
		if sorted != nil && sorted[0].Kind == sqltree.Column && l.fence.Parent.Type != "Subquery Scan" {
			isKey = func(e *sqltree.Expr) bool {
				return e.Find(func(part *sqltree.Expr) bool { return part.Kind == sqltree.Column && part.Name == sorted[0].Name }) != nil
			}
		}
	}
	conditions, _ := c.keys(l.at, "Hash Cond", "Merge Cond", "Join Filter")
	groups, _ := c.keys(l.fence, "Group Key")
	isGrouped := func(e *sqltree.Expr) bool {
		return slices.ContainsFunc(groups, func(key sqltree.SortKey) bool { return key.SQL == e.SQL })
	}
	return conditions == nil || slices.ContainsFunc(conditions, func(condition sqltree.SortKey) bool {
		return slices.ContainsFunc(condition.Terms(), func(term *sqltree.Expr) bool { return isKey(term) || slices.ContainsFunc(term.Args, isGrouped) })
	})
}

// firstOfEachGroup finds a query that reads every row to keep a few of each group.
func firstOfEachGroup(c *scanCase) *Finding {
	return c.firstOfGroupAt(slices.IndexFunc(c.fate, func(l loss) bool { return l.kind == inGroup || l.kind == asDuplicates && l.joins == nil }))
}

// firstOfJoinedGroups is the same for a DISTINCT ON over a join, which the plan alone does not tell from a DISTINCT.
func firstOfJoinedGroups(c *scanCase) *Finding {
	return c.firstOfGroupAt(slices.IndexFunc(c.fate, func(l loss) bool { return l.kind == asDuplicates && l.joins != nil && l.at.Type == "Unique" }))
}

func (c *scanCase) firstOfGroupAt(at int) *Finding {
	const mostKept, mostKeptOfSorted = 0.1, 0.01
	if at < 0 || c.read() < leastRows {
		return nil
	}
	l := c.fate[at]
	_, grouped := l.at.Fields.Get("Group Key")
	// Distinct values for a join stand for an IN, and those in an aggregate are not counted.
	feedsJoin := slices.ContainsFunc(c.fate[at+1:], func(later loss) bool { return later.kind == inJoin })
	if l.kept() > mostKept || l.kind == asDuplicates && (feedsJoin || l.at.IsSubplan() || l.at.Type == "Aggregate" && (!grouped || c.aggregation(l.at).distincts != nil)) {
		return nil
	}
	if !c.canIndexGroups(l) {
		return nil
	}
	left := l.out * blocksASearch
	if l.at.Type == "Aggregate" {
		left *= leastGain // one pass that sorts nothing is an ordinary report, unless it could be spared nearly whole
	}
	savesBlocks := c.isWorthReshaping(l.at, left)
	// To sort so many rows takes far longer than searches of as many blocks.
	sortsMany := l.kept() <= mostKeptOfSorted && c.groupOrder(l) != ""
	if sortsMany {
		left /= leastGain
	}
	f := c.shapeFinding("first-of-group", "All of "+c.tableName()+" is read for the first rows of each group", l.at, left)
	if f == nil {
		return nil
	}
	// Each further extreme would take a search of its own.
	f.tentative = !savesBlocks || l.at.Type == "Aggregate" && len(c.aggregation(l.at).extremes) > 1
	index := "an index on the group's columns and then the order's"
	if keys := c.groupOrder(l); keys != "" {
		index = "an index on (" + keys + ")"
	}
	f.Message = fmt.Sprintf("%s are read from %s, and %s keeps %s. That takes %s. PostgreSQL cannot skip from one group to the next. "+
		"Take the groups from a smaller table, or from a recursive query, and fetch each one's rows with LATERAL, ORDER BY and LIMIT. That wants %s.",
		units.Plural(c.read(), "row"), c.name(), l.at.Title(), units.Count(l.out), c.cost(&f.Stake), index)
	aim := c.aimAt(c.scanGroup, "")
	aim.Groups, aim.Searches, aim.Discarded = l.out, c.searchesWorthMaking(), c.passedOverInGroups()
	if sortsMany {
		aim.Searches = max(aim.Searches, (c.blocks+spilledBy(&f.Stake))/(blocksASearch*float64(len(c.scanGroup.scans))))
	}
	if join := c.fate[0]; join.kind == inJoin {
		aim.Joined = c.distinctRows(otherSide(join.at, join.from))
	}
	if !c.mayGroupByVirtual(l) {
		f.rewriteBy(rewrite.FirstOfEachGroup, aim)
	}
	return f
}

// groupKeys returns what the rows are grouped, ranked or picked by on their way to a loss.
func (c *scanCase) groupKeys(l loss) (keys []*sqltree.Expr) {
	for n := c.top; n != l.at.Parent; n = n.Parent {
		found, _ := c.keys(n, "Sort Key", "Group Key")
		for _, key := range found {
			keys = append(keys, key.Expr)
		}
	}
	if l.at.Type == "Aggregate" {
		keys = append(keys, c.aggregation(l.at).extremes...)
	}
	return keys
}

// canIndexGroups reports whether an index could give the first rows of each group. None can if the rows that are
// ranked are themselves worked out from many, by an aggregate or another window, or if it could not hold the keys.
func (c *scanCase) canIndexGroups(l loss) bool {
	for n := c.top; n != l.at; n = n.Parent {
		groups := (n.Type == "Aggregate" || n.Type == "Group") && (!n.Parallel || l.at.Parallel) // or it is the workers' part of the last step
		if groups || n.Type == "WindowAgg" && (n != l.from || l.at.Type != "Subquery Scan") {
			return false
		}
	}
	return c.table.Root == nil || !slices.ContainsFunc(c.groupKeys(l), func(key *sqltree.Expr) bool { return c.table.IsOwn(key) && !c.table.Sortable(key) })
}

// mayGroupByVirtual reports whether a key may be a virtual column, which a plan shows as its expression.
// A rewrite would take it for a plain column, and ask for an index on it.
func (c *scanCase) mayGroupByVirtual(l loss) bool {
	if c.table.Root == nil || !slices.ContainsFunc(c.table.Root.Columns, func(column catalog.Column) bool { return column.Virtual }) {
		return false
	}
	return slices.ContainsFunc(c.groupKeys(l), func(key *sqltree.Expr) bool { return key.Kind != sqltree.Column }) ||
		slices.ContainsFunc(c.ownTerms(), func(term *indexing.Term) bool { return !term.IsOnColumn() })
}

// searchesWorthMaking returns how many would cost clearly less than the scan. Each goes into every leaf.
func (c *scanCase) searchesWorthMaking() float64 {
	return c.blocks / (1.5 * blocksASearch * float64(len(c.scanGroup.scans)))
}

// extremeForEachRow finds a filter that runs a subquery for each row, to keep the few that hold their group's least or greatest value.
func extremeForEachRow(c *scanCase) *Finding {
	isSub := func(e *sqltree.Expr) bool { return e.Kind == sqltree.Subplan && !e.Hashed }
	if !c.discards() || c.discarded() < 0.9 || c.find(c.costliest, isSub, "Filter") == nil {
		return nil
	}
	f := c.finding("first-of-group", "A subquery is run for each row of "+c.tableName()+" to find the first of each group")
	f.Stake = c.below(c.top)
	f.Message = fmt.Sprintf("%s of %s are each compared with their group's least or greatest value, to keep %s. That takes %s. Fetch each group's first rows instead.",
		units.Plural(c.read(), "row"), c.name(), units.Count(c.rows), c.cost(&f.Stake))
	aim := c.aimAt(c.scanGroup, "")
	aim.Groups, aim.Searches = c.read(), c.read()/leastGain
	f.rewriteBy(rewrite.FirstsByExtreme, aim)
	return f
}

// groupOrder returns the keys that the rows are grouped and ranked by, or "".
func (c *scanCase) groupOrder(l loss) string {
	for n := c.top; n != l.at; n = n.Parent {
		keys, ok := c.keys(n, "Sort Key")
		if !ok || keys == nil || l.at.Type == "Aggregate" {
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
