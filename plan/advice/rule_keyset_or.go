package advice

import (
	"slices"

	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/sqltree"
)

var keysetOrRule = &Rule{
	Name: "keyset-or", Topic: unusedIndex, checkScan: keysetWithOr, noIndexInstead: true,
	When: "Keyset pagination is written as `a > x OR a = x AND b > y`",
	Fix:  "A row comparison",
}

// keysetWithOr finds "a > x OR a = x AND b > y", which an index on (a, b) cannot start from.
func keysetWithOr(c *scanCase) *Finding {
	at := slices.IndexFunc(c.filtered, isKeyset)
	passesMany := c.removed >= leastRows && c.discarded() >= leastKeysetDiscarded
	walks := passesMany && (limitAbove(c.top) != nil || c.filterDiscardsMuch())
	sorts := c.rows >= leastRows && slices.ContainsFunc(c.discardsLater, func(d discard) bool { return d.kind == atLimit && d.fence == nil })
	if at < 0 || !walks && !sorts {
		return nil
	}
	f := c.finding("Keyset pagination with OR cannot use an index to skip rows of " + c.tableName())
	f.Message = sentences(c.filterSymptom(), "An index scan cannot find its starting point from an OR. Write the condition as a row comparison, such as (a, b) > (x, y). "+
		"If the columns are sorted in different directions, add a bound on the first column with AND.")
	f.rewriteBy(rewrite.RowComparison, c.aim())
	return f
}

func isKeyset(term *indexing.Term) bool {
	var beyond, tied []string
	for _, arm := range term.Arms {
		for _, part := range arm {
			switch {
			case part.Test == indexing.Range && len(arm) == 1:
				beyond = append(beyond, boundOf(part))
			case part.Test == indexing.Equal && len(arm) > 1:
				tied = append(tied, boundOf(part))
			}
		}
	}
	return slices.ContainsFunc(beyond, func(bound string) bool { return slices.Contains(tied, bound) })
}

// boundOf names a term's key and value. Each use of one subquery has a number of its own, so those all count as one.
func boundOf(term *indexing.Term) string {
	if term.Value.Kind == sqltree.Parameter {
		return term.Key.SQL
	}
	return term.Key.SQL + " " + term.Value.SQL
}
