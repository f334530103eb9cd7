package sqltext

import (
	"strings"
)

// Shape returns SQL on one line without its constants and comments, and with each list of
// constants cut to one, so that runs of the same query read the same.
func Shape(sql string) string {
	tokens, err := Tokens(sql)
	if err != nil {
		return strings.Join(strings.Fields(sql), " ")
	}
	var words []string
	for _, t := range WithoutComments(tokens) {
		word := strings.ToLower(sql[t.Start:t.End])
		if t.Kind == Literal || t.Kind == Parameter {
			word = "?"
		}
		if n := len(words); word == "?" && n >= 2 && words[n-1] == "," && words[n-2] == "?" {
			words = words[:n-1]
		} else if word != ";" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// OneLine returns SQL without its comments and line breaks.
func OneLine(sql string) string {
	tokens, err := Tokens(sql)
	if err != nil {
		return strings.Join(strings.Fields(sql), " ")
	}
	var line strings.Builder
	end := 0
	for _, t := range WithoutComments(tokens) {
		if t.Start > end && end > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(sql[t.Start:t.End])
		end = t.End
	}
	return line.String()
}
