package rewrite

import (
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

const whyGrouped = "Each row matches at most one group. A row with no match gets the aggregate's result for zero rows, such as 0 for count. Nothing in the subquery can raise an error."

// GroupedJoin works a correlated aggregate out for all its groups at once, and joins those to the outer query.
// One over the earlier or later rows of the outer query's own table, such as a running total, is worked out by a window.
func GroupedJoin(w *Rewriter, aim Aim) []Rewrite {
	canJoin := func(s *summary) bool { return (w.hasOnlyKeys(s) || w.windowOf(s) != "") && w.hasJoinPoint(s) }
	return w.forSummaries(aim, canJoin, func(batches []*batch) []Rewrite {
		var ctes []newCTE
		var edits []sqltree.Edit
		for _, b := range batches {
			b.name, b.window = b.nextName("grouped"), w.windowOf(b.first())
			keys, matches := b.keys()
			edits = b.joined(edits, func() string {
				point, _ := w.joinPointOf(b.first())
				if !w.mayRunAgain(point.host) {
					return "(" + b.groups(keys) + ") AS " + b.name + " ON " + and(matches...)
				}
				ctes = append(ctes, newCTE{b.first().Query, b.name, b.groups(keys)})
				return b.name + " ON " + and(matches...)
			})
		}
		return w.withCTEs(Rewrite{Why: whyGrouped, Unpriced: true, Doubtful: aim.Doubtful}, ctes, edits)
	})
}

// GroupedLookup works a correlated aggregate out for all its groups in a CTE, and has the subquery look its group up there.
// No join changes, so it can stand anywhere. Each lookup reads all the groups, so it suits only a few of them.
func GroupedLookup(w *Rewriter, aim Aim) []Rewrite {
	return w.forSummaries(aim, w.hasOnlyKeys, func(batches []*batch) []Rewrite {
		var ctes []newCTE
		var edits []sqltree.Edit
		for _, b := range batches {
			b.name = b.nextName("grouped")
			keys, matches := b.keys()
			outerJoin := " FROM (SELECT 1) AS " + b.nextName("row") + " LEFT JOIN " + b.name + " ON " + and(matches...)
			for _, s := range b.members {
				// A subquery in an expression that finds no row gives NULL. Any other needs a row for its targets.
				if s.scalar != nil && (s.GroupBy != nil || w.isNullForNoRows(s.Targets[0].Expr)) {
					edits = append(edits, b.reselected(s, reading{}, " FROM "+b.name+where(matches...)))
					continue
				}
				edits = append(edits, b.reselected(s, reading{mayBeMissing: true}, outerJoin))
			}
			ctes = append(ctes, newCTE{b.first().Query, b.name, b.groups(keys)})
		}
		return w.withCTEs(Rewrite{Why: whyGrouped, Unpriced: true, Doubtful: aim.Doubtful}, ctes, edits)
	})
}

// forSummaries rewrites the summaries that pass a test and read the aim's tables or CTE. For an open aim, it also rewrites all that pass.
func (w *Rewriter) forSummaries(aim Aim, test func(*summary) bool, rewrite func([]*batch) []Rewrite) (all []Rewrite) {
	passed := w.summaries(test)
	aimed := lists.Filter(passed, func(s *summary) bool {
		readsCTE := slices.ContainsFunc(w.outerCTEs(s.Query), func(cte *sqltree.CTE) bool { return slices.Contains(aim.CTEs, cte.Name) })
		return readsCTE || w.reads(s.Query, aim)
	})
	all = rewrite(w.batches(aimed))
	if aim.anyName && len(aimed) < len(passed) {
		all = append(all, rewrite(w.batches(passed))...)
	}
	return all
}

// hasOnlyKeys reports whether a summary is tied to the outer row by equal keys, and else only by conditions on that row alone.
func (w *Rewriter) hasOnlyKeys(s *summary) bool {
	isOther := func(l outerLink) bool {
		isOnOuterRow := !l.term.HasFunc(hasQuery) && len(w.outerNames(s, l.term)) == len(w.namesIn(l.term))
		return !isOnOuterRow && !w.isEqualKey(l)
	}
	return slices.ContainsFunc(s.links, w.isEqualKey) && !slices.ContainsFunc(s.links, isOther)
}

func (w *Rewriter) isEqualKey(l outerLink) bool {
	return (l.operator == "=" || l.operator == notDistinct) && w.isKey(l)
}

// frames has the end of a window for each way in which a summary's rows can compare with the outer row. NULL is in no frame but its own.
var frames = map[string]string{
	"<=": "",
	"<":  " GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING",
	">=": " DESC NULLS LAST",
	">":  " DESC NULLS LAST GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING",
}

// windowOf returns the window that holds the rows which a summary reads for an outer row, or "".
// The outer row has to be one of the summary's table, so that the window has a result for it.
func (w *Rewriter) windowOf(s *summary) string {
	var partition, order []string
	for _, l := range s.links {
		if !w.isKey(l) || !w.isSameColumn(l.inner, l.outer) || w.column(l.outer).source != w.column(s.links[0].outer).source {
			return ""
		}
		if frame, isOrder := frames[l.operator]; isOrder {
			order = append(order, w.text(l.inner)+frame)
		} else {
			partition = append(partition, w.text(l.inner))
		}
	}
	needsOwnOrder := func(call *sqltree.Expr) bool {
		return call.Distinct || call.Ordered || strings.HasSuffix(call.Name, "_agg")
	}
	if len(order) != 1 || len(fromItems(s.From...)) != 1 || slices.ContainsFunc(s.calls, needsOwnOrder) {
		return ""
	}
	if partition == nil {
		return "ORDER BY " + order[0]
	}
	return "PARTITION BY " + commas(partition) + " ORDER BY " + order[0]
}

// isSameColumn reports whether two names stand for one column of two sources that hold the same rows.
func (w *Rewriter) isSameColumn(inner, outer *sqltree.Expr) bool {
	a, b := w.column(inner), w.column(outer)
	if a.source == nil || b.source == nil || a.label != b.label {
		return false
	}
	if a.source.Renames != nil || b.source.Renames != nil || a.source.Only != b.source.Only {
		return false
	}
	if cte := a.source.CTE; cte != nil {
		// Inside its own query, a recursive CTE's name stands for only the rows of the last step.
		return cte == b.source.CTE && w.isDeterministic(cte.Query) && !b.source.In.Within(cte.Query)
	}
	table, other := w.relation(a.source), w.relation(b.source)
	return table != nil && other != nil && table.Name == other.Name && !table.Foreign
}

// keys returns the batch's columns for its links, and the conditions by which an outer row finds its group.
func (b *batch) keys() (columns, matches []string) {
	for _, l := range b.first().links {
		if l.inner == nil {
			matches = append(matches, b.terms(l.term)...)
			continue
		}
		label, operator := b.nextName("key"), "="
		if l.operator == notDistinct {
			operator = notDistinct
		}
		columns = append(columns, b.text(l.inner)+" AS "+label)
		matches = append(matches, b.name+"."+label+" "+operator+" "+b.side(l.outer))
	}
	return columns, matches
}

// groups returns the batch's query, with one row for each value of its keys.
func (b *batch) groups(keys []string) string {
	var positions []string
	for i := range keys {
		positions = append(positions, strconv.Itoa(i+1))
	}
	var unlinked []sqltree.Edit
	for _, l := range b.first().links {
		if l.term.Join != nil {
			unlinked = append(unlinked, b.editOf(l.term, "true"))
		}
	}
	body := commas(slices.Concat(keys, b.columns)) + " " + b.Text(b.first().FromClause.Span, unlinked...) + where(b.filter()...)
	if b.window != "" {
		return "SELECT DISTINCT ON (" + commas(positions) + ") " + body
	}
	return "SELECT " + body + " GROUP BY " + commas(positions)
}
