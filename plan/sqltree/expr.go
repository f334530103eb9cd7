// Package sqltree holds SQL as a tree: a whole statement, or one expression as a plan or a catalog prints it.
package sqltree

import (
	"iter"
	"slices"

	"example.com/hotleaf/plan/lists"
)

// A Kind is a sort of expression.
type Kind int

// The comment on each kind says what an Expr's Name holds. The kinds before Operator need no brackets as an operand.
const (
	Opaque     Kind = iota // the field that it selects, if any. It is not understood, and its Args are the expressions in it
	Column                 // its name, or "*" for the whole row
	Constant               // its value
	Null                   // nothing
	Parameter              // "$1", or "InitPlan 1"
	Subplan                // "SubPlan 1"
	Scalar                 // nothing; it has a Query
	Call                   // the function. EXTRACT is "extract", and AT TIME ZONE is "timezone", with the zone first
	Form                   // COALESCE, NULLIF, GREATEST, LEAST, CASE, ARRAY, ROW, or [] for a subscript
	Clock                  // CURRENT_DATE, CURRENT_USER and the like
	Cast                   // the type as pg_type names it, and then "()" if it has a size and "[]" if it is an array
	Operator               // the operator, which may be IS DISTINCT FROM or IS NOT DISTINCT FROM
	Any                    // the operator before ANY of an array
	All                    // the operator before ALL of an array
	Collate                // the collation
	Test                   // such as "IS NULL"
	And                    // nothing
	Or                     // nothing
	Not                    // nothing
	In                     // nothing; the Args are the value and the list. A plan prints this and the kinds below in other ways
	Between                // nothing; the Args are the value and its bounds
	ListTest               // nothing; it is NOT IN, or another form of BETWEEN
	Exists                 // nothing; it has a Query
	InQuery                // nothing; it has a Query. It stands for = ANY too
	NotInQuery             // nothing; it has a Query. It is written <> ALL, as NOT IN is a Not of an InQuery
)

// A Literal is the way in which a Constant is written.
type Literal int

// The literals.
const (
	Number Literal = iota + 1
	String
	Boolean
)

// An Expr is one node of an expression.
type Expr struct {
	Kind Kind
	Name string
	Args []*Expr
	// SQL is the expression without its aliases. It is spelled the same whether it came from a plan or a catalog.
	SQL string

	Schema  string  // that qualifies a function, or a column's table
	Alias   string  // a column's table, if the text names it
	Literal Literal // of a Constant
	// Type is that of a cast or a constant, as format_type spells it, if the text names it. Size is a cast's first modifier.
	Type string
	Size int
	// Operators are those that the server looks up for it by name: "=" for IN, or the comparisons for BETWEEN.
	Operators []string

	Hashed    bool    // a subplan that is run once, into a hash table
	Window    *Window // of a call with OVER
	Distinct  bool    // an aggregate of distinct values
	CountsAll bool    // a call with *
	Modified  bool    // a call has FILTER, ORDER BY or VARIADIC, whose expressions follow its Args
	Filter    *Expr   // an aggregate's FILTER, which is also the last of its Args
	Ordered   bool    // an aggregate with ORDER BY or WITHIN GROUP

	// The rest is known only in a Statement.
	Parent *Expr
	In     *Query
	Join   *Source // whose ON it is part of
	Query  *Query
	Inside Span // of the Query's brackets
}

// A Window is what follows OVER, with what it takes from the WINDOW clause.
type Window struct {
	Partition []*Expr
	Order     []SortKey
}

// Is reports whether e is of the kind, and has one of the names if any is given. It is false for nil.
func (e *Expr) Is(kind Kind, names ...string) bool {
	return e != nil && e.Kind == kind && (names == nil || slices.Contains(names, e.Name))
}

// IsLiteral is Is for a constant that is written in a certain way.
func (e *Expr) IsLiteral(literal Literal, values ...string) bool {
	return e.Is(Constant, values...) && e.Literal == literal
}

// All yields e and everything in it but its subqueries, each node before its arguments. It yields nothing for nil.
func (e *Expr) All() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { e.visit(yield) }
}

func (e *Expr) visit(yield func(*Expr) bool) bool {
	if e == nil {
		return true
	}
	return yield(e) && lists.Every(e.Args, func(arg *Expr) bool { return arg.visit(yield) })
}

// Find returns the first node that passes the test, or nil.
func (e *Expr) Find(test func(*Expr) bool) *Expr {
	for part := range e.All() {
		if test(part) {
			return part
		}
	}
	return nil
}

// HasFunc reports whether any node passes the test.
func (e *Expr) HasFunc(test func(*Expr) bool) bool { return e.Find(test) != nil }

// Has reports whether any node is of one of the kinds.
func (e *Expr) Has(kinds ...Kind) bool {
	return e.HasFunc(func(part *Expr) bool { return slices.Contains(kinds, part.Kind) })
}

// Terms returns the parts that AND joins, and none for nil.
func (e *Expr) Terms() []*Expr { return e.split(And) }

// Arms returns the parts that OR joins, and none for nil.
func (e *Expr) Arms() []*Expr { return e.split(Or) }

func (e *Expr) split(by Kind) (parts []*Expr) {
	if e == nil {
		return nil
	}
	if e.Kind != by {
		return []*Expr{e}
	}
	for _, arg := range e.Args {
		parts = append(parts, arg.split(by)...)
	}
	return parts
}

// Uncast returns what is under any casts.
func (e *Expr) Uncast() *Expr {
	for e.Is(Cast) {
		e = e.Args[0]
	}
	return e
}

// Operand returns the SQL in brackets, unless it binds tighter than any operator.
func (e *Expr) Operand() string {
	if e.Kind >= Operator {
		return "(" + e.SQL + ")"
	}
	return e.SQL
}

// A SortKey is an expression with its direction. One that sorts USING an operator is Opaque.
type SortKey struct {
	*Expr
	Descending, NullsFirst bool
}

// Reversed returns the key of the opposite order.
func (k SortKey) Reversed() SortKey { return SortKey{k.Expr, !k.Descending, !k.NullsFirst} }

// Aliases returns the qualifiers of the expression's columns, each once.
func (e *Expr) Aliases() (aliases []string) {
	for part := range e.All() {
		if part.Is(Column) {
			aliases = lists.AppendNew(aliases, part.Alias)
		}
	}
	return aliases
}

// Order returns the direction as SQL, without the words that are the default.
func (k SortKey) Order() string {
	switch {
	case k.Descending && k.NullsFirst:
		return "DESC"
	case k.Descending:
		return "DESC NULLS LAST"
	case k.NullsFirst:
		return "NULLS FIRST"
	default:
		return ""
	}
}
