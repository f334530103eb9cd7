package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltree"
)

// fromTruth takes off a test what an ORM puts around it to turn NULL into false, or to make a value of it.
// It returns "" for any other condition.
func (w *Rewriter) fromTruth(e *sqltree.Expr, isAimed func(*sqltree.Expr) bool) (condition, why string) {
	test := unwrapped(e)
	isBare := test.Is(sqltree.Column) || isConstant(test)
	// The planner tests the parts of a bare condition in any order, which it does not do inside a wrapper.
	if isBare || w.mayFail(e) {
		return "", ""
	}
	condition = w.fromCase(test)
	if condition != "" {
		return condition, "CASE returns the wanted value for exactly the rows that match the new condition."
	}
	if test == e {
		return "", ""
	}
	why = "A row is kept only if the inner condition is true, so the expression around that condition is not needed."
	if further, reason := w.sargable(test, isAimed); further != "" {
		return further, why + " " + reason
	}
	return w.text(test), why
}

// unwrapped returns the test inside COALESCE(test, false), test IS TRUE and test = true, or else e itself.
func unwrapped(e *sqltree.Expr) *sqltree.Expr {
	switch {
	case e.Is(sqltree.Form, "COALESCE") && len(e.Args) == 2 && e.Args[1].IsLiteral(sqltree.Boolean, "false"), e.Is(sqltree.Test, "IS TRUE"):
		return unwrapped(e.Args[0])
	case e.Is(sqltree.Operator, "=", notDistinct) && e.Args[1].IsLiteral(sqltree.Boolean, "true"):
		return unwrapped(e.Args[0])
	case e.Is(sqltree.Operator, "=", notDistinct) && e.Args[0].IsLiteral(sqltree.Boolean, "true"):
		return unwrapped(e.Args[1])
	default:
		return e
	}
}

// fromCase returns the tests under which a CASE of constants is true, or equals a constant. It returns "" if its ELSE is.
func (w *Rewriter) fromCase(e *sqltree.Expr) string {
	choice, wanted := e, &sqltree.Expr{Kind: sqltree.Constant, Literal: sqltree.Boolean, Name: "true"}
	if c, ok := comparisonOf(e); ok && c.operator == "=" {
		choice, wanted = c.key, c.values[0]
	}
	if !choice.Is(sqltree.Form, "CASE") || choice.Operators != nil {
		return ""
	}
	var arms, earlier []string
	for pair := range slices.Chunk(choice.Args, 2) {
		matches, known := isSameConstant(pair[len(pair)-1], wanted)
		isElse := len(pair) == 1
		passesByElse, hasConstantTest := isElse && matches, !isElse && isConstant(pair[0])
		if !known || passesByElse || hasConstantTest {
			return ""
		}
		if matches {
			arms = append(arms, and(append(w.terms(pair[0]), earlier...)...))
		} else {
			earlier = append(earlier, "("+w.text(pair[0])+") IS NOT TRUE")
		}
	}
	return strings.Join(arms, " OR ")
}

// isSameConstant compares two booleans, two integers or two strings. NULL is equal to nothing.
func isSameConstant(a, b *sqltree.Expr) (same, known bool) {
	x, aIsInteger := integer(a)
	y, bIsInteger := integer(b)
	switch {
	case a.Is(sqltree.Null):
		return false, true
	case aIsInteger && bIsInteger:
		return x == y, true
	case a.Is(sqltree.Constant) && b.IsLiteral(a.Literal):
		return a.Name == b.Name, a.Literal != sqltree.Number
	default:
		return false, false
	}
}
