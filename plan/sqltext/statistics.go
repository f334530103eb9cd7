package sqltext

import (
	"regexp"
	"strings"
)

// OneLine returns SQL without its comments and line breaks.
func OneLine(sql string) string {
	tokens, err := Tokens(sql)
	if err != nil {
		return strings.Join(strings.Fields(sql), " ")
	}
	var line strings.Builder
	end := 0
	for _, t := range withoutComments(tokens) {
		if t.Start > end && end > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(sql[t.Start:t.End])
		end = t.End
	}
	return line.String()
}

var (
	typedParameter   = regexp.MustCompile(`(?i)\b(interval|date|timestamptz|timestamp(?: with(?:out)? time zone)?|time|uuid|jsonb?) (\$\d+)`)
	extractParameter = regexp.MustCompile(`(?i)\bextract\s*\(\s*(\$\d+)\s+from\b`)
)

// FromStatistics mends the places where pg_stat_statements puts a parameter that the grammar does not allow.
func FromStatistics(sql string) string {
	sql = typedParameter.ReplaceAllString(strings.TrimSpace(WithoutExplain(sql)), "CAST($2 AS $1)")
	return extractParameter.ReplaceAllString(sql, `pg_catalog."extract"($1,`)
}
