package rewrite

import (
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// Union gives each arm of an OR a query of its own, where the arms test different tables or one has a subquery.
func Union(w *Rewriter, aim Aim) (all []Rewrite) {
	const mostArms = 5
	for _, q := range w.Queries {
		if !w.reads(q, aim) || !w.canReshape(q) {
			continue
		}
		for _, term := range q.Where.Terms() {
			arms := term.Arms()
			// Each arm is now tested before the joins and apart from the others, which may have kept from it the rows on which it fails.
			hasFewArms := len(arms) >= 2 && len(arms) <= mostArms
			if !hasFewArms || !w.spansSources(arms) || w.mayFail(term) {
				continue
			}
			found := w.unionOfRows(q, term)
			if found == nil {
				found = w.unionOfKeys(q, term, aim)
			}
			all = append(all, found...)
		}
	}
	return all
}

func (w *Rewriter) spansSources(arms []*sqltree.Expr) bool {
	first, _ := w.sourcesIn(arms[0])
	return slices.ContainsFunc(arms, func(arm *sqltree.Expr) bool {
		sources, _ := w.sourcesIn(arm)
		return arm.HasFunc(hasQuery) || slices.ContainsFunc(sources, w.mayBeSeveral) || !slices.Equal(sources, first)
	})
}

// mayBeSeveral reports whether a source is a view or a subquery, whose columns may come from different tables.
func (w *Rewriter) mayBeSeveral(s *sqltree.Source) bool {
	return queryOf(s) != nil || w.isView(s)
}

// armed returns a part of the query with other terms in the OR's place.
func (w *Rewriter) armed(from int, either *sqltree.Expr, terms ...string) string {
	return w.Text(sqltree.Span{Start: from, End: either.In.WhereClause.End}, sqltree.Edit{Span: w.Place(either), Text: and(terms...)})
}

// unionOfRows repeats the whole SELECT. UNION would lose duplicates, and NOT the rows on which an earlier arm is NULL.
func (w *Rewriter) unionOfRows(q *sqltree.Query, either *sqltree.Expr) []Rewrite {
	if !w.isRowByRow(q) || q.Parent != nil && q.Parent.Kind != sqltree.Select {
		return nil
	}
	var queries, earlier []string
	for _, arm := range either.Arms() {
		queries = append(queries, w.armed(q.Start, either, append(w.terms(arm), earlier...)...))
		earlier = append(earlier, "("+w.text(arm)+") IS NOT TRUE")
	}
	edits := []sqltree.Edit{{Span: sqltree.Span{Start: q.Start, End: q.WhereClause.End}, Text: strings.Join(queries, "\nUNION ALL\n")}}
	for _, key := range q.OrderBy {
		output := w.outputFor(q, sorted(key.Expr))
		if output == "" {
			return nil
		}
		edits = append(edits, sqltree.Edit{Span: w.Place(key.Expr), Text: output})
	}
	return w.reshaping(Rewrite{Why: "Each arm leaves out the rows of the earlier ones, so no row is lost or repeated."}, q, edits...)
}

// outputFor returns the name or number by which a UNION can be sorted on an expression, or "".
func (w *Rewriter) outputFor(q *sqltree.Query, e *sqltree.Expr) string {
	outputs := w.outputs(q)
	at := slices.IndexFunc(outputs, func(c column) bool {
		if c.made == nil {
			return c.is(w.column(e))
		}
		return c.made.In == q && w.means(c.made, e)
	})
	if at < 0 {
		return ""
	}
	label := outputs[at].label
	namesakes := slices.DeleteFunc(outputs, func(c column) bool { return c.label != label })
	if label == "?column?" || len(namesakes) > 1 {
		return strconv.Itoa(at + 1)
	}
	return sqltext.Identifier(label)
}

// unionOfKeys is for a query that groups or sorts its rows: the arms only find one table's keys, and the rest stays.
func (w *Rewriter) unionOfKeys(q *sqltree.Query, either *sqltree.Expr, aim Aim) []Rewrite {
	const fewKeys = 100
	for _, s := range leaves(q.From...) {
		key, keyed := w.rowKey(s)
		if !keyed {
			continue
		}
		var queries []string
		for _, arm := range either.Arms() {
			queries = append(queries, "SELECT "+key.qualified()+" "+w.armed(q.FromClause.Start, either, w.terms(arm)...))
		}
		keys := "(\n  " + strings.Join(queries, "\n  UNION ALL\n  ") + ")"
		found := key.qualified() + " IN " + keys
		// The planner takes an array to be short, and so starts from it.
		if aim.Kept > 0 && aim.Kept <= fewKeys && key.Category != arrayCategory {
			found = key.qualified() + " = ANY (ARRAY" + keys + ")"
		}
		return w.replacing(Rewrite{Why: alsoChecked}, sqltree.Change{Old: either, New: and(w.operand(either), found)})
	}
	return nil
}
