package applog

import (
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

// prisma reads the client's own log, which has no values, and the usual ways to print its query events, which have them:
//
//	prisma:query SELECT "public"."parcels"."id" FROM "public"."parcels" WHERE "public"."parcels"."courier_id" = $1
//
//	Query: SELECT "public"."parcels"."id" FROM "public"."parcels" WHERE "public"."parcels"."courier_id" = $1
//	Params: [77]
//	Duration: 3ms
type prisma struct{}

var (
	prismaLine = lazyregexp.New(`\bprisma:query(?: - [\d.]+ms -)?( |$)`)
	// eventQuery matches the documentation's way to print an event, and the field of one that console.log has printed whole.
	eventQuery = lazyregexp.New(`\bQuery:( +` + sqlStart + `)|^\s*query: ` + jsQuote + sqlStart)
	// eventDetail matches an event's other parts. They are no sign of a log by themselves.
	eventDetail = lazyregexp.New(`\bParams: +\[|\bDuration: +[\d.]+ ?ms\s*$|^\s*(?:params: ` + jsQuote + `\[|duration: [\d.]+,?$)`)
	// prismaBare is an event's query and params on one line. Prisma's names of three parts tell it from SQL that ends in a subscript.
	prismaBare = lazyregexp.New(`^(?:SELECT|INSERT|UPDATE|DELETE) .*"\."\w+"\.".*[^Yy] \[.*\]$`)

	eventLabel = lazyregexp.New(`^\s*(?i:(query|params|duration): +)?`)
	// oneLineEvent finds the values and the time in a line that holds a whole event.
	oneLineEvent = lazyregexp.New(`[ ,;|-]+Params: +(\[.*\])(?:[ ,;|-]+Duration: +([\d.]+) ?ms)?`)
)

const jsQuote = "['\"`]"

func (prisma) begins(line string) int {
	for _, at := range []int{startOf(line, "prisma:query", prismaLine), startOf(line, "uery: ", eventQuery), startOf(line, "ams: ", eventDetail), startOf(line, "uration: ", eventDetail)} {
		if at >= 0 {
			return at
		}
	}
	if strings.HasSuffix(line, "]") && strings.Contains(line, "$1") {
		return startOf(line, `"."`, prismaBare)
	}
	return -1
}

func isEventDetail(message string) bool {
	at := eventDetail().FindStringIndex(message)
	return at != nil && at[0] == 0
}

func (prisma) read(m message, s *stream) {
	key := "prisma " + m.thread
	label := eventLabel().FindStringSubmatch(m.text)
	text, held := jsString(m.text[len(label[0]):]), s.held[key]
	switch part := strings.ToLower(label[1]); {
	case part == "params" && held != nil:
		held.listed = prismaValues(text)
	case part == "duration" && held != nil:
		digits, _, _ := strings.Cut(text, "\n")
		held.ms = number(strings.TrimRight(digits, " ms,"))
	case part == "" || part == "query":
		c := &call{message: m, placeholders: dollars}
		if event := oneLineEvent().FindStringSubmatchIndex(text); event != nil {
			c.sql, c.listed = text[:event[0]], prismaValues(text[event[2]:event[3]])
			c.ms = number(text[max(0, event[4]):max(0, event[5])])
		} else if sql, items, found := cutList(text, listOpen()); found {
			c.sql, c.listed = sql, valuesOf(items, jsonValue)
		} else {
			c.sql = text
			c.sql = s.statementIn(c)
		}
		s.hold(key, c)
	}
}

func (prisma) eagerLoading() string {
	return "in Prisma, with `include`, or with one `findMany` that has an `in` filter"
}

// jsString returns the content of the string that a text starts with, or else the text.
func jsString(text string) string {
	if strings.IndexAny(text, "'\"`") != 0 {
		return text
	}
	content, _ := unquote(text[:min(len(text), closingQuote(text, 0)+1)], true)
	return content
}

// prismaValues is more lenient than JSON, since older versions write a time without quotes.
func prismaValues(text string) []value {
	items, _ := splitList(text)
	return valuesOf(items, jsonValue)
}

func jsonValue(text string) value { return literal(text, jsonValue) }
