package rewrite

import (
	"slices"
	"strconv"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

const uuidPattern = `^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`

var printedUUID = lazyregexp.New(uuidPattern)

// uncastText returns what is under a cast to text, or e itself if it is none.
func uncastText(e *sqltree.Expr) *sqltree.Expr {
	if e.Is(sqltree.Cast) && isText(e.Name) {
		return e.Args[0]
	}
	return e
}

// fromText rewrites a test of a column that is compared as text.
func (w *Rewriter) fromText(c comparison) (condition, why string) {
	const longestLabel = 63
	name := uncastText(c.key)
	if c.key.Is(sqltree.Cast, "varchar()") && c.key.Size >= longestLabel && w.column(c.key.Args[0]).Category != stringCategory {
		name = c.key.Args[0] // nothing is cut off
	}
	own, isCast := w.column(name), name != c.key
	if own.BaseType == "" || c.operator != "=" && c.operator != "IN" {
		return "", ""
	}
	isUUIDAsText := isCast && own.BaseType == "uuid"
	if value := uncastText(c.values[0]); isUUIDAsText && c.operator == "=" && value.Is(sqltree.Parameter) {
		given := w.text(value) + "::text"
		return w.text(name) + " = CASE WHEN " + given + " ~ '" + uuidPattern + "' THEN " + given + "::uuid END",
			"A text that is not in PostgreSQL's uuid format still matches nothing."
	}
	var values []string
	for _, value := range c.values {
		text := uncastText(value)
		if !text.IsLiteral(sqltree.String) {
			return "", ""
		}
		isCast, values = isCast || value.Is(sqltree.Cast, "text"), append(values, w.text(text))
	}
	misspelled := func(value *sqltree.Expr) bool { return !own.prints(uncastText(value).Name) }
	switch {
	case !isCast:
		return "", ""
	case own.BaseType == "citext" || own.BaseType == "bpchar":
		// These take more texts to be equal than text does.
		return and(w.text(c.whole), c.spell(w.text(name), values...)), alsoChecked
	case name == c.key || slices.ContainsFunc(c.values, misspelled):
		return "", ""
	default:
		return c.spell(w.text(name), values...), "Removing the cast keeps the same rows, because the constant is written exactly as PostgreSQL prints a value of " + sqltext.Identifier(own.Name) + "."
	}
}

var integerBits = map[string]int{"int2": 16, "int4": 32, "int8": 64}

// prints reports whether the text is what the server prints for one of the column's values, and for no other.
func (c column) prints(text string) bool {
	switch {
	case c.BaseType == "uuid":
		return printedUUID().MatchString(text)
	case isInteger(c.BaseType):
		value, err := strconv.ParseInt(text, 10, integerBits[c.BaseType])
		return err == nil && strconv.FormatInt(value, 10) == text
	default:
		return slices.Contains(c.Labels, text)
	}
}

// fromJoinedTexts rewrites a join that compares two columns as text.
func (w *Rewriter) fromJoinedTexts(e *sqltree.Expr) (condition, why string) {
	if !e.Is(sqltree.Operator, "=") {
		return "", ""
	}
	left, right := uncastText(e.Args[0]), uncastText(e.Args[1])
	a, b := w.column(left).BaseType, w.column(right).BaseType
	areBothCast := left != e.Args[0] && right != e.Args[1]
	areIntegers, areUUIDs := isInteger(a) && isInteger(b), a == "uuid" && b == "uuid"
	if !areBothCast || !areIntegers && !areUUIDs {
		return "", ""
	}
	return w.text(left) + " = " + w.text(right), "Both columns are integers, or both are UUIDs, so comparing them gives the same result as comparing their texts."
}
