package applog

import (
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
)

// sqlAlchemy reads the logger sqlalchemy.engine, which writes a statement and then its values:
//
//	INFO sqlalchemy.engine.Engine SELECT parcels.id FROM parcels WHERE parcels.courier_id = %(courier_id_1)s
//	INFO sqlalchemy.engine.Engine [generated in 0.00021s] {'courier_id_1': 77}
//
// Before version 1.4, nothing stands before the values.
type sqlAlchemy struct{}

const cacheBadge = `\[(?:generated in|cached since|raw sql|no key|caching disabled|dialect \S+ does not|insertmanyvalues)[^\]]*\]`

var (
	// engineLine passes over what a format may put after the logger's name: the level, the thread, or the file and the line.
	engineLine = lazyregexp.New(`sqlalchemy\.engine[\w.]*(?:[\s:|\]-]|\[[\w .:-]*\]|(?:` + levels + `)\b|\w+\.py\b|_\w+|\d+)*?` +
		`(` + sqlStart + `|` + cacheBadge + `|\[SQL parameters hidden|\[?[{(]|$)`)
	badgeLine    = lazyregexp.New(cacheBadge + ` [\[({]`)
	engineValues = lazyregexp.New(`^(?:` + cacheBadge + `\s*)?`)
	// engineTransaction has no line of values, and may have a remark: BEGIN (implicit).
	engineTransaction = lazyregexp.New(`^(?:BEGIN|COMMIT|ROLLBACK)\b`)
)

func (sqlAlchemy) begins(line string) int {
	if at := startOf(line, "sqlalchemy.engine", engineLine); at >= 0 {
		return at
	}
	return startOf(line, "s] ", badgeLine)
}

func (sqlAlchemy) read(m message, s *stream) {
	key := "sqlalchemy " + m.thread
	held := s.held[key]
	if word := engineTransaction().FindString(m.text); word != "" {
		s.send(&call{message: m, sql: word, placeholders: dollars})
		return
	}
	if statementStart().MatchString(m.text) {
		c := &call{message: m, sql: m.text, placeholders: percents}
		if dollars().MatchString(sqltext.Blanked(m.text)) { // asyncpg
			c.placeholders = dollars
		}
		c.sql = s.statementIn(c)
		waits := held != nil && !held.sent
		// With echo=True and a handler of the application's own, each message is written twice.
		if waits && held.sql == c.sql {
			return
		}
		c.crossed = waits && held.needs() == c.needs()
		s.hold(key, c)
		return
	}
	if held == nil {
		s.skip(m.place)
		return
	}
	if held.sent {
		return // the second copy, or the values of a statement that was counted without them
	}
	listed, named := pythonParameters(m.text[len(engineValues().FindString(m.text)):])
	if !held.crossed {
		held.listed, held.named = listed, named
	}
	held.batched = strings.Contains(m.text, "insertmanyvalues")
	s.send(held)
}

func (sqlAlchemy) eagerLoading() string { return "in SQLAlchemy, with selectinload or joinedload" }
