package applog

import (
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

// rails reads Active Record's log, and the first line of what its explain prints:
//
//	Parcel Load (48.1ms)  SELECT "parcels".* FROM "parcels" WHERE "parcels"."courier_id" = $1  [["courier_id", 77]]
type rails struct{}

const railsTime = `\((\d+(?:\.\d+)?)ms\)(?: \(db time ([\d.]+)ms\))?`

var (
	railsLine = lazyregexp.New(`\(\d+(?:\.\d+)?ms\)(?: \(db time [\d.]+ms\))?(?:  | ` + sqlStart + `)`)
	// railsBreak is a line whose statement begins on the next one, once an editor has trimmed its spaces.
	railsBreak = lazyregexp.New(`(?:^\s*|\b(?:Load|SQL) )(\([\d.]+ms\))$`)
	// railsBare is a statement with its values, but without the name and the time.
	railsBare = lazyregexp.New(`^(?:=> )?\s*((?:EXPLAIN|SELECT|WITH|INSERT|UPDATE|DELETE) .*\$1\b.* \[\[(?:"\w*"|nil), .*\]\])\s*$`)
	railsHead = lazyregexp.New(`^(?:` + railsTime + `|EXPLAIN for:)?`)

	railsCache = lazyregexp.New(`\bCACHE\b`)
	railsBinds = lazyregexp.New(`\s\[\[(?:"|nil,)`)
	// rubyTime is how Rails 4 and 5.0 write a date or a time: Wed, 30 Dec 2026 10:00:00 UTC +00:00.
	rubyTime = lazyregexp.New(`^[A-Z][a-z]{2}, (\d\d [A-Z][a-z]{2} \d{4})(?:( [\d:.]+) \S+( [+-][\d:]+))?$`)
)

func (rails) begins(line string) int {
	for _, at := range []int{startOf(line, "ms)", railsLine), startOf(line, "ms)", railsBreak), startOf(line, " [[", railsBare)} {
		if at >= 0 {
			return at
		}
	}
	return -1
}

func (rails) read(m message, s *stream) {
	if railsCache().MatchString(m.prefix) {
		s.log.cached++
		return
	}
	head := railsHead().FindStringSubmatch(m.text)
	c := &call{message: m, placeholders: dollars, ms: max(number(head[1]), number(head[2]))}
	sql, binds, found := cutList(m.text[len(head[0]):], railsBinds())
	c.sql, c.listed = sql, valuesOf(binds, railsBind)
	if !found {
		c.sql = s.statementIn(c)
	}
	s.send(c)
}

func (rails) eagerLoading() string { return "in Rails, with includes or preload" }

// railsBind reads a pair of a column's name and a value.
func railsBind(pair string) value {
	_, text, _ := strings.Cut(strings.TrimSuffix(pair, "]"), ", ")
	return rubyValue(text)
}

func rubyValue(text string) value {
	if text == `"<NULL binary data>"` {
		return null
	}
	if parts := rubyTime().FindStringSubmatch(text); parts != nil {
		return textValue(parts[1] + parts[2] + parts[3])
	}
	return literal(text, rubyValue)
}
