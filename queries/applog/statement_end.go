package applog

import (
	"errors"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
)

var (
	// clauseStart matches a line that is surely a part of a statement.
	clauseStart = lazyregexp.New(`^\s*(?:(?:FROM|WHERE|AND|OR|ON|JOIN|LEFT|RIGHT|INNER|GROUP|ORDER|HAVING|LIMIT|OFFSET|UNION|RETURNING)\b|` +
		`(?:from|where|and|or|on|join|left|right|inner|group|order|having|limit|offset|union|returning)\b)`)
	// lastNoise matches a last line that would pass for SQL: a rule, or a capitalised word that would be read as an alias.
	lastNoise = lazyregexp.New(`\n(?:\s*--.*|[A-Z][a-z]+|[a-z]{3,}ed)\s*$`)
)

// statementIn returns the call's SQL without the lines of other output that follow it. Nothing in the log
// marks where it ends, so PostgreSQL's parser decides. A damaged statement is returned whole, to be counted.
func (s *stream) statementIn(c *call) string {
	whole := strings.TrimSpace(c.sql)
	if !strings.Contains(whole, "\n") {
		return whole
	}
	if known, seen := s.trimmed[whole]; seen {
		return known
	}
	sql := c.parsableLines(whole)
	if clauseStart().MatchString(whole[len(sql):]) {
		sql = whole // a shorter statement would be another query
	}
	if len(s.trimmed) < mostTexts && len(whole) < longestText {
		s.trimmed[whole] = sql
	}
	return sql
}

// parsableLines returns as many of a text's first lines as parse, or the whole text if none do.
func (c *call) parsableLines(whole string) string {
	const mostTries = 20
	sql, parsable := whole, whole
	for range mostTries {
		faultyLine := c.faultyLine(sql)
		if faultyLine < 0 {
			parsable = sql
			noise := lastNoise().FindStringIndex(sql)
			if noise == nil {
				break
			}
			sql = strings.TrimSpace(sql[:noise[0]])
			continue
		}
		if faultyLine == 0 || parsable != whole {
			break
		}
		sql = strings.TrimSpace(strings.Join(strings.SplitN(sql, "\n", faultyLine+1)[:faultyLine], "\n"))
	}
	return parsable
}

// faultyLine returns the line, from 0, at which the parser rejects a text with the call's kind of parameters, or -1.
func (c *call) faultyLine(sql string) int {
	trial := call{sql: sql, placeholders: c.placeholders, named: c.named}
	code := sqltext.Blanked(sql)
	places, keys := trial.findPlaceholders(code)
	sql = sqltext.WithTypedParameters(trial.numbered(code, 0, len(sql), places, keys, nil).sql)
	_, err := sqltext.Parse(sql)
	syntax, rejected := errors.AsType[*sqltext.SyntaxError](err)
	if !rejected {
		return -1
	}
	if syntax.Offset >= 0 {
		sql = sql[:min(len(sql), syntax.Offset)]
	}
	return strings.Count(sql, "\n")
}
