package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

var pageFromManyRule = &Rule{
	Name: "page-from-many", Topic: queryShape, checkPlan: ifRewriteHelps(pageFromMany),
	When: "Many rows are read for `ORDER BY` with `LIMIT`, because they come from the branches of an `OR`, the values of a list, or a join",
	Fix:  "Repeat the `LIMIT` in each branch of a `UNION ALL`, or in a `LATERAL` subquery",
}

// pageFromMany finds ORDER BY and LIMIT over several parts of a table. An index has each part in order, but not all of them together.
func pageFromMany(c *scanCase) *Finding {
	top, wanted := limitAbove(c.top), c.rows*c.discardsLater.kept()
	if at := slices.IndexFunc(c.discardsLater, func(d discard) bool { return d.kind == atLimit }); at >= 0 {
		top, wanted = limitAbove(c.discardsLater[at].at), c.discardsLater[at].out
	}
	if top == nil || !c.Plan.Analyzed || c.read()*fewKept < wanted {
		return nil
	}
	parts, what, kind := partsOfPage(c)
	aim := c.aim()
	aim.Groups, aim.Joined, aim.Discarded = parts, parts, passedOverInGroups(c, listedColumns(c))
	// Each part may fill the page by itself.
	perPart := descentBlocks + max(wanted, c.counts.Rows(top), top.Estimate.Rows)/max(1, c.counts.Starts(top))
	aim.Searches = c.blocksBelow(top) / (newIndexGain * perPart * float64(len(c.scans)))
	if kind == nil || parts > aim.Searches {
		return nil
	}
	f := c.finding("Many rows of " + c.tableName() + " are read before LIMIT keeps a few")
	f.Stake = c.below(top)
	f.Message = fmt.Sprintf("%s are read from %s so that LIMIT can keep %s, which takes %s. An index can return the rows in order for each %s, but not for all of them together. "+
		"Fetch the first rows for each one separately, and then sort only those rows.", units.Plural(c.read(), "row"), c.name(), units.Count(wanted), c.cost(&f.Stake), what)
	f.rewriteBy(kind, aim)
	// Where the parts are small, it is enough to keep the planner from walking the order's index. A finding on the indexes offers that too.
	if c.needs != nil && wantsIndex(c) == nil {
		for _, path := range ownPaths(c) {
			if path.kind == pastLimit {
				path.avoidOrderedScan(c, f)
			}
		}
	}
	return f
}

// partsOfPage returns how many parts a scan's rows are drawn from, what those are, and the rewrite that reads each by itself, or nil.
func partsOfPage(c *scanCase) (parts float64, what string, kind rewrite.Kind) {
	either := c.find(c.costliest, func(e *sqltree.Expr) bool { return e.Kind == sqltree.Or }, "Recheck Cond", "Filter")
	terms := c.allTerms()
	list := slices.IndexFunc(terms, func(term *indexing.Term) bool { return term.Test == indexing.OneOf && term.ListLength() > 1 })
	isJoinedNext := len(c.discardsLater) > 0 && c.discardsLater[0].kind == inJoin
	switch {
	case c.isSearchedByJoin():
		return c.starts, "joined row", rewrite.TopRowsOfEachGroup
	case isJoinedNext && either == nil && list < 0:
		parts, _ = joinedRows(c, c.discardsLater[0])
		return parts, "joined row", rewrite.TopRowsOfEachGroup
	case either != nil:
		return float64(len(either.Arms())) * c.starts, "branch of the OR", rewrite.Union
	case list >= 0:
		return float64(terms[list].ListLength()) * c.starts, "value of the list", rewrite.TopRowsOfEachGroup
	default:
		return 0, "", nil
	}
}

// listedColumns returns the columns that a scan tests against lists.
func listedColumns(c *scanCase) (columns []*sqltree.Expr) {
	for _, term := range c.allTerms() {
		if term.Test == indexing.OneOf {
			columns = append(columns, term.Key)
		}
	}
	return columns
}
