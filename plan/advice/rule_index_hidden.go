package advice

import (
	"slices"

	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

var indexHiddenRule = &Rule{
	Name: "index-hidden", Topic: unusedIndex, checkScan: unsearchable, fixesExpressions: true, inSchema: true,
	When: "A condition is written in a form that the index cannot search by, such as `lower(email) = $1`, `created_at::date = $1` or `a IS NOT DISTINCT FROM $1`. " +
		"A value of another type, another collation or a volatile function has the same effect",
	Fix: "[Rewrite](rewrites.md#freeing-a-column) the condition. If the query cannot change, index the expression, which must be immutable",
}

// unsearchable finds a filter that discards nearly everything by a form of condition that no index can search by.
func unsearchable(c *scanCase) *Finding {
	if !c.filterDiscardsMuch() || 1-c.discarded() > veryFewKept || c.removed < leastRowsALoop*c.starts {
		return nil
	}
	for _, term := range c.filtered {
		what, advice := formOf(c, term)
		if what == "" {
			continue
		}
		// Another term may be the one that discards.
		others := slices.DeleteFunc(slices.Clone(c.filtered), func(other *indexing.Term) bool {
			alike, _ := formOf(c, other)
			return other == term || alike == what && what != anOr
		})
		share, known := c.table.ExpectedSelectivity(others)
		// A walk stops early, so it may have met only a stretch in which the other terms are seldom true.
		othersDiscard := share <= veryFewKept || share <= fewKept && limitOfWalk(c.top) != nil
		if !known || othersDiscard {
			return nil
		}
		f := c.finding(what + " prevents the use of " + indexFor(c, term))
		f.Message, f.blocksLeft = sentences(c.filterSymptom(), advice), c.rows+blocksASearch*c.starts
		if what == anOr {
			f.Rule = orConditionRule.Name
			f.rewriteBy(rewrite.Union, c.aim())
			c.makeFilterSargable(f)
		}
		return f
	}
	return nil
}

const anOr = "An OR"

// formOf names what makes a term unsearchable, and says how else to write it.
func formOf(c *scanCase, term *indexing.Term) (what, advice string) {
	volatile := c.table.VolatileCall(term.Expr)
	isUnsearchable := func(arm []*indexing.Term) bool {
		return lists.Every(arm, func(part *indexing.Term) bool { return part.Test == indexing.Unsearchable })
	}
	testsOverlap := term.Operator == "<@" || term.Operator == "&&"
	switch {
	case volatile != nil && len(c.table.Reads(volatile)) == 0 && term.Reads != nil:
		return "The volatile " + volatile.Name + "()", "It is called for each row, and no index can search for a value that may change. If one value is enough, call it once, as (SELECT " + c.quote(volatile.SQL) + "), or mark it STABLE."
	case term.Kind == sqltree.Any && term.Name == "=" && c.table.IsOwn(term.Args[1]):
		return "= ANY of an array column", "Write it as " + c.quote(term.Args[1].Operand()) + " @> ARRAY[value], which can use a GIN index."
	case term.Kind == sqltree.Not && term.Args[0].Name == "IS DISTINCT FROM":
		return "IS NOT DISTINCT FROM", "No index supports this operator. Write = if the value is not NULL, and IS NULL if it is."
	case testsOverlap && term.Key.Is(sqltree.Form, "ARRAY") && len(term.Key.Args) == 1:
		return "ARRAY[] around a column", "Write it as " + c.quote(term.Key.Args[0].Operand()) + " = ANY (array), which can use a B-tree index."
	case wrapsSearchableTest(c, term):
		return "An expression around the condition", "No index can search by a condition inside COALESCE, IS TRUE or CASE. Write the condition by itself."
	case term.Test == indexing.Or && slices.ContainsFunc(term.Arms, isUnsearchable):
		arm := term.Arms[slices.IndexFunc(term.Arms, isUnsearchable)]
		which := c.quoteTerms(arm)
		if arm[0].Has(sqltree.Subplan) {
			which = "the subquery"
		}
		return anOr, "An OR can use indexes only if every branch can, and " + which + " cannot. Write the branches as separate queries, joined by UNION."
	default:
		return "", ""
	}
}

// wrapsSearchableTest reports whether a term starts with a test that an index could search by, and only makes a value of it.
func wrapsSearchableTest(c *scanCase, term *indexing.Term) bool {
	isWrapper := term.Is(sqltree.Form, "COALESCE", "CASE") || term.Is(sqltree.Test, "IS TRUE")
	return isWrapper && term.Test == indexing.Unsearchable && slices.ContainsFunc(c.table.Terms(term.Args[0]), func(inner *indexing.Term) bool {
		return inner.Kind != sqltree.Column && inner.IsOnColumn() && inner.Test != indexing.Unsearchable
	})
}

// indexFor names an index that leads with a column of the term, if there is one.
func indexFor(c *scanCase, term *indexing.Term) string {
	for _, column := range term.Reads {
		if index := c.table.IndexStartingWith(column); index != nil {
			return index.Root
		}
	}
	return "any index of " + c.tableName()
}
