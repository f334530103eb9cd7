package advice

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

// joinOnlyForExistence finds a join that multiplies rows, only for DISTINCT to take the copies away again.
func joinOnlyForExistence(c *scanCase) *Finding {
	const leastCopies = 5
	at := slices.IndexFunc(c.fate, func(l loss) bool { return l.kind == asDuplicates && l.joins != nil && l.fence == nil })
	if at < 0 {
		return nil
	}
	l := c.fate[at]
	wanted := c.wantedAliases(l)
	if wanted == nil || slices.ContainsFunc(c.aliases(), func(alias string) bool { return slices.Contains(wanted, alias) }) {
		return nil
	}
	distinct := l.in
	if _, grouped := l.at.Fields.Get("Group Key"); l.at.Type == "Unique" || grouped && c.aggregation(l.at).distincts == nil {
		distinct = l.out
	}
	aim := c.aimAt(c.scanGroup, "")
	for _, g := range c.groupsBelow(l.at) {
		if len(wanted) == 1 && slices.Contains(g.aliases(), wanted[0]) {
			// For a row with no match, EXISTS looks up all that the filter discards of its part of the table.
			aim.Doubtful = (g.rows-distinct)/max(1, g.read())*c.removed > c.blocksBelow(l.at)
			distinct = min(distinct, g.rows)
		}
	}
	aim.Doubtful = aim.Doubtful || c.mayMatchLate(l.at, wanted)
	f := c.shapeFinding("distinct-join", "The join to "+c.tableName()+" only tests that a row exists", l.at, distinct*blocksASearch)
	if f == nil || distinct*leastCopies > l.in {
		return nil
	}
	f.Message = fmt.Sprintf("The joins make %s, of which DISTINCT keeps at most %s, and no column of %s is in the result. That takes %s. "+
		"Write the join as EXISTS, which stops at the first match.", units.Plural(l.in, "row"), units.Count(distinct), c.tableName(), c.cost(&f.Stake))
	f.rewriteBy(rewrite.Exists, aim)
	return f
}

// countOnlyForExistence finds rows that are counted, only for the count to be compared with none.
func countOnlyForExistence(c *scanCase) *Finding {
	count := c.top
	for count.Parent != nil && !count.IsSubplan() {
		count = count.Parent
	}
	if _, grouped := count.Fields.Get("Group Key"); count.Type != "Aggregate" || grouped {
		return nil
	}
	results := c.results(count)
	if len(results) != 1 {
		return nil
	}
	name, _, _ := strings.Cut(count.SubplanName, " (")
	isCall := func(e *sqltree.Expr) bool { return e.Kind == sqltree.Call && e.Name == "count" }
	isResult := func(e *sqltree.Expr) bool {
		return e.Name == name || e.Kind == sqltree.Parameter && strings.Contains(count.SubplanName, e.Name+")")
	}
	testsResult := func(e *sqltree.Expr) bool { return testsForNone(e, isResult) }
	if !testsForNone(results[0], isCall) &&
		(!isCall(results[0]) || !count.IsSubplan() || c.find(count.Parent, testsResult, "Filter", "Join Filter", "One-Time Filter", "Output") == nil) {
		return nil
	}
	left := max(1, c.counts.Starts(count)) * (blocksASearch + c.blocks/max(1, c.rows))
	f := c.shapeFinding("count-for-exists", "Rows of "+c.tableName()+" are counted only to see if there are any", count, left)
	if f != nil {
		f.Message = fmt.Sprintf("%s are counted, which takes %s, and the count is only compared with none. "+
			"Write it as EXISTS, which stops at the first row.", units.Plural(c.rows, "row"), c.cost(&f.Stake))
		aim := c.aimAt(c.scanGroup, "")
		aim.Doubtful = c.mayMatchLate(count, nil)
		f.rewriteBy(rewrite.ExistsForCount, aim)
	}
	return f
}

func testsForNone(e *sqltree.Expr, isCount func(*sqltree.Expr) bool) bool {
	if e.Kind != sqltree.Operator || len(e.Args) != 2 {
		return false
	}
	return isCount(e.Args[0]) && slices.Contains([]string{"> 0", "= 0", "<> 0", ">= 1", "< 1"}, e.Name+" "+e.Args[1].Name) ||
		isCount(e.Args[1]) && slices.Contains([]string{"0 <", "0 =", "0 <>", "1 <="}, e.Args[0].Name+" "+e.Name)
}

// wantedAliases returns the tables whose columns a DISTINCT keeps, or nil if that is not known.
func (c *scanCase) wantedAliases(l loss) (aliases []string) {
	keys, ok := c.keys(l.at, "Group Key", "Output")
	if l.at.Type == "Unique" && keys == nil {
		keys, ok = c.keys(l.from, "Sort Key")
	}
	for _, key := range keys {
		aliases = append(aliases, aliasesIn(key.Expr)...)
	}
	slices.Sort(aliases)
	if !ok || slices.Contains(aliases, "") {
		return nil
	}
	return slices.Compact(aliases)
}
