package rewrite

import (
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// Union gives each arm of an OR a query of its own, where the arms test different tables or one has a subquery.
// Under ORDER BY and LIMIT any OR will do, since each arm can then stop at the page's end.
func Union(w *Rewriter, aim Aim) (all []Rewrite) {
	const mostArms = 5
	for _, q := range w.Queries {
		if !w.reads(q, aim) || !w.canReshape(q) {
			continue
		}
		for _, term := range q.Where.Terms() {
			arms := term.Arms()
			if len(arms) < 2 || len(arms) > mostArms {
				continue
			}
			// Each arm is now tested before the joins and apart from the others, which may have kept from it the rows on which it fails.
			// An arm with a subquery may become a join.
			if w.mayFail(term) || term.HasFunc(hasQuery) && w.mayGuardOthers(term) {
				continue
			}
			if tail := w.pageOfArm(q); tail != "" {
				all = append(all, w.union(q, term, tail, aim)...)
			}
			if w.spansSources(arms) {
				all = append(all, w.union(q, term, "", aim)...)
			}
		}
	}
	return all
}

// union puts a tail, which may be "", after each arm.
func (w *Rewriter) union(q *sqltree.Query, either *sqltree.Expr, tail string, aim Aim) []Rewrite {
	found := w.unionOfRows(q, either, tail)
	if found == nil && tail == "" {
		found = w.unionOfJoins(q, either, aim)
	}
	if found == nil {
		found = w.unionOfKeys(q, either, tail, aim)
	}
	for i := range found {
		if tail != "" {
			found[i].Why += " Each branch can have its own LIMIT, because only the first rows of a branch can be in the result."
			// The planner expects a walk along the order to fill the page soon, so its cost for that may be the lower.
			found[i].Unpriced = lists.Every(either.Arms(), func(arm *sqltree.Expr) bool { return w.isFoundInOrder(q, arm) })
			// Without such indexes, the LIMIT may tempt it into that walk for each arm.
			found[i].Doubtful = !found[i].Unpriced
		}
	}
	return found
}

// pageOfArm returns the ORDER BY and LIMIT that leave an arm all its rows that may be on the query's page, or "".
func (w *Rewriter) pageOfArm(q *sqltree.Query) string {
	end := w.pageEnd(q)
	if end == "" || !w.isRowByRow(q) || w.hasFallibleTarget(q) {
		return ""
	}
	var edits []sqltree.Edit
	for _, key := range q.OrderBy {
		// An arm may have other targets than the query, so none is named or numbered.
		c := w.column(sortedExpr(key.Expr))
		if c.source == nil || c.source.Name() == "" {
			return ""
		}
		edits = append(edits, w.editOf(key.Expr, c.qualified()))
	}
	return " " + w.Text(q.OrderClause.Span, edits...) + " LIMIT " + end
}

// isFoundInOrder reports whether an arm only sets columns equal to values, and an index has those and then the query's first key.
func (w *Rewriter) isFoundInOrder(q *sqltree.Query, arm *sqltree.Expr) bool {
	first, terms := w.column(sortKeys(q)[0]), slices.Concat(arm.Terms(), q.Where.Terms())
	ofArm := w.equalColumns(first.source, arm.Terms())
	if first.table == nil || len(ofArm) < len(arm.Terms()) {
		return false
	}
	return slices.ContainsFunc(w.indexOrdersFor(first.source, first.table, terms), func(keys []catalog.Key) bool {
		leading, next := splitKeys(keys, w.equalColumns(first.source, terms))
		return next == first.Name && slices.ContainsFunc(leading, func(name string) bool { return slices.Contains(ofArm, name) })
	})
}

// bracketed returns an arm with its tail, as a side of a UNION.
func bracketed(arm, tail string) string {
	if tail == "" {
		return arm
	}
	return "(" + arm + tail + ")"
}

func (w *Rewriter) spansSources(arms []*sqltree.Expr) bool {
	first, _ := w.sourcesIn(arms[0])
	return slices.ContainsFunc(arms, func(arm *sqltree.Expr) bool {
		sources, _ := w.sourcesIn(arm)
		return arm.HasFunc(hasQuery) || slices.ContainsFunc(sources, w.mayBeSeveral) || !slices.Equal(sources, first)
	})
}

// withArm returns a part of the query with other terms in the OR's place.
func (w *Rewriter) withArm(from int, either *sqltree.Expr, terms ...string) string {
	return w.Text(sqltree.Span{Start: from, End: either.In.WhereClause.End}, w.editOf(either, and(terms...)))
}

// unionOfRows repeats the whole SELECT. UNION would lose duplicates, and NOT the rows on which an earlier arm is NULL.
func (w *Rewriter) unionOfRows(q *sqltree.Query, either *sqltree.Expr, tail string) []Rewrite {
	if !w.isRowByRow(q) || q.Parent != nil && q.Parent.Kind != sqltree.Select {
		return nil
	}
	var queries, earlier []string
	for _, arm := range either.Arms() {
		queries = append(queries, bracketed(w.withArm(q.Start, either, append(w.terms(arm), earlier...)...), tail))
		earlier = append(earlier, "("+w.text(arm)+") IS NOT TRUE")
	}
	edits := []sqltree.Edit{{Span: sqltree.Span{Start: q.Start, End: q.WhereClause.End}, Text: strings.Join(queries, "\nUNION ALL\n")}}
	for _, key := range q.OrderBy {
		output := w.outputFor(q, sortedExpr(key.Expr))
		if output == "" {
			return nil
		}
		edits = append(edits, w.editOf(key.Expr, output))
	}
	return w.reshaping(Rewrite{Why: "Each branch leaves out the rows of the earlier branches, so no row is lost or repeated."}, q, edits...)
}

// outputFor returns the name or number by which a UNION can be sorted on an expression, or "".
func (w *Rewriter) outputFor(q *sqltree.Query, e *sqltree.Expr) string {
	outputs := w.outputs(q)
	at := slices.IndexFunc(outputs, func(c column) bool {
		if c.made == nil {
			return c.is(w.column(e))
		}
		return c.made.In == q && w.isSameExpr(c.made, e)
	})
	if at < 0 {
		return ""
	}
	label := outputs[at].label
	namesakes := lists.Filter(outputs, func(c column) bool { return c.label == label })
	if label == unnamed || len(namesakes) > 1 {
		return strconv.Itoa(at + 1)
	}
	return sqltext.Identifier(label)
}

// unionOfKeys is for a query that groups or sorts its rows: the arms only find one table's keys, and the rest stays.
func (w *Rewriter) unionOfKeys(q *sqltree.Query, either *sqltree.Expr, tail string, aim Aim) []Rewrite {
	for _, s := range fromItems(q.From...) {
		key, keyed := w.rowKey(s)
		if !keyed {
			continue
		}
		var queries []string
		for _, arm := range either.Arms() {
			queries = append(queries, bracketed("SELECT "+key.qualified()+" "+w.withArm(q.FromClause.Start, either, w.terms(arm)...), tail))
		}
		found := amongKeys(key, queries, tail != "" || aim.keepsFew())
		return w.replacing(Rewrite{Why: alsoChecked}, sqltree.Change{Old: either, New: and(w.operand(either), found)})
	}
	return nil
}

// unionOfJoins is for a query that shows one table and drops its copies. The joins move into the arms, and each arm has only the left joins that it tests.
func (w *Rewriter) unionOfJoins(q *sqltree.Query, either *sqltree.Expr, aim Aim) []Rewrite {
	shown, traced := w.sourcesInResult(q)
	showsOneOfSeveral := traced && len(shown) == 1 && len(fromItems(q.From...)) > 1
	if !showsOneOfSeveral || !w.canDropJoins(q) {
		return nil
	}
	key, keyed := w.rowKey(shown[0])
	if !keyed || mayBeMissing(shown[0]) {
		return nil
	}
	others := slices.DeleteFunc(q.Where.Terms(), func(term *sqltree.Expr) bool { return term == either })
	var queries []string
	for _, arm := range either.Arms() {
		terms := append([]*sqltree.Expr{arm}, others...)
		from, traced := w.fromFor(q, terms, isLeftmostLeftJoin)
		if !traced {
			return nil
		}
		queries = append(queries, "SELECT "+key.qualified()+" FROM "+from+where(w.terms(terms...)...))
	}
	clauses := sqltree.Span{Start: q.FromClause.Body.Start, End: q.WhereClause.End}
	r := Rewrite{Why: "No column of the joined tables is in the result, and duplicate rows do not affect the result."}
	return w.reshaping(r, q, sqltree.Edit{Span: clauses, Text: w.Text(shown[0].Span) + where(amongKeys(key, queries, aim.keepsFew()))})
}

// amongKeys returns the test that one of some queries gives a row's key.
func amongKeys(key column, queries []string, areFew bool) string {
	keys := "(\n  " + strings.Join(queries, "\n  UNION ALL\n  ") + ")"
	// The planner takes an array to be short, and so starts from it.
	if areFew && key.Category != arrayCategory {
		return key.qualified() + " = ANY (ARRAY" + keys + ")"
	}
	return key.qualified() + " IN " + keys
}
