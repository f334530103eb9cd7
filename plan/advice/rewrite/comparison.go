package rewrite

import (
	"cmp"
	"slices"
	"strconv"

	"example.com/hotleaf/plan/sqltree"
)

// A comparison is a condition with the side that reads a column on the left.
type comparison struct {
	whole, key *sqltree.Expr
	operator   string // which may be IN or BETWEEN
	values     []*sqltree.Expr
}

var mirrored = map[string]string{"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<=", notDistinct: notDistinct}

const notDistinct = "IS NOT DISTINCT FROM"

// comparisonOf reads a condition that compares a row with fixed values.
func comparisonOf(e *sqltree.Expr) (c comparison, ok bool) {
	switch {
	case e.Is(sqltree.In) && isUniform(e.Args[1:]):
		c = comparison{e, e.Args[0], "IN", e.Args[1:]}
	case e.Is(sqltree.Between):
		c = comparison{e, e.Args[0], "BETWEEN", e.Args[1:]}
	case !e.Is(sqltree.Operator) || mirrored[e.Name] == "":
		return c, false
	default:
		c = comparing(e, !isConstant(e.Args[0]))
	}
	// A value's COLLATE changes how the column is compared.
	isOdd := func(value *sqltree.Expr) bool {
		return !isConstant(value) || value.Has(sqltree.Collate)
	}
	return c, !isConstant(c.key) && !slices.ContainsFunc(c.values, isOdd)
}

// comparing reads an operator, with its first or its second operand as the key.
func comparing(e *sqltree.Expr, keyIsFirst bool) comparison {
	if keyIsFirst {
		return comparison{e, e.Args[0], e.Name, e.Args[1:]}
	}
	return comparison{e, e.Args[1], cmp.Or(mirrored[e.Name], e.Name), e.Args[:1]}
}

// isUniform reports whether a list's values are written alike. The server gives them one type, so a cast on one changes how the others are read.
func isUniform(values []*sqltree.Expr) bool {
	return !slices.ContainsFunc(values, func(value *sqltree.Expr) bool {
		hasOtherCast := value.Is(sqltree.Cast) && value.Name != values[0].Name
		return value.Kind != values[0].Kind || value.Literal != values[0].Literal || hasOtherCast
	})
}

// spell writes the comparison with another key and other values.
func (c comparison) spell(key string, values ...string) string {
	switch c.operator {
	case "IN":
		return key + " IN (" + commas(values) + ")"
	case "BETWEEN":
		return key + " BETWEEN " + and(values...)
	default:
		return key + " " + c.operator + " " + values[0]
	}
}

// A limit is one end of what a comparison lets through.
type limit struct {
	operator string // =, <, <=, > or >=
	value    *sqltree.Expr
}

// alternatives returns the comparison as an OR of ANDs of limits.
func (c comparison) alternatives() (all [][]limit) {
	switch c.operator {
	case notDistinct:
	case "BETWEEN":
		all = [][]limit{{{">=", c.values[0]}, {"<=", c.values[1]}}}
	case "IN":
		for _, value := range c.values {
			all = append(all, []limit{{"=", value}})
		}
	default:
		all = [][]limit{{{c.operator, c.values[0]}}}
	}
	return all
}

// literal returns a constant without its cast, and the type of that, if any. It returns nil for anything else.
func literal(e *sqltree.Expr) (constant *sqltree.Expr, cast string) {
	if e.Is(sqltree.Cast) {
		e, cast = e.Args[0], e.Name
	}
	if e.Is(sqltree.Constant) {
		return e, cast
	}
	return nil, ""
}

func integer(e *sqltree.Expr) (int64, bool) {
	if !e.IsLiteral(sqltree.Number) {
		return 0, false
	}
	value, err := strconv.ParseInt(e.Name, 10, 64)
	return value, err == nil
}

// rejectsNull returns a test for conditions that fail where a column is NULL.
func (w *Rewriter) rejectsNull(name *sqltree.Expr) func(*sqltree.Expr) bool {
	isIt := func(e *sqltree.Expr) bool { return w.column(e).is(w.column(name)) }
	return func(term *sqltree.Expr) bool {
		switch {
		case term.Is(sqltree.Not) && term.Args[0].Is(sqltree.Test, "IS NULL"):
			return isIt(term.Args[0].Args[0])
		case term.Is(sqltree.In), term.Is(sqltree.Between), term.Is(sqltree.Any, "="), term.Is(sqltree.Test, "IS NOT NULL"):
			return isIt(term.Args[0])
		default:
			return term.Is(sqltree.Operator, "=", "<>", "<", "<=", ">", ">=") && slices.ContainsFunc(term.Args, isIt)
		}
	}
}
