package advice

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

// orAcrossTables finds an OR whose arms test different tables, so that it can be checked only after the join.
func orAcrossTables(c *scanCase) *Finding {
	const mostKept = 0.1
	isOwn := func(alias string) bool { return slices.Contains(c.aliases(), alias) }
	leavesOut := func(arm *sqltree.Expr) bool { return !slices.ContainsFunc(aliasesIn(arm), isOwn) }
	// If every arm tests this table, the planner draws a filter for it from them.
	searchable := func(arm *sqltree.Expr) bool {
		return slices.ContainsFunc(c.table.Terms(arm), func(term *indexing.Term) bool {
			return term.Test != indexing.Unsearchable && term.Test != indexing.IsNull
		})
	}
	spansTables := func(e *sqltree.Expr) bool {
		return e.Kind == sqltree.Or && slices.ContainsFunc(e.Args, searchable) && slices.ContainsFunc(e.Args, leavesOut)
	}
	for _, l := range c.fate {
		if l.kind != inJoin || l.fence != nil || l.in < leastRows {
			continue
		}
		either, out := c.find(l.at, spansTables, "Join Filter", "Filter"), c.counts.Rows(l.at)
		if either == nil && l.at.Type == "Nested Loop" {
			either = c.find(otherSide(l.at, l.from), spansTables, "Filter") // a search by the join's key checks the rest of it too
		}
		if either == nil || out > mostKept*l.in {
			continue
		}
		f := c.shapeFinding("or-condition", "An OR across tables keeps the indexes of "+c.tableName()+" from being used", l.at, (out+1)*2*blocksASearch)
		if f != nil {
			f.Message = fmt.Sprintf("%s spans tables, so it can be checked only after they are read and joined. That takes %s, to keep %s. "+
				"Write each arm as a query of its own, and join those with UNION ALL, keeping out of each the rows of the earlier ones.",
				c.quote(cmp.Or(l.at.Fields.Text("Join Filter"), l.at.Fields.Text("Filter"), either.SQL)), c.cost(&f.Stake), units.Plural(out, "row"))
			aim := c.aimAt(c.scanGroup, "")
			aim.Kept = out
			f.rewriteBy(rewrite.Union, aim)
		}
		return f
	}
	return nil
}

// keysetWithOr finds "a > x OR a = x AND b > y", which an index on (a, b) cannot start from.
func keysetWithOr(c *scanCase) *Finding {
	at := slices.IndexFunc(c.filtered, isKeyset)
	walks := c.removed >= leastRows && c.discarded() >= 0.5 && (limitAbove(c.top) != nil || c.discards())
	sorts := c.rows >= leastRows && slices.ContainsFunc(c.fate, func(l loss) bool { return l.kind == atLimit && l.fence == nil })
	if at < 0 || !walks && !sorts {
		return nil
	}
	f := c.finding("keyset-or", "A keyset written with OR cannot start the scan of "+c.tableName())
	f.Message = sentences(c.filterSymptom(), "An index cannot start from an OR. Write it as a row comparison, such as (a, b) > (x, y). "+
		"If the columns run in different directions, add the first one's bound with AND.")
	f.rewriteBy(rewrite.RowComparison, c.aimAt(c.scanGroup, ""))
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
