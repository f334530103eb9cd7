package rewrite

import (
	"fmt"
	"slices"
	"time"

	"example.com/hotleaf/plan/sqltree"
)

var undoing = map[string]string{"+": " - ", "-": " + "}

func isShift(e *sqltree.Expr) bool { return e.Is(sqltree.Operator, "+", "-") }

// fromShift rewrites a test of a time with an interval or a number of days added to it, and of a difference of times.
func (w *Rewriter) fromShift(c comparison) (condition, why string) {
	if !isShift(c.key) || len(c.alternatives()) != 1 {
		return "", ""
	}
	name, amount := c.key.Args[0], c.key.Args[1]
	if isConstant(name) && c.key.Name == "-" {
		return w.fromAge(c)
	}
	if isConstant(name) {
		name, amount = amount, name
	}
	kind := w.timeType(name)
	if _, isDays := integer(amount); isDays && kind == date {
		return w.fromDays(c, name, amount)
	}
	span, known := intervalOf(amount)
	if !known || !isTime(kind) {
		return "", ""
	}
	if kind == date {
		kind = local
	}
	session := zoneNamed(w.schema.TimeZone)
	exact, needsZone := span.months == 0, false
	var values []string
	for _, value := range c.values {
		given := w.timeType(value)
		if given == "" {
			return "", ""
		}
		// A day is not always 24 hours, and a local time is not always one instant.
		addsDays, convertsValue := kind == instant && span.days > 0, kind == local && w.mayMoveWithSession(value)
		needsZone = needsZone || addsDays || convertsValue
		values = append(values, w.typed(value, kind)+undoing[c.key.Name]+w.operand(amount))
	}
	switch {
	case exact && !needsZone:
		return c.spell(w.text(name), values...), "The interval always has the same length."
	case exact && session.isSteady():
		return c.spell(w.text(name), values...), "Every day has 24 hours in the session's time zone, " + session.name + "."
	}
	// Months differ by up to 3 days, and a zone has jumped by up to one.
	slack := "interval '1 day'"
	if !exact {
		slack = "interval '7 days'"
	}
	return w.widened(c, name, values, slack), alsoChecked
}

func (w *Rewriter) fromDays(c comparison, name, days *sqltree.Expr) (condition, why string) {
	var values []string
	for _, value := range c.values {
		if given := w.timeType(value); given != date && given != untyped {
			return "", ""
		}
		values = append(values, w.typed(value, date)+undoing[c.key.Name]+w.operand(days))
	}
	// A driver may bind a timestamp, whose time of day the cast cuts off.
	if slices.ContainsFunc(c.values, func(value *sqltree.Expr) bool { return value.Is(sqltree.Parameter) }) {
		return w.widened(c, name, values, "1"), alsoChecked
	}
	return c.spell(w.text(name), values...), "Adding whole days to a date is exact."
}

// fromAge rewrites "now() - column < interval". There, a day always counts as 24 hours.
func (w *Rewriter) fromAge(c comparison) (condition, why string) {
	now, name, operator := c.key.Args[0], c.key.Args[1], mirrored[c.operator]
	kind := w.timeType(name)
	span, known := intervalOf(c.values[0])
	isFixedLength := known && span.months == 0
	isLocalAgainstInstant := kind == local && w.timeType(now) == instant
	isOrdering := operator != "" && operator != notDistinct
	if isFixedLength && isLocalAgainstInstant && isOrdering {
		// The column is read in the session's time zone, whose clocks may have jumped since.
		turned := comparison{c.whole, name, operator, c.values}
		return w.widened(turned, name, []string{w.typed(now, local) + " - " + w.operand(c.values[0])}, "interval '1 day'"), alsoChecked
	}
	if operator == "" || !isTime(kind) || w.timeType(now) != kind {
		return "", ""
	}
	condition = w.text(name) + " " + operator + " " + w.side(now) + " - "
	if _, isDays := integer(c.values[0]); isDays && kind == date {
		return condition + w.operand(c.values[0]), "Subtracting whole days from a date is exact."
	}
	switch {
	case !isFixedLength || kind == date:
		return "", ""
	case span.days == 0:
		return condition + w.operand(c.values[0]), "The interval always has the same length."
	case span.clock%time.Hour != 0:
		return "", ""
	default:
		return condition + fmt.Sprintf("interval '%d hours'", 24*span.days+int(span.clock.Hours())), "When PostgreSQL subtracts two timestamps, it counts each day as 24 hours."
	}
}
