// Package rewrite writes a statement in other words that give the same rows. Each rewrite has a file, which checks
// its conditions against the catalog and offers nothing where one cannot be shown to hold. docs/reference/rewrites.md lists them.
//
// What is not known is taken to be unsafe. resolve.go decides which parts of a statement are known,
// and errors.go which of them can raise no error.
package rewrite

import (
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

// A Rewriter rewrites one statement.
type Rewriter struct {
	*sqltree.Statement
	schema  *catalog.Schema
	columns map[*sqltree.Source][]column
	types   map[*sqltree.Expr]valueType
	risks   map[*sqltree.Expr]bool // the answers of mayFail
	// overloaded lists the operators and casts that may not be PostgreSQL's own.
	overloaded []*sqltree.Expr
	views      []openView
	opened     *Rewriter // once it has been asked for
}

// An Aim is what a finding wants a rewrite to spare.
type Aim struct {
	Tables []catalog.Name // one table, by its own name and by its parent's
	Name   string         // of the column, the CTE or the function at fault
	CTEs   []string       // that the subqueries at fault read
	// Groups is how many the rows fall into, and Searches is the most that would still be worth making in an index.
	Groups, Searches float64
	Joined           float64        // the rows that the table is joined to
	Keys             float64        // the rows that the groups are joined to
	From             []catalog.Name // the tables that give those rows, or the Joined ones; nil if any may
	Unmatched        float64        // the part of the table's rows that its joins discard
	Discarded        float64        // the part of each group's rows that may fail the conditions before one passes
	Kept             float64        // the rows that the condition at fault lets through; 0 if that is not known
	Doubtful         bool           // the plan does not show that the rewrite would gain
	anyName          bool
}

// Open returns the aim at the same table with no limits: any column, CTE or function will do, and any number of searches.
func (a Aim) Open() Aim {
	const many = 1e15
	return Aim{Tables: a.Tables, Groups: many, Searches: 2 * many, anyName: true}
}

// names reports whether a column, a CTE or a function is the one at fault.
func (a Aim) names(name string) bool { return a.anyName || a.Name == name }

// A Rewrite is the whole statement in other words.
type Rewrite struct {
	SQL string
	// Why says why its rows are the same. It holds no constant of the statement.
	Why string
	// Index is one that it needs and the table lacks.
	Index *catalog.Index
	// Sargable is true if it only lets an index, or the partitions, serve a condition.
	Sargable bool
	// Unpriced is true where the planner's costs are blind to the gain.
	Unpriced bool
	// Searches is true if it helps only where the planner then searches an index, in place of a full scan.
	Searches bool
	// Doubtful is true where only a measurement can tell whether it helps.
	Doubtful bool
	// Slight is true if it gains a little on many healthy queries, so that only a large gain is worth a finding.
	Slight bool
}

// A Kind returns the ways to make one sort of rewrite, if there are any.
type Kind func(*Rewriter, Aim) []Rewrite

// New reads a statement. It returns nil for one that cannot be read, and for one with a part that may be volatile,
// an aggregate or a set without showing it: any other plan may work that out more or less often.
func New(sql string, schema *catalog.Schema) *Rewriter {
	w := read(sql, schema)
	if w == nil || schema.Shadowed {
		return nil
	}
	if w.Unfamiliar || slices.ContainsFunc(w.Exprs, w.isUnpredictable) {
		return nil
	}
	w.hideOverloaded()
	return w
}

func read(sql string, schema *catalog.Schema) *Rewriter {
	statement, err := sqltree.ParseStatement(sql)
	if err != nil {
		return nil
	}
	// The rewrites know only the operators that have two operands.
	for _, e := range statement.Exprs {
		if e.Is(sqltree.Operator) && len(e.Args) == 1 {
			e.Kind, e.Name = sqltree.Opaque, ""
		}
	}
	return &Rewriter{
		Statement: statement, schema: schema,
		columns: map[*sqltree.Source][]column{}, types: map[*sqltree.Expr]valueType{}, risks: map[*sqltree.Expr]bool{},
	}
}

// Rewrites returns those of a kind: of the statement as it stands, and as it is with its views and joins spelled out.
func (w *Rewriter) Rewrites(kind Kind, aim Aim) []Rewrite {
	all := kind(w, aim)
	add := func(restated *Rewriter) {
		for _, r := range kind(restated, aim) {
			r = restated.withViewsClosed(r)
			if !slices.ContainsFunc(all, func(other Rewrite) bool { return other.SQL == r.SQL }) {
				all = append(all, r)
			}
		}
	}
	opened := w.withViewsOpen()
	if opened != w {
		add(opened)
	}
	if all == nil {
		add(opened.withJoinsSpelled())
	}
	return slices.DeleteFunc(all, func(r Rewrite) bool { return w.addsOverloaded(r.SQL) })
}

// restated returns a Rewriter for the statement with edits to one query that keep its meaning, or nil.
func (w *Rewriter) restated(q *sqltree.Query, edits ...sqltree.Edit) *Rewriter {
	sql, ok := w.Reshape(q, edits...)
	if !ok {
		return nil
	}
	next := New(sql, w.schema)
	if next != nil {
		next.views = slices.Clip(w.views)
	}
	return next
}

// Names returns the relations that a statement names, and the functions and operators that it or a rewrite of it may call.
func Names(sql string) (relations []catalog.Name, routines []string) {
	statement, err := sqltree.ParseStatement(sql)
	if err != nil {
		return nil, nil
	}
	for _, s := range statement.Sources {
		name := catalog.Name{Schema: s.Schema, Name: s.Table}
		if s.Table != "" && s.CTE == nil && !slices.Contains(relations, name) {
			relations = append(relations, name)
		}
	}
	routines = slices.Clone(written)
	for _, e := range statement.Exprs {
		routines = append(routines, e.Operators...)
		if e.Is(sqltree.Call) || isField(e) {
			routines = append(routines, e.Name)
		}
	}
	slices.Sort(routines)
	return relations, slices.Compact(routines)
}

// replacing returns the rewrite with its SQL, or none if there is no change or the edit fails.
func (w *Rewriter) replacing(r Rewrite, changes ...sqltree.Change) []Rewrite {
	if len(changes) == 0 {
		return nil
	}
	sql, ok := w.Replace(changes...)
	if !ok {
		return nil
	}
	r.SQL = sql
	return []Rewrite{r}
}

// reshaping is replacing for edits to a query's clauses.
func (w *Rewriter) reshaping(r Rewrite, q *sqltree.Query, edits ...sqltree.Edit) []Rewrite {
	sql, ok := w.Reshape(q, edits...)
	if !ok {
		return nil
	}
	r.SQL = sql
	return []Rewrite{r}
}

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

func (w *Rewriter) sides(values []*sqltree.Expr) (texts []string) {
	for _, value := range values {
		texts = append(texts, w.side(value))
	}
	return texts
}

// terms returns conditions as text that AND can join.
func (w *Rewriter) terms(conditions ...*sqltree.Expr) (texts []string) {
	for _, e := range conditions {
		if e.Is(sqltree.Or) {
			texts = append(texts, w.operand(e))
		} else if e != nil {
			texts = append(texts, w.text(e))
		}
	}
	return texts
}

func and(terms ...string) string { return strings.Join(terms, " AND ") }

// where returns a WHERE clause with the space before it, or "" for no terms.
func where(terms ...string) string {
	if len(terms) == 0 {
		return ""
	}
	return " WHERE " + and(terms...)
}

// narrowed returns the edits that add terms to a query's WHERE.
func narrowed(q *sqltree.Query, terms ...string) []sqltree.Edit {
	body := q.WhereClause.Body
	switch {
	case q.Where == nil:
		return []sqltree.Edit{insert(body.End, where(terms...))}
	case q.Where.Is(sqltree.Or):
		return []sqltree.Edit{insert(body.Start, "("), insert(body.End, ") AND "+and(terms...))}
	default:
		return []sqltree.Edit{insert(body.End, " AND "+and(terms...))}
	}
}

// refiltered returns the edit that puts a clause from where() in the place of a query's own.
func refiltered(q *sqltree.Query, clause string) sqltree.Edit {
	return sqltree.Edit{Span: sqltree.Span{Start: q.FromClause.End, End: q.WhereClause.End}, Text: clause}
}

func insert(at int, text string) sqltree.Edit {
	return sqltree.Edit{Span: sqltree.Span{Start: at, End: at}, Text: text}
}

// freshName returns a name that nothing in the statement has.
func (w *Rewriter) freshName(wanted string) string {
	name := wanted
	for n := 2; ; n++ {
		taken := slices.ContainsFunc(w.Sources, func(s *sqltree.Source) bool { return s.Alias == name || s.Table == name }) ||
			slices.ContainsFunc(w.Exprs, func(e *sqltree.Expr) bool { return e.Is(sqltree.Column, name) })
		if !taken {
			return name
		}
		name = wanted + strconv.Itoa(n)
	}
}
