// Package syntax holds a statement as a tree whose nodes know their place in its text, so that it can be edited
// without being written out again. sqltext builds it.
package syntax

import (
	"iter"
	"slices"
)

// A Span is a part of the text, in bytes.
type Span struct{ Start, End int }

// An Edit puts other text in a span's place.
type Edit struct {
	Span
	Text string
}

// A Change puts another expression in one's place.
type Change struct {
	Old *Expr
	New string
}

// An Editor finds nodes in a statement's text, and changes them. In that text, every parameter is $1, $2 and so on.
// An edited statement is parsed again, and is returned, with its parameters as they were written, only if its tree is as meant.
type Editor interface {
	// Place returns an expression's span, without the brackets around it.
	Place(*Expr) Span
	// Text returns a span's text, with edits that lie within it.
	Text(Span, ...Edit) string
	// Same reports whether two expressions have the same tree.
	Same(a, b *Expr) bool
	// Replace changes expressions, and adds the brackets that the new ones need.
	Replace(...Change) (string, bool)
	// Reshape edits one query. Nothing outside it may change, but for whether a CTE is materialized.
	Reshape(*Query, ...Edit) (string, bool)
}

// A Statement is one SELECT, INSERT, UPDATE or DELETE.
type Statement struct {
	Editor
	Source string // as it was written, less any EXPLAIN
	Top    *Query
	// Unfamiliar is true if it has a construct that the tree has no kind for. That may be an aggregate, or hold a query.
	Unfamiliar bool
	// These list every one, at any depth, each before those within it.
	Queries []*Query
	Exprs   []*Expr
	Sources []*Source
	CTEs    []*CTE
}

// A Form is a sort of query.
type Form int

// The forms.
const (
	Select Form = iota
	SetOperation
	Write // it has only From, Where and what it holds
	Other // VALUES, TABLE, or one whose text was not found
)

// A Clause is one of a SELECT's, with its keywords. One that is absent is empty, at the place where it would stand.
type Clause struct {
	Span
	Body Span // without the keywords
}

// A Query is one level of a statement.
type Query struct {
	Form Form
	// Parent holds it, and Outer is the nearest whose sources it may name.
	Parent, Outer *Query
	With          []*CTE
	Recursive     bool
	// Sides holds the two queries of a SetOperation, and Union is false for EXCEPT and INTERSECT.
	Sides []*Query
	Union bool

	Distinct   bool
	DistinctOn []*Expr
	Targets    []Target
	From       []*Source
	Where      *Expr
	GroupBy    []*Expr
	Having     *Expr
	OrderBy    []SortKey
	Limit      *Expr
	Offset     *Expr
	WithTies   bool
	Locks      bool
	// GroupingSets is true with ROLLUP, CUBE or GROUPING SETS.
	GroupingSets bool

	// Span reaches from SELECT to the end of the last clause. These are known only for a Select.
	Span
	FromClause, WhereClause, GroupClause, HavingClause, WindowClause, OrderClause Clause
}

// A Target is one item of a select list.
type Target struct {
	*Expr
	Label string // after AS
	// Output is the name of its column in the result, which is the Label if there is one.
	Output string
}

// A SortKey is one item of an ORDER BY.
type SortKey struct {
	*Expr
	Descending, NullsFirst bool
	Custom                 bool // it has USING
}

// A CTE is one query of a WITH.
type CTE struct {
	Name    string
	Renames []string
	Query   *Query
	Owner   *Query
	Mode    Span // what stands between AS and the bracket
}

// A JoinKind says which rows a join keeps.
type JoinKind int

// The kinds of join.
const (
	NoJoin JoinKind = iota
	Inner
	Left
	Right
	Full
)

// A Source is an item of a FROM. One with no Table, Query or Join is a function, a sample or the like.
type Source struct {
	In     *Query
	Parent *Source // the join that it is a side of

	Schema, Table string
	CTE           *CTE   // that Table names, if any
	Query         *Query // of a subquery
	Alias         string
	Renames       []string
	Only          bool // it leaves out the tables that inherit from it
	Lateral       bool
	Called        bool // it is a function

	Join        JoinKind
	Left, Right *Source
	On          *Expr
	Using       []string
	Natural     bool

	// Span is known for a table or a subquery, and includes its alias.
	Span
}

// Name returns what the source's columns are qualified by.
func (s *Source) Name() string {
	if s.Alias != "" {
		return s.Alias
	}
	return s.Table
}

// A Kind is a sort of expression. It says what the Name holds.
type Kind int

// The kinds.
const (
	Opaque     Kind = iota // what it selects, if it selects a record's field. It works on one row, in a way that is not known
	Column                 // its name, or "*"
	Number                 // its digits
	String                 // its value
	Boolean                // "true" or "false"
	Null                   // nothing
	Parameter              // its number
	Clock                  // "current_date" and the like
	Cast                   // the type as pg_type names it, and then "()" if it has a size and "[]" if it is an array
	Call                   // the function. EXTRACT is "extract", and AT TIME ZONE is "timezone", with the zone first
	Coalesce               // nothing
	Row                    // nothing
	Operator               // the operator, which may be "IS NOT DISTINCT FROM"
	Between                // nothing; the Args are the value and its bounds
	In                     // nothing; the Args are the value and the list
	Any                    // the operator before ANY of an array
	Scalar                 // nothing; it has a Query
	Exists                 // nothing; it has a Query
	InQuery                // nothing; it has a Query. It stands for = ANY too
	NotInQuery             // nothing; it has a Query. It is written <> ALL, as NOT IN is a Not of an InQuery
	Test                   // "IS NULL" or "IS NOT NULL"
	And
	Or
	Not
	Collate // nothing
	// Plain is any other construct that only compares, picks or gathers its Args, such as CASE, NULLIF and NOT BETWEEN.
	Plain
)

// An Expr is one node of an expression.
type Expr struct {
	Kind Kind
	Name string
	Path []string // what qualifies a column or a function
	Args []*Expr
	Size int // of a cast's type, if it has one
	// Operators are those that the server looks up for it by name: "=" for IN, or ">=" and "<=" for BETWEEN.
	Operators []string
	Parent    *Expr
	In        *Query
	Join      *Source // whose ON it is part of

	Query  *Query
	Inside Span // of the Query's brackets

	Window   *Window // of a call with OVER
	Distinct bool    // of an aggregate
	Modified bool    // a call has FILTER, ORDER BY or VARIADIC, whose expressions follow its Args
}

// A Window is what follows OVER, with what it takes from the WINDOW clause.
type Window struct {
	Partition []*Expr
	Order     []SortKey
}

// All yields e and everything in it but its subqueries. It yields nothing for nil.
func (e *Expr) All() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { e.visit(yield) }
}

func (e *Expr) visit(yield func(*Expr) bool) bool {
	if e == nil {
		return true
	}
	return yield(e) && !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !arg.visit(yield) })
}

// Has reports whether any node outside its subqueries passes the test.
func (e *Expr) Has(test func(*Expr) bool) bool {
	return !e.visit(func(part *Expr) bool { return !test(part) })
}

// Split returns the parts that AND, or OR, joins. It returns none for nil.
func (e *Expr) Split(by Kind) (parts []*Expr) {
	if e == nil {
		return nil
	}
	if e.Kind != by {
		return []*Expr{e}
	}
	for _, arg := range e.Args {
		parts = append(parts, arg.Split(by)...)
	}
	return parts
}

// Is reports whether e is of the kind, and has one of the names if any is given. It is false for nil.
func (e *Expr) Is(kind Kind, names ...string) bool {
	return e != nil && e.Kind == kind && (names == nil || slices.Contains(names, e.Name))
}

// Within reports whether q is the other query, or lies in it.
func (q *Query) Within(other *Query) bool {
	for ; q != nil; q = q.Parent {
		if q == other {
			return true
		}
	}
	return false
}
