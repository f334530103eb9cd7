package rewrite

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// asExists gives, for each test of a count that only asks whether it is 0, the words that ask the same.
var asExists = map[string]string{"> 0": "EXISTS", "<> 0": "EXISTS", ">= 1": "EXISTS", "= 0": "NOT EXISTS", "< 1": "NOT EXISTS", "<= 0": "NOT EXISTS"}

// ExistsForCount writes a count that is only compared with none as EXISTS.
func ExistsForCount(w *Rewriter, aim Aim) (all []Rewrite) {
	r := Rewrite{Doubtful: aim.Doubtful, Why: "The count is never NULL, and it is 0 if and only if EXISTS would find no row."}
	for _, ending := range existsEndings {
		var changes []sqltree.Change
		for _, e := range w.Exprs {
			count, words := testedCount(e)
			q := e.In
			inSubquery := count.Is(sqltree.Scalar) && len(count.Query.Targets) == 1 && w.reads(count.Query, aim)
			isOnlyTarget := len(q.Targets) == 1 && q.Targets[0].Expr == e && w.reads(q, aim)
			switch {
			case words == "" || w.reliesOnPlan(cmp.Or(count.Query, q)):
			case isFilter(e) && w.reliesOnPlan(q): // EXISTS may become one more of the query's joins
			case inSubquery && !isUnlabelled(e):
				if rows := w.countedRows(count.Query.Targets[0].Expr); rows != "" {
					changes = append(changes, sqltree.Change{Old: e, New: words + " (" + rows + ending})
				}
			case isOnlyTarget && w.countedRows(count) != "" && ending == ")":
				label := sqltext.Identifier(q.Targets[0].Output)
				all = append(all, w.reshaping(r, q, sqltree.Edit{Span: q.Span, Text: "SELECT " + words + " (" + w.countedRows(count) + ") AS " + label})...)
			}
		}
		all = append(all, w.replacing(r, changes...)...)
	}
	return all
}

// isUnlabelled reports whether e may give its name to a target, which would get another as an EXISTS.
func isUnlabelled(e *sqltree.Expr) bool {
	return slices.ContainsFunc(e.In.Targets, func(target sqltree.Target) bool { return target.Expr == rootOf(e) && target.Label == "" })
}

// testedCount returns what a condition compares with 0 or 1, and the words that ask the same of a count, or "".
func testedCount(e *sqltree.Expr) (count *sqltree.Expr, words string) {
	if !e.Is(sqltree.Operator) {
		return nil, ""
	}
	c := comparing(e, e.Args[1].IsLiteral(sqltree.Number))
	if !c.values[0].IsLiteral(sqltree.Number) {
		return nil, ""
	}
	return c.key, asExists[c.operator+" "+c.values[0].Name]
}

// countedRows returns a query for the rows that a call of count() counts, or "" unless its query does nothing else.
func (w *Rewriter) countedRows(count *sqltree.Expr) string {
	q := count.In
	hasLaterClause := q.GroupBy != nil || q.Having != nil || q.OrderBy != nil
	if !w.isBuiltin(count, "count") || !readsAllRows(q) || hasLaterClause {
		return ""
	}
	var terms []string
	for _, arg := range count.Args {
		switch c := w.column(arg); {
		case arg.IsLiteral(sqltree.Number):
		case !c.isOf(q) || !c.isScalar():
			return ""
		case !c.NotNull:
			terms = append(terms, w.text(arg)+" IS NOT NULL")
		}
	}
	return w.rowsQuery(q, terms...)
}
