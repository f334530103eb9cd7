package advice

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

var firstOfGroupRule = &Rule{
	Name: "first-of-group", Topic: queryShape, checkScan: firstOfEachGroup, checkPlan: ifRewriteHelps(firstOfGroupsByRewrite, firstByComparison),
	When: "All rows are read or compared, only to find the first row of each group",
	Fix:  "`LATERAL` with `LIMIT`",
}

// firstOfEachGroup finds a query that reads every row to keep a few of each group.
func firstOfEachGroup(c *scanCase) *Finding {
	at := groupDiscardOf(c)
	if at < 0 {
		return nil
	}
	d := c.discardsLater[at]
	// Over a join, the plan alone does not tell DISTINCT ON from DISTINCT.
	if d.kind == asDuplicates && d.joins != nil {
		return nil
	}
	left := d.out * blocksASearch
	if d.at.Type == "Aggregate" {
		left *= leastGain // one pass that sorts nothing is an ordinary report, unless it could be spared nearly whole
	}
	savesBlocks := c.isWorthRewriting(d.at, left)
	if sortsMany(c, d) {
		left /= leastGain
	}
	f := firstOfGroupFinding(c, at, left)
	if f != nil {
		// Each further extreme would take a search of its own.
		f.needsRewrite = !savesBlocks || d.at.Type == "Aggregate" && len(c.aggregation(d.at).extremes) > 1
	}
	return f
}

// firstOfGroupsByRewrite finds the same fault where the plan alone leaves it in doubt: over a join, under one that wants few groups, or for a smaller gain.
func firstOfGroupsByRewrite(c *scanCase) *Finding {
	at := groupDiscardOf(c)
	// A table that gives one row for each search is only looked up on the way.
	if at < 0 || c.read() <= c.starts || firstOfEachGroup(c) != nil {
		return nil
	}
	d := c.discardsLater[at]
	left := min(d.out, topRowsAim(c, at).Keys) * blocksASearch
	if sortsMany(c, d) {
		left /= leastGain
	}
	return firstOfGroupFinding(c, at, left)
}

// groupDiscardOf returns the index of the discard that keeps a few of the scan's rows for each group, if an index could find those. Otherwise it returns -1.
func groupDiscardOf(c *scanCase) int {
	at := slices.IndexFunc(c.discardsLater, func(d discard) bool {
		return d.kind == inGroup || d.kind == asDuplicates && (d.joins == nil || d.at.Type == "Unique")
	})
	if at < 0 || c.read() < leastRows && c.blocks < leastBlocks {
		return -1
	}
	d := c.discardsLater[at]
	if d.kind == asDuplicates {
		isJoined := slices.ContainsFunc(c.discardsLater[at+1:], func(later discard) bool { return later.kind == inJoin })
		picksRows := d.at.Type == "Unique" && !onlyDeduplicates(d.at)
		standsForIn := !picksRows && (d.at.IsSubplan() || isJoined)
		insideAggregate := d.at.Type == "Aggregate" && (!hasGroupKey(d.at) || c.aggregation(d.at).distincts != nil) // as in count(DISTINCT x)
		if standsForIn || insideAggregate {
			return -1
		}
	}
	if d.kept() > fewKept || !canIndexGroups(c, d) {
		return -1
	}
	return at
}

// sortsMany reports whether so many rows are sorted that it takes far longer than searches of as many blocks.
func sortsMany(c *scanCase, d discard) bool {
	return d.kept() <= almostNoneKept && groupOrder(c, d) != ""
}

func firstOfGroupFinding(c *scanCase, at int, left float64) *Finding {
	d := c.discardsLater[at]
	f := c.shapeFinding("All of "+c.tableName()+" is read to find the first rows of each group", d.at, left)
	if f == nil {
		return nil
	}
	index := "an index on the grouping columns, followed by the sort columns"
	if keys := groupOrder(c, d); keys != "" {
		index = "an index on (" + keys + ")"
	}
	f.Message = fmt.Sprintf("%s are read from %s, and the %s node keeps %s. That takes %s. PostgreSQL cannot skip from one group to the next. "+
		"Take the groups from a smaller table, or from a recursive query, and fetch each group's rows with LATERAL, ORDER BY and LIMIT. "+
		"That needs %s.",
		units.Plural(c.read(), "row"), c.name(), d.at.Title(), units.Count(d.out), c.cost(&f.Stake), index)
	f.rewriteBy(rewrite.TopRowsOfEachGroup, topRowsAim(c, at))
	return f
}

// topRowsAim tells the rewrite how many groups there are at a discard, how many of them the joins want, and how many searches would pay.
func topRowsAim(c *scanCase, at int) rewrite.Aim {
	d := c.discardsLater[at]
	aim := c.aim()
	aim.Groups, aim.Discarded, aim.Unmatched = d.out, passedOverInGroups(c, groupKeys(c, d)), 1-c.discardsLater[:at].kept()
	if flow.MayStopEarly(d.at) {
		aim.Groups = max(d.out, d.at.Estimate.Rows) // the rewrite would look for those that were not reached too
	}
	// Each search goes into every partition, and on to the tables that are joined before the grouping.
	search := blocksASearch*float64(len(c.scans)) + blocksAJoin*float64(len(d.joins))
	blocks, work := c.blocksBelow(d.at), c.below(d.at)
	aim.Searches = blocks / (groupSearchGain * search)
	if sortsMany(c, d) {
		aim.Searches = (blocks + float64(work.Buffers.Temp())) / search
	}
	if join := c.discardsLater[0]; join.kind == inJoin {
		aim.Joined = c.distinctRows(otherSide(join.at, join.from))
	}
	noteKeys(c, &aim, c.discardsLater[at+1:])
	return aim
}

// noteKeys adds to an aim the fewest rows that any of some joins meets the groups with.
func noteKeys(c *scanCase, aim *rewrite.Aim, later discardList) {
	aim.Keys = manyRows
	for _, d := range later {
		if d.kind != inJoin {
			continue
		}
		if rows, from := joinedRows(c, d); rows < aim.Keys {
			aim.Keys, aim.From = rows, from
		}
	}
	// A subquery that is run for each row has its key from that row.
	if aim.Keys == manyRows && c.starts > 1 {
		aim.Keys = c.starts
	}
	aim.Doubtful = slices.ContainsFunc(c.Plan.Nodes, func(n *plan.Node) bool { return c.Plan.Analyzed && excess(n) >= wrongFactor })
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

// firstByComparison finds a subquery or an anti join that compares each row with others of its table, to keep the first few of each group.
func firstByComparison(c *scanCase) *Finding {
	if c.read()*blocksASearch < leastRows {
		return nil
	}
	isSameTable := func(g *scanGroup) bool { return g != c.scanGroup && g.tableName() == c.tableName() }
	isSub := func(e *sqltree.Expr) bool { return e.Kind == sqltree.Subplan && !e.Hashed }
	for n := c.top; n != nil; n = n.Parent {
		kind := n.JoinType()
		isAntiJoin := strings.HasSuffix(kind, "Anti") || (kind == "Left" || kind == "Right") && n.Fields.Text("Filter") != ""
		tested := n
		if n == c.top {
			tested = c.costliest
		}
		compares := isAntiJoin || c.find(tested, isSub, "Filter", "Join Filter", "Hash Cond") != nil
		if compares && c.counts.Rows(n) <= fewKept*c.read() && slices.ContainsFunc(c.groupsBelow(n), isSameTable) {
			return comparisonFinding(c, n)
		}
		if n.IsSubplan() {
			break
		}
	}
	return nil
}

func comparisonFinding(c *scanCase, at *plan.Node) *Finding {
	f := c.finding("Each row of " + c.tableName() + " is compared with others to find the first of each group")
	f.Node, f.Stake = at, c.below(at)
	f.Message = fmt.Sprintf("%s of %s are each compared with the other rows of their group, to keep %s. That takes %s. Fetch each group's first rows instead.",
		units.Plural(c.read(), "row"), c.name(), units.Count(c.counts.Rows(at)), c.cost(&f.Stake))
	aim := c.aim()
	aim.Groups, aim.Kept = c.read(), c.counts.Rows(at)
	// Each group takes a search for its rows, and another for the rows that they are compared with.
	aim.Searches = c.blocksBelow(at) / (leastGain * blocksASearch)
	noteKeys(c, &aim, c.discardsLater)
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
		var texts []string
		for _, key := range keys {
			texts = append(texts, strings.TrimSpace(key.SQL+" "+key.Order()))
		}
		return c.quote(strings.Join(texts, ", "))
	}
	return ""
}
