package rewrite

import (
	"math/big"
	"strings"
	"time"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltree"
)

// fromWallClock rewrites a test of an instant that is compared as a local time, by AT TIME ZONE or by a cast.
func (w *Rewriter) fromWallClock(c comparison) (condition, why string) {
	const margin = 2 * time.Hour
	p, ok := w.calendarOf(c.key)
	if c.key.Is(sqltree.Cast, local) {
		p, ok = w.calendarOf(c.key.Args[0])
	}
	isConverted := ok && p.zoned && p.name != c.key
	if !isConverted || len(c.alternatives()) != 1 {
		return "", ""
	}
	noJump := true
	var values []string
	for _, value := range c.values {
		given := w.timeType(value)
		if given != untyped && given != local && given != date {
			return "", ""
		}
		wall, _, known := w.wallTime(period{kind: local}, value)
		isFarFromJump := p.zone.isSteady() || known && !p.zone.jumpsNear(wall, margin)
		noJump = noJump && isFarFromJump && !w.mayMoveWithSession(value)
		text := w.typed(value, local)
		if value.Is(sqltree.Operator) {
			text = "(" + text + ")"
		}
		values = append(values, w.asColumn(p, text))
	}
	if noJump {
		return c.spell(w.text(p.name), values...), "There is no clock change (as for daylight saving time) in " + p.zoneWords() + " near that time."
	}
	return w.widened(c, p.name, values, "interval '1 day'"), alsoChecked
}

// mayMoveWithSession reports whether a value may be an instant, in a session whose clocks jump. A driver may bind a parameter as one.
func (w *Rewriter) mayMoveWithSession(value *sqltree.Expr) bool {
	return (value.Is(sqltree.Parameter) || w.timeType(value) == instant) && !zoneNamed(w.schema.TimeZone).isSteady()
}

// widened keeps a comparison, and adds the same bounds on a column, with some slack.
func (w *Rewriter) widened(c comparison, name *sqltree.Expr, values []string, slack string) string {
	terms := []string{w.text(c.whole)}
	for i, l := range c.alternatives()[0] {
		if !strings.HasPrefix(l.operator, "<") {
			terms = append(terms, w.text(name)+" >= "+values[i]+" - "+slack)
		}
		if !strings.HasPrefix(l.operator, ">") {
			terms = append(terms, w.text(name)+" <= "+values[i]+" + "+slack)
		}
	}
	return and(terms...)
}

// fromEpoch rewrites a test of a time that is compared as seconds since 1970. The slack covers any rounding.
func (w *Rewriter) fromEpoch(c comparison) (condition, why string) {
	field, name := w.fieldOf(c.key)
	kind := w.column(name).BaseType
	isTimestamp := kind == instant || kind == local
	if field != "epoch" || !isTimestamp || len(c.alternatives()) != 1 {
		return "", ""
	}
	var values []string
	for _, value := range c.values {
		if !w.isEpoch(value) {
			return "", ""
		}
		text := "to_timestamp(" + w.text(value) + ")"
		if kind == local {
			text += " AT TIME ZONE 'UTC'"
		}
		values = append(values, text)
	}
	return w.widened(c, name, values, "interval '1 second'"), alsoChecked
}

// isEpoch reports whether a value is one that to_timestamp() is sure to take.
func (w *Rewriter) isEpoch(e *sqltree.Expr) bool {
	const mostSeconds = 1e10
	if e.Is(sqltree.Operator, "+", "-") {
		return w.isEpoch(e.Args[0]) && w.isEpoch(e.Args[1])
	}
	field, _ := w.fieldOf(e)
	seconds := number(e)
	isInRange := seconds != nil && seconds.Sign() >= 0 && seconds.Cmp(big.NewRat(mostSeconds, 1)) < 0
	return field == "epoch" || isInRange
}

// fieldOf reads EXTRACT or date_part(), which may be cast to an integer.
func (w *Rewriter) fieldOf(e *sqltree.Expr) (field string, from *sqltree.Expr) {
	if e.Is(sqltree.Cast, "int4", "int8") {
		e = e.Args[0]
	}
	if !w.isBuiltin(e, "extract", "date_part") || len(e.Args) != 2 || !uncastText(e.Args[0]).IsLiteral(sqltree.String) {
		return "", nil
	}
	return strings.ToLower(uncastText(e.Args[0]).Name), e.Args[1]
}

var datePrefix = lazyregexp.New(`^(\d{4})(-\d\d)?(-\d\d)?-?(?: ?%)?$`)

// fromPrintedTime rewrites a test of a time whose text is tested for a date at its start. No DateStyle but ISO starts with a year.
func (w *Rewriter) fromPrintedTime(e *sqltree.Expr) (condition, why string) {
	name, pattern := uncastText(e.Args[0]), uncastText(e.Args[1])
	p, ok := w.calendarOf(name)
	parts := datePrefix().FindStringSubmatch(pattern.Name)
	isPrintedTime := ok && name != e.Args[0]
	isDatePrefix := pattern.IsLiteral(sqltree.String) && parts != nil && strings.Contains(pattern.Name, "-")
	if !isPrintedTime || !isDatePrefix {
		return "", ""
	}
	text := strings.Join(parts[1:], "")
	p.unit = map[int]string{4: "year", 7: "month", 10: "day"}[len(text)]
	start, err := time.Parse(time.DateOnly[:len(text)], text)
	if err != nil || !isUsualYear(start.Year()) {
		return "", ""
	}
	var slack time.Duration
	if p.zone.jumpsNear(start, 0) || p.zone.jumpsNear(p.next(start), 0) {
		slack = day
	}
	return and(w.text(e), "("+w.spellRange(p, timeRange{from: start, until: p.next(start)}, slack)+" OR "+w.outsideFourDigits(p, false)+")"), alsoChecked + " " + printedAlike
}
