package applog

import (
	"regexp"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/internal/command"
)

// myBatis reads a statement, and then a line of values for each time that it is run:
//
//	DEBUG depot.ParcelMapper.byCourier - ==>  Preparing: SELECT id FROM parcels WHERE courier_id = ? LIMIT ?
//	DEBUG depot.ParcelMapper.byCourier - ==> Parameters: 77(Integer), 25(Integer)
//
// A nested select has a longer arrow.
type myBatis struct{}

var (
	myBatisLine = lazyregexp.New(`(==+>) +(Preparing|Executing|Parameters):`)
	// A value ends with its class. Nothing quotes it, so a text such as "Acme (UK), Ltd" can look like two values.
	usualClass = lazyregexp.New(`\((String|Integer|Long|Short|Byte|Boolean|Double|Float|Big(?:Decimal|Integer)|UUID|Timestamp|Date|Time|Instant|` +
		`(?:Local|Offset|Zoned)(?:Date|Time|DateTime)|PgArray|PGobject|byte\[\])\)(?:, |\s*$)`)
	anyClass      = lazyregexp.New(`\(((?:[A-Z]\w*|byte|int|long)(?:\[\])?|)\)(?:, |\s*$)`)
	lastParameter = lazyregexp.New(`(?m)(?:\(\w*(?:\[\])?\)|(?:^|, )null)[ \t]*$`)
)

func (myBatis) begins(line string) int { return startOf(line, "==>", myBatisLine) }

func (myBatis) read(m message, s *stream) {
	head := myBatisLine().FindStringSubmatch(m.text)
	text := strings.TrimPrefix(m.text[len(head[0]):], " ")
	// The logger is named after the statement, so it tells apart the statements that one thread has prepared.
	key := head[1] + m.thread + strings.Join(loggerName().FindAllString(m.prefix, -1), " ")
	held := s.held[key]
	if head[2] != "Parameters" {
		c := &call{message: m, sql: text, placeholders: questionMarks}
		c.sql = s.statementIn(c)
		if hasLineComment(c.sql) {
			c.sql = "" // MyBatis has joined the lines, so nothing shows where the comment ended
		}
		c.crossed = held != nil && !held.sent && held.sql != c.sql && held.needs() == c.needs()
		s.hold(key, c)
		return
	}
	if held == nil {
		s.skip(m.place)
		return
	}
	c := *held
	if held.sent {
		c.place, c.batched = m.place, command.FirstWord(c.sql) != "SELECT"
	}
	if end := lastParameter().FindStringIndex(text); end != nil && !c.crossed {
		c.listed = myBatisValues(text[:end[1]], usualClass())
		if len(c.listed) != c.needs() {
			c.listed = myBatisValues(text[:end[1]], anyClass())
		}
	}
	held.sent = true
	s.send(&c)
}

func hasLineComment(sql string) bool {
	if strings.Contains(sql, "\n") || !strings.Contains(sql, "--") {
		return false
	}
	// Only after such a comment is a further word on the line no code.
	return strings.HasSuffix(sqltext.Blanked(sql+" x"), " ")
}

func myBatisValues(text string, class *regexp.Regexp) (values []value) {
	for text = strings.TrimRight(text, " \t"); text != ""; {
		if text == "null" || strings.HasPrefix(text, "null, ") {
			values, text = append(values, null), text[min(len(text), len("null, ")):]
			continue
		}
		at := class.FindStringSubmatchIndex(text)
		if at == nil {
			return nil
		}
		values, text = append(values, javaValue(text[:at[0]], text[at[2]:at[3]])), text[at[1]:]
	}
	return values
}

func (myBatis) eagerLoading() string {
	return "in MyBatis, with a join and a nested resultMap in place of a nested select, or with foreach in an IN list"
}
