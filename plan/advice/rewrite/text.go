package rewrite

import (
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// text returns an expression as it was written.
func (w *Rewriter) text(e *sqltree.Expr) string { return w.Text(w.Place(e)) }

// operand is text that can stand beside any operator.
func (w *Rewriter) operand(e *sqltree.Expr) string {
	isInfix := e.Kind >= sqltree.Operator || e.Is(sqltree.Opaque) || e.Is(sqltree.Call, "timezone")
	if !isInfix && !strings.HasPrefix(e.Name, "-") {
		return w.text(e)
	}
	return "(" + w.text(e) + ")"
}

// side is text that can stand on one side of a comparison.
func (w *Rewriter) side(e *sqltree.Expr) string {
	if e.IsLiteral(sqltree.Number) || e.Is(sqltree.Operator, "+", "-", "*", "/") {
		return w.text(e)
	}
	return w.operand(e)
}

func (w *Rewriter) sides(values []*sqltree.Expr) []string { return lists.Map(values, w.side) }

// terms returns conditions as text that AND can join. It leaves out any that is nil.
func (w *Rewriter) terms(conditions ...*sqltree.Expr) (texts []string) {
	for _, e := range conditions {
		if e != nil {
			texts = append(texts, asTerm(e, w.text(e)))
		}
	}
	return texts
}

// asTerm puts brackets around the text of a condition if AND would bind tighter.
func asTerm(condition *sqltree.Expr, text string) string {
	if condition.Is(sqltree.Or) {
		return "(" + text + ")"
	}
	return text
}

// editOf returns the edit that puts a text in an expression's place.
func (w *Rewriter) editOf(e *sqltree.Expr, text string) sqltree.Edit {
	return sqltree.Edit{Span: w.Place(e), Text: text}
}

// rowsQuery returns a query that has a row for each that passes a query's FROM and WHERE, and some further terms.
func (w *Rewriter) rowsQuery(q *sqltree.Query, terms ...string) string {
	return "SELECT 1 " + w.Text(sqltree.Span{Start: q.FromClause.Start, End: q.WhereClause.End}, addToWhere(q, terms...)...)
}

func and(terms ...string) string { return strings.Join(terms, " AND ") }

func commas(items []string) string { return strings.Join(items, ", ") }

// where returns a WHERE clause with the space before it, or "" for no terms.
func where(terms ...string) string {
	if len(terms) == 0 {
		return ""
	}
	return " WHERE " + and(terms...)
}

// addToWhere returns the edits that add terms to a query's WHERE.
func addToWhere(q *sqltree.Query, terms ...string) []sqltree.Edit {
	body := q.WhereClause.Body
	switch {
	case len(terms) == 0:
		return nil
	case q.Where == nil:
		return []sqltree.Edit{insert(body.End, where(terms...))}
	case q.Where.Is(sqltree.Or):
		return []sqltree.Edit{insert(body.Start, "("), insert(body.End, ") AND "+and(terms...))}
	default:
		return []sqltree.Edit{insert(body.End, " AND "+and(terms...))}
	}
}

// replaceWhere returns the edit that puts a clause from where() in the place of a query's own.
func replaceWhere(q *sqltree.Query, clause string) sqltree.Edit {
	return sqltree.Edit{Span: sqltree.Span{Start: q.FromClause.End, End: q.WhereClause.End}, Text: clause}
}

func insert(at int, text string) sqltree.Edit {
	return sqltree.Edit{Span: sqltree.Span{Start: at, End: at}, Text: text}
}

func isWithin(span sqltree.Span, e sqltree.Edit) bool {
	return span.Start <= e.Start && e.End <= span.End
}

func outside(span sqltree.Span, edits []sqltree.Edit) []sqltree.Edit {
	return lists.Filter(edits, func(e sqltree.Edit) bool { return !isWithin(span, e) })
}

// textWith returns a span's text with those of the edits that lie in it.
func (w *Rewriter) textWith(span sqltree.Span, edits []sqltree.Edit) string {
	return w.Text(span, lists.Filter(edits, func(e sqltree.Edit) bool { return isWithin(span, e) })...)
}

// starsSpelled returns the edits that keep a * to the sources that a query has now.
func (w *Rewriter) starsSpelled(q *sqltree.Query) (edits []sqltree.Edit) {
	stars := lists.Map(fromItems(q.From...), func(s *sqltree.Source) string { return nameOf(s) + ".*" })
	for _, star := range lists.Filter(targetsOf(q), isBareStar) {
		edits = append(edits, w.editOf(star, commas(stars)))
	}
	return edits
}

// withoutSchema returns the edits that let a source's columns be found once it is a subquery, which has no schema.
func (w *Rewriter) withoutSchema(s *sqltree.Source) (edits []sqltree.Edit) {
	for _, e := range w.Exprs {
		if !e.Is(sqltree.Column) || e.Schema == "" || w.column(e).source != s {
			continue
		}
		text := w.column(e).qualified()
		if e.Name == "*" {
			text = nameOf(s) + ".*"
		}
		edits = append(edits, w.editOf(e, text))
	}
	return edits
}

// freshName returns a name that is nowhere in the statement, so that it neither hides a name nor is hidden.
func (w *Rewriter) freshName(wanted string) string {
	name := wanted
	for n := 2; w.HasWord(name); n++ {
		name = wanted + strconv.Itoa(n)
	}
	return name
}
