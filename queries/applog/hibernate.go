package applog

import (
	"cmp"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/internal/command"
)

// hibernate reads a statement from show_sql or the logger org.hibernate.SQL, and then one message for each value:
//
//	Hibernate: select p1_0.id from parcels p1_0 where p1_0.courier_id=?
//	TRACE org.hibernate.orm.jdbc.bind : binding parameter (1:INTEGER) <- [77]
//
// Up to version 6.1, that is "binding parameter [1] as [INTEGER] - [77]".
type hibernate struct{}

var (
	shownSQL    = lazyregexp.New(`(?:\bHibernate:|\[Hibernate\])(\s*$| +` + sqlStart + `)`)
	shownPrefix = lazyregexp.New(`Hibernate[:\]]$`)
	// loggedSQL passes over what a format may put after the logger's name: the thread, the level, or the method and the line.
	loggedSQL = lazyregexp.New(`(?:\b(?:hibernate|hib|o\.h|org\.h)\.SQL\b|\bDEBUG +\[?SQL[:\]]|\bDEBUG +SQL +-)` +
		`(?:[\s:|\]-]|\[[\w .:-]*\]|\([\w .:-]+-\d+\)|DEBUG|\.?logStatement|\d+)*?(` + sqlStart + `|$)`)
	bindingLine = lazyregexp.New(`\bbinding parameter [\[(]\d|\bBinding (?:\[.*\]|null) to parameter: \[\d`)

	binding = lazyregexp.New(`^binding parameter (?:\[(\d+)\] as \[([^\]]*)\]|\((\d+):([^)]*)\)) <?- `)
	// slowQuery is what log_slow_query writes, in its newer and its older form. A pool's wrapper may stand before the statement.
	slowQuery    = lazyregexp.New(`(?:Slow query took (\d+) milliseconds \[|SlowQuery: (\d+) milliseconds\. SQL: ')(?:\S+ wrapping )?`)
	slowQueryEnd = lazyregexp.New(`(?m)[\]']$`)
	// enumBinding is how version 5 logs an enum.
	enumBinding = lazyregexp.New(`^Binding (?:\[(.*)\]|null) to parameter: \[(\d+)\]`)
)

// unclaimed is the key of a statement from show_sql, which names no thread, until the first value does.
const unclaimed = "hibernate"

func (hibernate) begins(line string) int {
	return max(startOf(line, "Hibernate", shownSQL), startOf(line, "SQL", loggedSQL), startOf(line, "inding ", bindingLine), slowQueryAt(line))
}

func slowQueryAt(line string) int {
	if !strings.Contains(line, " milliseconds") || !slowQuery().MatchString(line) {
		return -1
	}
	return slowQuery().FindStringIndex(line)[0]
}

func (h hibernate) read(m message, s *stream) {
	if slowQueryAt(m.text) == 0 {
		h.readSlow(m, s)
		return
	}
	if strings.HasPrefix(m.text, "binding ") || strings.HasPrefix(m.text, "Binding ") {
		h.bind(m, s)
		return
	}
	c := &call{message: m, sql: m.text, placeholders: questionMarks}
	c.sql = s.statementIn(c)
	if !shownPrefix().MatchString(m.prefix) {
		s.hold("hibernate "+m.thread, c)
		return
	}
	// With both show_sql and the logger, each statement is written twice: first by the logger.
	for key, held := range s.held {
		justLogged := key != unclaimed && held.named == nil && !held.shown
		if justLogged && isSameText(held.sql, c.sql) {
			held.shown = true
			return
		}
	}
	before := s.held[unclaimed]
	c.crossed = before != nil && before.sql != c.sql && before.needs() > 0
	s.hold(unclaimed, c)
}

// readSlow gives its time to the statement that the thread has just logged. If statements are not logged, it is a call of its own.
func (hibernate) readSlow(m message, s *stream) {
	head := slowQuery().FindStringSubmatch(m.text)
	ms, text := number(head[1]+head[2]), m.text[len(head[0]):]
	if logged := cmp.Or(s.held[unclaimed], s.held["hibernate "+m.thread]); logged != nil {
		logged.ms = ms
		return
	}
	ends := slowQueryEnd().FindAllStringIndex(text, -1)
	if ends == nil {
		s.skip(m.place)
		return
	}
	c := &call{message: m, sql: text[:ends[len(ends)-1][0]], placeholders: questionMarks, ms: ms}
	s.send(c)
}

func isSameText(a, b string) bool { return a == b || sqltext.Shape(a) == sqltext.Shape(b) }

func (hibernate) bind(m message, s *stream) {
	position, v := readBinding(m.text)
	key := "hibernate " + m.thread
	c := s.held[key]
	if shown := s.held[unclaimed]; shown != nil && !c.waitsFor(position) {
		delete(s.held, unclaimed)
		shown.thread = m.thread
		s.hold(key, shown)
		c = shown
	} else if c.isBound(position) {
		// A further row of a batch, or a statement that is run again without being logged again.
		again := *c
		again.named, again.batched = nil, command.FirstWord(c.sql) != "SELECT"
		s.hold(key, &again)
		c = &again
	}
	// Values without a statement are counted once, at the first.
	if position == "" || c == nil && position == "1" {
		s.skip(m.place)
	}
	if position == "" || c == nil {
		return
	}
	if c.named == nil {
		c.named = map[string]value{}
	}
	if c.crossed {
		v = value{}
	}
	c.named[position] = v
}

// isBound reports whether a call, which may be nil, has a value at a position.
func (c *call) isBound(position string) bool {
	if c == nil {
		return false
	}
	_, found := c.named[position]
	return found
}

func (c *call) waitsFor(position string) bool {
	return c != nil && !c.isBound(position) && len(c.named) < c.needs()
}

// readBinding returns a parameter's number and its value, or "" if the message is damaged.
func readBinding(text string) (position string, v value) {
	if enum := enumBinding().FindStringSubmatch(text); enum != nil {
		if enum[1] == "" {
			return enum[2], null
		}
		return enum[2], textValue(enum[1])
	}
	head := binding().FindStringSubmatch(text)
	if head == nil {
		return "", value{}
	}
	position, kind, rest := head[1]+head[3], head[2]+head[4], text[len(head[0]):]
	content, closed := bracketed(rest)
	switch {
	case strings.HasPrefix(rest, "<null>") || closed && content == "null":
		return position, null
	case !closed:
		return position, value{}
	default:
		return position, javaValue(content, kind)
	}
}

var closingBracket = lazyregexp.New(`(?m)\]>?[ \t]*$`)

// bracketed returns the value between the brackets that a text starts with. A value may have line breaks and brackets of its own.
// So where several lines end in a bracket, only one that leaves the brackets in pairs is sure to be the end.
func bracketed(text string) (content string, closed bool) {
	if !strings.HasPrefix(text, "[") {
		return "", false
	}
	ends := closingBracket().FindAllStringIndex(text, 100)
	for _, end := range ends {
		content = text[1:end[0]]
		if len(ends) == 1 || strings.Count(content, "[") == strings.Count(content, "]") {
			return content, true
		}
	}
	return "", false
}

func (hibernate) eagerLoading() string {
	return "in Hibernate, with JOIN FETCH, an entity graph or @BatchSize"
}
