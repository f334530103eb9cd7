package rewrite

import (
	"strings"
	"time"

	"example.com/hotleaf/plan/sqltree"
)

// A period is an expression that cuts a time column down to its day, its month or the like.
type period struct {
	name *sqltree.Expr // the column, perhaps with an interval added
	unit string
	// kind is the expression's type, or "year" for that number, or a layout of package time for a text.
	kind string
	// zone is that of the calendar. It is UTC for a column that has none.
	zone zone
	// into is the constant after AT TIME ZONE, and from is that of an earlier one, for a column that holds UTC as local time.
	into, from *sqltree.Expr
	zoned      bool // the column's values are instants
}

var (
	unitLengths = map[string]interval{
		"minute": {clock: time.Minute}, "hour": {clock: time.Hour}, "day": {days: 1}, "week": {days: 7},
		"month": {months: 1}, "quarter": {months: 3}, "year": {months: 12},
	}
	textPeriods = map[string][2]string{
		"YYYY": {"year", "2006"}, "YYYY-MM": {"month", "2006-01"}, "YYYY-MM-DD": {"day", "2006-01-02"}, "YYYYMM": {"month", "200601"}, "YYYYMMDD": {"day", "20060102"},
		"YYYY/MM": {"month", "2006/01"}, "YYYY/MM/DD": {"day", "2006/01/02"}, "MM/YYYY": {"month", "01/2006"}, "MM-YYYY": {"month", "01-2006"},
		"DD/MM/YYYY": {"day", "02/01/2006"}, "DD-MM-YYYY": {"day", "02-01-2006"}, "DD.MM.YYYY": {"day", "02.01.2006"}, "MM/DD/YYYY": {"day", "01/02/2006"},
	}
)

func (w *Rewriter) periodOf(e *sqltree.Expr) (p period, ok bool) {
	word := func(arg int) string {
		if len(e.Args) != 2 || !uncastText(e.Args[arg]).IsLiteral(sqltree.String) {
			return ""
		}
		return uncastText(e.Args[arg]).Name
	}
	switch field, from := w.fieldOf(e); {
	case e.Is(sqltree.Cast, date), w.isBuiltin(e, date) && len(e.Args) == 1:
		p, ok = w.periodOf(e.Args[0])
		if ok {
			isWholeDays := isTime(p.kind) && unitLengths[p.unit].clock == 0
			p.kind = date
			return p, isWholeDays
		}
		p, ok = w.calendarOf(e.Args[0])
		p.unit, p.kind = "day", date
	case w.isBuiltin(e, "date_trunc") && unitLengths[strings.ToLower(word(0))] != interval{}:
		p, ok = w.calendarOf(e.Args[1])
		p.unit = strings.ToLower(word(0))
		if p.kind == date {
			// A date is cut as the instant of its midnight.
			p.kind, p.zone, ok = instant, zoneNamed(w.schema.TimeZone), ok && unitLengths[p.unit].clock == 0
		}
	case field == "year":
		p, ok = w.calendarOf(from)
		p.unit, p.kind = "year", "year"
	case w.isBuiltin(e, "to_char") && textPeriods[strings.ToUpper(word(1))] != [2]string{}:
		p, ok = w.calendarOf(e.Args[0])
		form := textPeriods[strings.ToUpper(word(1))]
		p.unit, p.kind = form[0], form[1]
	}
	return p, ok
}

// calendarOf reads a time column, which AT TIME ZONE or an interval may have moved to another calendar.
func (w *Rewriter) calendarOf(e *sqltree.Expr) (p period, ok bool) {
	moves := func(e *sqltree.Expr) bool {
		return w.isBuiltin(e, "timezone") && len(e.Args) == 2 && uncastText(e.Args[0]).IsLiteral(sqltree.String)
	}
	if !moves(e) {
		kind := w.column(e).BaseType
		if isShift(e) && e.Args[0].Is(sqltree.Column) && isConstant(e.Args[1]) {
			kind = w.timeType(e)
		}
		p = period{name: e, kind: kind, zone: zoneNamed("UTC"), zoned: kind == instant}
		if p.zoned {
			p.zone = zoneNamed(w.schema.TimeZone)
		}
		return p, isTime(p.kind)
	}
	p = period{name: e.Args[1], kind: local, into: uncastText(e.Args[0]), zoned: true}
	p.zone = zoneNamed(p.into.Name)
	if !moves(p.name) {
		return p, w.column(p.name).BaseType == instant
	}
	p.name, p.from = p.name.Args[1], uncastText(p.name.Args[0])
	return p, w.column(p.name).BaseType == local && strings.EqualFold(p.from.Name, "UTC")
}

func (p period) zoneWords() string {
	if p.into != nil {
		return "that time zone"
	}
	return "the session's time zone, " + p.zone.name + ","
}

// start returns that of the period which a wall-clock time lies in.
func (p period) start(t time.Time) time.Time {
	length := unitLengths[p.unit]
	if length.months > 0 {
		return time.Date(t.Year(), t.Month()-(t.Month()-1)%time.Month(length.months), 1, 0, 0, 0, 0, time.UTC)
	}
	// Truncate counts from a Monday.
	return t.Truncate(time.Duration(length.days)*day + length.clock)
}

func (p period) next(start time.Time) time.Time {
	length := unitLengths[p.unit]
	return start.AddDate(0, length.months, length.days).Add(length.clock)
}

// asColumn turns SQL for a local time of the period's calendar into a value of its column.
func (w *Rewriter) asColumn(p period, sql string) string {
	for _, name := range []*sqltree.Expr{p.into, p.from} {
		if name != nil {
			sql += " AT TIME ZONE " + w.text(name)
		}
	}
	return sql
}
