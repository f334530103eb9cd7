package rewrite

import (
	"strconv"
	"strings"
	"time"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltree"
)

// The types of time, as pg_type names them.
const (
	date    = "date"
	local   = "timestamp"
	instant = "timestamptz"
	// untyped is a string or a parameter, which takes the type of what it is compared with.
	untyped = "unknown"
)

func isTime(typeName string) bool {
	return typeName == date || typeName == local || typeName == instant
}

// timeType returns the type of a value, or "" if it is not known to be a time.
func (w *Rewriter) timeType(e *sqltree.Expr) string {
	switch {
	case e.IsLiteral(sqltree.String), e.Is(sqltree.Parameter):
		return untyped
	case e.Is(sqltree.Cast) && isTime(e.Name):
		return e.Name
	case isTime(w.column(e).BaseType):
		return w.column(e).BaseType
	case e.Is(sqltree.Scalar) && len(e.Query.Targets) == 1 && w.timeType(e.Query.Targets[0].Expr) != untyped:
		return w.timeType(e.Query.Targets[0].Expr)
	case w.isExtreme(e) && isTime(w.timeType(e.Args[0])):
		return w.timeType(e.Args[0])
	case e.Is(sqltree.Clock, "CURRENT_DATE"), w.isBuiltin(e, "date"):
		return date
	case e.Is(sqltree.Clock, "LOCALTIMESTAMP"):
		return local
	case e.Is(sqltree.Clock, "CURRENT_TIMESTAMP"), w.isBuiltin(e, "now", "transaction_timestamp", "statement_timestamp"):
		return instant
	case w.isBuiltin(e, "date_trunc") && len(e.Args) == 2:
		return map[string]string{date: instant, local: local, instant: instant}[w.timeType(e.Args[1])]
	case e.Is(sqltree.Operator, "+", "-") && e.Args[1].Is(sqltree.Cast, "interval"):
		return map[string]string{date: local, local: local, instant: instant}[w.timeType(e.Args[0])]
	case e.Is(sqltree.Operator, "+", "-") && e.Args[1].IsLiteral(sqltree.Number) && w.timeType(e.Args[0]) == date:
		return date
	default:
		return ""
	}
}

// typed returns a value as an operand of a type, with a cast unless it has that type already.
func (w *Rewriter) typed(e *sqltree.Expr, typeName string) string {
	if w.timeType(e) == typeName {
		return w.side(e)
	}
	return w.operand(e) + "::" + typeName
}

// isoTime matches the one way to write a time that means the same under every DateStyle.
var isoTime = lazyregexp.New(`^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d(?:\.\d{1,6})?)?(?: ?(Z|UTC|[+-]\d\d)(?::?(\d\d))?)?)?$`)

// parseTime reads a time as UTC, unless it names its offset.
func parseTime(text string) (t time.Time, hasOffset, ok bool) {
	parts := isoTime().FindStringSubmatch(text)
	if parts == nil {
		return t, false, false
	}
	or := func(part, otherwise string) string {
		if part == "" || part == "Z" || part == "UTC" {
			return otherwise
		}
		return part
	}
	t, err := time.Parse(time.RFC3339Nano, parts[1]+"T"+or(parts[2], "00:00")+or(parts[3], ":00")+or(parts[4], "+00")+":"+or(parts[5], "00"))
	return t, parts[4] != "", err == nil && isUsualYear(t.Year())
}

// An interval is held as the server holds one.
type interval struct {
	months, days int
	clock        time.Duration
}

var intervalUnits = map[string]interval{
	"year": {months: 12}, "month": {months: 1}, "mon": {months: 1}, "week": {days: 7}, "day": {days: 1},
	"hour": {clock: time.Hour}, "minute": {clock: time.Minute}, "min": {clock: time.Minute}, "second": {clock: time.Second}, "sec": {clock: time.Second},
}

// intervalOf reads a constant such as interval '1 day 2 hours'.
func intervalOf(e *sqltree.Expr) (sum interval, ok bool) {
	constant, cast := literal(e)
	if cast != "interval" {
		return sum, false
	}
	words := strings.Fields(strings.ToLower(constant.Name))
	for ; len(words) >= 2; words = words[2:] {
		count, err := strconv.ParseUint(words[0], 10, 20)
		unit, known := intervalUnits[strings.TrimSuffix(words[1], "s")]
		if err != nil || !known {
			return sum, false
		}
		n := int(count)
		sum = interval{sum.months + n*unit.months, sum.days + n*unit.days, sum.clock + time.Duration(n)*unit.clock}
	}
	return sum, len(words) == 0
}

// isUsualYear reports whether a year and its neighbours are written with four digits.
func isUsualYear(year int) bool { return year > 1 && year < 9998 }
