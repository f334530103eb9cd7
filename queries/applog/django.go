package applog

import (
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
)

// django reads the logger django.db.backends. The driver has put the values into the statement already:
//
//	(0.048) SELECT "parcels"."id" FROM "parcels" WHERE "parcels"."courier_id" = 77; args=(77,); alias=default
type django struct{}

var (
	djangoLine = lazyregexp.New(`\B\(\d+\.\d{3}\) (?:\s*` + sqlStart + `|.*; args=|$)|^\(\d+\.\d{3}\)$`)
	djangoArgs = lazyregexp.New(`;\s+args=`)
)

func (django) begins(line string) int {
	// Few lines have a bracket four places after a point, so this spares most of them the pattern.
	for before := range strings.SplitAfterSeq(line, ")") {
		if point := len(before) - len(".000)"); point >= 0 && before[point] == '.' {
			return startOf(line, ")", djangoLine)
		}
	}
	return -1
}

func (django) read(m message, s *stream) {
	seconds, text, _ := strings.Cut(m.text[1:], ")")
	c := &call{message: m, sql: strings.TrimSpace(text), placeholders: dollars, ms: 1000 * number(seconds)}
	code := sqltext.Blanked(text)
	args := djangoArgs().FindStringIndex(code)
	switch {
	case args != nil:
		c.sql = text[:args[0]]
		// A driver that binds on the server, or an executemany, can leave the placeholders in.
		if strings.Contains(code[:args[0]], "%s") || strings.Contains(code[:args[0]], ")s") {
			c.placeholders = percents
			c.listed, c.named = pythonParameters(text[args[1]:])
		}
	case !strings.HasSuffix(c.sql, ";"):
		s.skip(m.place) // it is cut short, and what is left may be another query that still runs
		return
	}
	s.send(c)
}

func (django) eagerLoading() string { return "in Django, with select_related or prefetch_related" }
