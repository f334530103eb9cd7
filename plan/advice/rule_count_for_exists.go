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

var countForExistsRule = &Rule{
	Name: "count-for-exists", Topic: queryShape, checkScan: countOnlyForExistence,
	When: "Rows are counted only to check that at least one exists",
	Fix:  "`EXISTS`",
}

// countOnlyForExistence finds rows that are counted, only for the count to be compared with none.
func countOnlyForExistence(c *scanCase) *Finding {
	count := c.top
	for count.Parent != nil && !count.IsSubplan() {
		count = count.Parent
	}
	if !c.isOnlyTestedForNone(count) {
		return nil
	}
	left := max(1, c.counts.Starts(count)) * (blocksASearch + c.blocks/max(1, c.rows))
	f := c.shapeFinding("Rows of "+c.tableName()+" are counted only to see if there are any", count, left)
	if f == nil {
		return nil
	}
	f.Message = fmt.Sprintf("%s are counted, which takes %s, and the count is only compared with zero. Write it as EXISTS, which stops at the first row.", units.Plural(c.rows, "row"), c.cost(&f.Stake))
	aim := c.aim()
	aim.Doubtful = mayMatchLate(c.review, count, nil)
	f.rewriteBy(rewrite.ExistsForCount, aim)
	return f
}

// isOnlyTestedForNone reports whether a node gives one count, which is only compared with none.
func (r *review) isOnlyTestedForNone(count *plan.Node) bool {
	if count.Type != "Aggregate" || hasGroupKey(count) {
		return false
	}
	results := r.results(count)
	if len(results) != 1 {
		return false
	}
	name, _, _ := strings.Cut(count.SubplanName, " (")
	isCall := func(e *sqltree.Expr) bool { return e.Is(sqltree.Call, "count") }
	isResult := func(e *sqltree.Expr) bool {
		return e.Name == name || e.Kind == sqltree.Parameter && strings.Contains(count.SubplanName, e.Name+")")
	}
	testsResult := func(e *sqltree.Expr) bool { return testsForNone(e, isResult) }
	testedAbove := isCall(results[0]) && count.IsSubplan() && r.find(count.Parent, testsResult, "Filter", "Join Filter", "One-Time Filter", "Output") != nil
	return testsForNone(results[0], isCall) || testedAbove
}

func testsForNone(e *sqltree.Expr, isCount func(*sqltree.Expr) bool) bool {
	if e.Kind != sqltree.Operator || len(e.Args) != 2 {
		return false
	}
	countFirst := isCount(e.Args[0]) && slices.Contains([]string{"> 0", "= 0", "<> 0", ">= 1", "< 1"}, e.Name+" "+e.Args[1].Name)
	countLast := isCount(e.Args[1]) && slices.Contains([]string{"0 <", "0 =", "0 <>", "1 <="}, e.Args[0].Name+" "+e.Name)
	return countFirst || countLast
}
