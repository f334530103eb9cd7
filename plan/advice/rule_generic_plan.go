package advice

import (
	"slices"

	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/sqltree"
)

var genericPlanRule = &Rule{
	Name: "generic-plan", Topic: unusedIndex, checkScan: genericPlan,
	When: "A prepared statement's generic plan is slow, because it was made without the parameter values",
	Fix:  "`plan_cache_mode`",
}

// genericPlan finds a filter that an index would serve, if the plan were made for the parameters' values.
func genericPlan(c *scanCase) *Finding {
	if !c.filterDiscardsMuch() || c.discarded() < mostDiscarded {
		return nil
	}
	at := slices.IndexFunc(c.filtered, func(term *indexing.Term) bool { return term.Find(c.isBound) != nil && needsValue(c, term) })
	if at < 0 {
		return nil
	}
	f := c.finding("The generic plan cannot use an index of " + c.tableName())
	f.Message = sentences(c.filterSymptom(), "This is a prepared statement's generic plan, which has to work for any values. The condition "+
		c.quote(c.filtered[at].SQL)+" can use an index only when the values are known.", planEachCall)
	f.Fix = customPlans()
	return f
}

const planEachCall = "Set plan_cache_mode so that each call gets its own plan, or do not prepare the statement."

func customPlans() *Fix {
	return &Fix{Settings: map[string]string{"plan_cache_mode": "force_custom_plan"}}
}

// needsValue reports whether a term with a parameter is lost to the indexes for want of its value.
func needsValue(c *scanCase, term *indexing.Term) bool {
	optional := func(arm []*indexing.Term) bool { return len(arm) == 1 && arm[0].Reads == nil }
	switch {
	case term.Test == indexing.Or:
		return slices.ContainsFunc(term.Arms, optional)
	case term.Test == indexing.Unsearchable:
		// As in a = COALESCE($1, a), which a value turns into a plain comparison.
		onBothSides := term.Name == "=" && !slices.ContainsFunc(term.Args, func(side *sqltree.Expr) bool { return c.table.Reads(side) == nil })
		simplifies := term.Name == "CASE" || onBothSides
		return simplifies && term.Operator != "<>" && len(term.Reads) == 1
	case c.needs == nil || c.table.Leaf == nil:
		return false
	default:
		return c.needs.NeedsParameterValue(term)
	}
}
