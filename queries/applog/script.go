package applog

import (
	"strconv"
	"strings"
)

// Comment returns the comment that gives a query its values in a file of SQL, with a line break, or "" if it has none.
// A value that no comment can hold is left out.
func (q *Query) Comment() string {
	var assignments []string
	hasBreak := false
	for _, value := range q.Values {
		hasBreak = hasBreak || strings.ContainsAny(value, "\r\n")
	}
	for i := range len(q.Values) + len(q.Open) {
		name := strconv.Itoa(i + 1)
		value, has := q.Values[name]
		endsComment := hasBreak && (strings.Contains(value, "*/") || strings.Contains(value, "/*"))
		switch {
		case !has || endsComment:
		case value == null.text:
			assignments = append(assignments, name+" = NULL")
		default:
			assignments = append(assignments, name+" = '"+strings.ReplaceAll(value, "'", "''")+"'")
		}
	}
	switch list := strings.Join(assignments, ", "); {
	case list == "":
		return ""
	case hasBreak:
		return "/* params: " + list + " */\n"
	default:
		return "-- params: " + list + "\n"
	}
}
