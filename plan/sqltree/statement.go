package sqltree

import "cmp"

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

// A Statement is one SELECT, INSERT, UPDATE or DELETE. Its nodes know their place in its text, so that it can be edited without being written out again.
type Statement struct {
	*editor
	Source string // as it was written, without any EXPLAIN
	Top    *Query
	Start  int // of its first token, after any comments
	// Unfamiliar is true if it has a construct that the tree has no kind for. That may be an aggregate, or hold a query.
	Unfamiliar bool
	// These list every one, at any depth, each before those within it.
	Queries []*Query
	Exprs   []*Expr
	Sources []*Source
	CTEs    []*CTE
}

// A QueryKind is a sort of query.
type QueryKind int

// The kinds of query.
const (
	Select QueryKind = iota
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
	Kind QueryKind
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

// A CTE is one query of a WITH.
type CTE struct {
	Name    string
	Renames []string
	Query   *Query
	Owner   *Query
	Mode    Span // what stands between AS and the bracket
	Span    Span // from its name to its closing bracket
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

	// Span is known for a table, a subquery or a plain call, and includes its alias.
	Span
}

// Name returns what the source's columns are qualified by.
func (s *Source) Name() string { return cmp.Or(s.Alias, s.Table) }

// Within reports whether q is the other query, or lies in it.
func (q *Query) Within(other *Query) bool {
	for ; q != nil; q = q.Parent {
		if q == other {
			return true
		}
	}
	return false
}
