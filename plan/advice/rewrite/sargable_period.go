package rewrite

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/hotleaf/plan/sqltree"
)

// fromPeriod turns a test of a time's day, month or year into a range of the time itself.
func (w *Rewriter) fromPeriod(c comparison) (condition, why string) {
	const mostRanges = 12
	p, ok := w.periodOf(c.key)
	alternatives := c.alternatives()
	if !ok || alternatives == nil || len(alternatives) > mostRanges {
		return "", ""
	}
	var exact, wide []string
	noJump := true
	for _, limits := range alternatives {
		r, known := w.rangeOf(p, c, limits)
		if !known {
			return w.fromPeriodOfValue(p, c)
		}
		noJump = noJump && r.noJump
		exact, wide = append(exact, w.spellRange(p, r, 0)), append(wide, w.spellRange(p, r, day))
	}
	why = alsoChecked
	switch {
	case p.isPrinted() && noJump:
		wide = exact
		fallthrough
	case p.isPrinted():
		wide, why = append(wide, w.outsideFourDigits(p, c.operator == "BETWEEN")), why+" "+printedAlike
	case noJump:
		return strings.Join(exact, " OR "), p.reason()
	}
	if len(wide) > 1 {
		return and(w.text(c.whole), "("+strings.Join(wide, " OR ")+")"), why
	}
	return and(w.text(c.whole), wide[0]), why
}

func (p period) isPrinted() bool { return !isTime(p.kind) && p.kind != "year" }

const printedAlike = "A year BC is printed with the same digits as a year AD, so the new condition also covers the years BC."

// outsideFourDigits returns a condition for the other times whose text can match a date's: those BC and,
// if texts are sorted, those with a longer year.
func (w *Rewriter) outsideFourDigits(p period, sorted bool) string {
	condition := w.text(p.name) + " < '0002-01-01'"
	if sorted {
		condition += " OR " + w.text(p.name) + " > '9999-01-01'"
	}
	return condition
}

func (p period) reason() string {
	switch {
	case p.into != nil:
		return "The range has the same start and end as the calendar period in that time zone."
	case p.zoned || p.kind == instant:
		return "The range has the same start and end as the calendar period in the session's time zone, " + p.zone.name + "."
	default:
		return "The range has the same start and end as the calendar period."
	}
}

// A timeRange is from one wall-clock time up to another. Either may be zero, for no end.
type timeRange struct {
	from, until time.Time
	noJump      bool // the clocks jump at neither end
	hasOffset   bool // the constant named its offset, so the bounds do too
}

func (w *Rewriter) rangeOf(p period, c comparison, limits []limit) (r timeRange, ok bool) {
	var marks []time.Time
	for _, l := range limits {
		at, hasOffset, known := w.wallTime(p, l.value)
		// Texts sort as their times do only if the year leads. Infinity has no text, so a range of those needs both ends.
		sorts := !p.isPrinted() || strings.HasPrefix(p.kind, "2006") && c.operator == "BETWEEN"
		if !known || l.operator != "=" && !sorts {
			return r, false
		}
		if p.kind == "year" && c.operator == "=" {
			p, at = w.withMonth(p, c, at)
		}
		start, next := p.start(at), p.next(p.start(at))
		atOrAfter := next
		if at.Equal(start) {
			atOrAfter = start
		}
		switch l.operator {
		case "=":
			if !at.Equal(start) {
				return r, false
			}
			r.from, r.until = start, next
		case ">=":
			r.from = atOrAfter
		case ">":
			r.from = next
		case "<":
			r.until = atOrAfter
		default:
			r.until = next
		}
		r.hasOffset, marks = hasOffset && p.zoned && p.into == nil, append(marks, start, next)
	}
	var margin time.Duration
	if unitLengths[p.unit].clock > 0 {
		margin = 2 * time.Hour
	}
	session := zoneNamed(w.schema.TimeZone)
	// A constant that is an instant is compared with a local time by way of the session's zone.
	viaSession := p.kind != instant && slices.ContainsFunc(limits, func(l limit) bool { return l.value.Is(sqltree.Cast, instant) })
	r.noJump = !slices.ContainsFunc(marks, func(mark time.Time) bool {
		return p.zone.jumpsNear(mark, margin) || viaSession && session.jumpsNear(mark, margin)
	})
	return r, true
}

// withMonth narrows a year to the quarter or the month, and then the day, that other terms of the same AND ask for.
func (w *Rewriter) withMonth(p period, c comparison, year time.Time) (period, time.Time) {
	_, source := w.fieldOf(c.key)
	asked := func(field string) int {
		for _, term := range conjunction(c.whole) {
			other, ok := comparisonOf(term)
			isEquality := ok && other.operator == "="
			if name, from := w.fieldOf(other.key); isEquality && name == field && w.Same(from, source) {
				value, _ := integer(other.values[0])
				return int(value)
			}
		}
		return 0
	}
	month, dayOfMonth := asked("month"), asked("day")
	if quarter := asked("quarter"); month == 0 && quarter >= 1 && quarter <= 4 {
		p.unit = "quarter"
		return p, year.AddDate(0, 3*(quarter-1), 0)
	}
	if month < 1 || month > 12 {
		return p, year
	}
	start := year.AddDate(0, month-1, 0)
	p.unit = "month"
	if at := start.AddDate(0, 0, dayOfMonth-1); at.Day() == dayOfMonth {
		p.unit, start = "day", at
	}
	return p, start
}

// wallTime returns what a constant reads on the period's calendar, and whether it names an offset.
func (w *Rewriter) wallTime(p period, value *sqltree.Expr) (wall time.Time, hasOffset, ok bool) {
	constant, cast := literal(value)
	switch {
	case constant == nil:
		return wall, false, false
	case p.kind == "year":
		year, err := strconv.Atoi(constant.Name)
		return time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC), false, err == nil && isUsualYear(year)
	case !isTime(p.kind):
		wall, err := time.Parse(p.kind, constant.Name)
		isTextual := cast == "" || isText(cast)
		return wall, false, err == nil && isUsualYear(wall.Year()) && isTextual
	case cast == "":
		cast = p.kind
	}
	at, hasOffset, ok := parseTime(constant.Name)
	session := zoneNamed(w.schema.TimeZone)
	switch {
	case !ok || !isTime(cast):
		return wall, false, false
	case cast == instant && hasOffset && session.rules == nil:
		return wall, false, false
	case cast == instant && hasOffset:
		at = at.In(session.rules)
	}
	// Other types ignore an offset.
	_, offset := at.Zone()
	wall = at.UTC().Add(time.Duration(offset) * time.Second)
	if cast == date {
		wall = wall.Truncate(day)
	}
	return wall, hasOffset && cast == instant, true
}

func (w *Rewriter) spellRange(p period, r timeRange, slack time.Duration) string {
	spell := func(wall time.Time) string {
		text := strings.TrimSuffix(wall.Format("2006-01-02 15:04"), " 00:00")
		switch {
		case p.into != nil:
			return w.asColumn(p, "timestamp '"+text+"'")
		case r.hasOffset:
			at := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), 0, 0, p.zone.rules)
			text = strings.TrimSuffix(strings.TrimSuffix(at.Format("2006-01-02 15:04-07:00:00"), ":00"), ":00")
		}
		return "'" + text + "'"
	}
	var terms []string
	if !r.from.IsZero() {
		terms = append(terms, w.text(p.name)+" >= "+spell(r.from.Add(-slack)))
	}
	if !r.until.IsZero() {
		terms = append(terms, w.text(p.name)+" < "+spell(r.until.Add(slack)))
	}
	return and(terms...)
}

// fromPeriodOfValue is for a parameter or an expression such as current_date, whose value only the server knows.
func (w *Rewriter) fromPeriodOfValue(p period, c comparison) (condition, why string) {
	length := unitLengths[p.unit]
	if !isTime(p.kind) || length.clock > 0 || c.operator == "IN" {
		return "", ""
	}
	name, step := w.text(p.name), " + interval '1 "+p.unit+"'"
	if p.unit == "quarter" {
		step = " + interval '3 months'"
	}
	exact, repeats := true, p.zone.repeatsMidnight()
	var terms, wide []string
	for _, l := range c.alternatives()[0] {
		given := w.timeType(l.value)
		isComparable := given == p.kind || given == untyped || given == date
		if !isComparable || l.value.IsLiteral(sqltree.String) {
			return "", ""
		}
		// A driver may bind a parameter as another type than the server would infer, so the condition has to stay.
		if given == untyped {
			given = p.kind
			repeats = repeats || given == local && w.mayMoveWithSession(l.value)
		}
		exact = exact && w.startsPeriod(p, l.value, given) && !l.value.Is(sqltree.Parameter)
		value := w.typed(l.value, given)
		at := func(shift string) string {
			switch {
			case p.into == nil:
				return value + shift
			case shift == "" && given == date:
				return w.asColumn(p, "("+value+")::timestamp")
			default:
				return w.asColumn(p, "("+value+shift+")")
			}
		}
		from, until := at(""), at(step)
		upTo, beyond := name+" < "+until, name+" >= "+until
		if !w.isFinite(l.value) {
			end := lastMoment(until, p.zoned && p.into == nil && given == date)
			upTo, beyond = name+" <= "+end, name+" > "+end
		}
		terms = append(terms, map[string]string{
			"=": and(name+" >= "+from, upTo), ">=": name + " >= " + from, ">": beyond, "<": name + " < " + from, "<=": upTo,
		}[l.operator])
		if repeats {
			from, until = at(" - interval '1 day'"), at(step+" + interval '1 day'")
		}
		if l.operator[0] != '<' {
			wide = append(wide, name+" >= "+from)
		}
		if l.operator[0] != '>' {
			wide = append(wide, name+" <= "+until)
		}
	}
	if exact && !repeats {
		return and(terms...), p.reason()
	}
	return and(w.text(c.whole), and(wide...)), alsoChecked
}

// lastMoment returns the last time before another. A period's end has to be written so where it may be infinity,
// since a day after infinity is infinity. A local time is first made an instant, as the clocks may skip the time before it.
func lastMoment(until string, asInstant bool) string {
	if asInstant {
		until = "(" + until + ")::timestamptz"
	}
	return until + " - interval '1 microsecond'"
}

// isFinite reports whether a time is worked out from the clock and from constants that are no infinity.
func (w *Rewriter) isFinite(value *sqltree.Expr) bool {
	return !value.HasFunc(func(part *sqltree.Expr) bool {
		isInfinity := part.IsLiteral(sqltree.String) && strings.Contains(strings.ToLower(part.Name), "infinity")
		isUnknownCall := part.Is(sqltree.Call) && !isTime(w.timeType(part)) || part.Is(sqltree.Opaque)
		isVariable := !isConstant(part) || part.Is(sqltree.Parameter)
		return isVariable || isInfinity || isUnknownCall
	})
}

// startsPeriod reports whether a value is sure to be the start of a period, and one more unit to be that of the next.
func (w *Rewriter) startsPeriod(p period, value *sqltree.Expr, given string) bool {
	if given == date {
		return p.unit == "day"
	}
	isTruncated := w.isBuiltin(value, "date_trunc") && value.Args[0].IsLiteral(sqltree.String) && strings.EqualFold(value.Args[0].Name, p.unit)
	return isTruncated && (given == local || p.zone.isSteady())
}
