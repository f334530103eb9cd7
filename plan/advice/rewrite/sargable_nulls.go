package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltree"
)

// fromCoalesce tests the column and its NULLs apart.
func (w *Rewriter) fromCoalesce(c comparison) (condition, why string) {
	if !c.key.Is(sqltree.Form, "COALESCE") || len(c.key.Args) != 2 || c.operator == notDistinct {
		return "", ""
	}
	name, fallback := c.key.Args[0], c.key.Args[1]
	own := w.column(name)
	standIn := w.asTypeOf(own, fallback)
	if standIn == "" {
		return "", ""
	}
	values := w.sides(c.values)
	for i, value := range c.values {
		// COALESCE gave it a wider type than the bare column would. A cast would round a parameter that is bound as a fraction.
		if own.BaseType == "int2" && w.column(fallback).source == nil && w.typeOf(value).Name == untyped {
			values[i] += " + 0"
		}
	}
	condition, isNull := c.spell(w.text(name), values...), w.text(name)+" IS NULL"
	passes, known := fallbackPasses(own, fallback, c)
	switch {
	case own.NotNull, known && !passes:
		return condition, "COALESCE's second value never satisfies the condition."
	case known:
		return condition + " OR " + isNull, "Rows with NULL still match, as before."
	default:
		return condition + " OR (" + and(isNull, c.spell(standIn, values...)) + ")", "The rows with NULL are tested as before."
	}
}

// fromFlag is fromCoalesce for a boolean that is tested by itself, or under NOT.
func (w *Rewriter) fromFlag(e *sqltree.Expr) (condition, why string) {
	passing := "true"
	if e.Is(sqltree.Not) {
		e, passing, condition = e.Args[0], "false", "NOT "
	}
	hasConstantFallback := e.Is(sqltree.Form, "COALESCE") && len(e.Args) == 2 && e.Args[1].IsLiteral(sqltree.Boolean)
	if !hasConstantFallback || w.column(e.Args[0]).BaseType != "bool" {
		return "", ""
	}
	name := w.text(e.Args[0])
	if e.Args[1].Name == passing {
		return condition + name + " OR " + name + " IS NULL", "Rows with NULL still match, as before."
	}
	return condition + name, "COALESCE's second value never satisfies the condition."
}

// asTypeOf returns COALESCE's second value as SQL, or "" unless it leaves the result of the column's own type.
func (w *Rewriter) asTypeOf(own column, e *sqltree.Expr) string {
	constant, cast := literal(e)
	other := w.column(e)
	bothText := isText(cast) && isText(own.BaseType)
	isLikeColumn := other.BaseType == own.BaseType && own.Category != stringCategory && own.Category != recordCategory
	isLikeTime := isTime(own.BaseType) && isConstant(e) && w.timeType(e) == own.BaseType
	takesNumber := own.BaseType == "numeric" || isInteger(own.BaseType) && w.isWhole(e)
	switch {
	case own.BaseType == "":
		return ""
	case isLikeColumn, isLikeTime:
		return w.side(e)
	case constant == nil, cast != "" && cast != own.BaseType && !bothText:
		return ""
	case constant.IsLiteral(sqltree.Number) && takesNumber, constant.IsLiteral(sqltree.Boolean):
		return w.text(e)
	case !constant.IsLiteral(sqltree.String):
		return ""
	case own.Category == timeCategory || own.BaseType == "uuid":
		return w.text(constant) + "::" + own.BaseType
	case (isText(own.BaseType) || own.Labels != nil) && !own.Inexact:
		// Only a column brings its collation, or an enum's order.
		return "COALESCE(" + own.qualified() + ", " + w.text(e) + ")"
	default:
		return ""
	}
}

// fallbackPasses works the comparison out for COALESCE's second value, where that takes no server.
func fallbackPasses(own column, fallback *sqltree.Expr, c comparison) (passes, known bool) {
	for _, limits := range c.alternatives() {
		all := true
		for _, l := range limits {
			order, comparable := compareConstants(own, fallback, l.value, l.operator)
			if !comparable {
				return false, false
			}
			all = all && strings.Contains(l.operator, [...]string{"<", "=", ">"}[order+1])
		}
		passes = passes || all
	}
	return passes, true
}

func compareConstants(own column, a, b *sqltree.Expr, operator string) (order int, known bool) {
	if x, y := number(a), number(b); x != nil && y != nil && !b.Is(sqltree.Cast, "float8") {
		return x.Cmp(y), true
	}
	x, _ := literal(a)
	y, cast := literal(b)
	areAlike := x != nil && y != nil && x.Literal == y.Literal
	hasOtherType := cast != "" && cast != own.BaseType && !isText(cast)
	switch {
	case !areAlike || hasOtherType:
		return 0, false
	case x.Name == y.Name:
		return 0, true
	default:
		hasOneSpelling := x.IsLiteral(sqltree.Boolean) || isText(own.BaseType) || slices.Contains(own.Labels, y.Name)
		return 1, operator == "=" && hasOneSpelling
	}
}

// fromNotDistinct writes IS NOT DISTINCT FROM as tests that an index serves.
func (w *Rewriter) fromNotDistinct(c comparison) (condition, why string) {
	own := w.column(c.key)
	if c.operator != notDistinct || own.BaseType == "" || own.Category == recordCategory {
		return "", ""
	}
	name, value := w.text(c.key), w.side(c.values[0])
	if constant, _ := literal(c.values[0]); constant != nil || own.NotNull {
		return name + " = " + value, "One side cannot be NULL."
	}
	return name + " = " + value + " OR (" + and(name+" IS NULL", value+" IS NULL") + ")", "NULL still matches NULL."
}
