package sqltext

import (
	"strings"
)

// Shape returns SQL on one line without its constants and comments, and with each list of
// constants cut to one, so that runs of the same query read the same. A column's position, as in ORDER BY 2, is no constant.
func Shape(sql string) string {
	w, err := wordsOf(sql)
	if err != nil {
		return strings.Join(strings.Fields(sql), " ")
	}
	var words []string
	for i, t := range w.tokens {
		word := w.word(i)
		if t.isValue() && !isPosition(words, word, w.tokens[i+1:]) {
			word = "?"
		}
		if word == "?" && endsInList(words) {
			words = words[:len(words)-1]
		} else if word != ";" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// endsInList reports whether the words so far end in a value and a comma, so that another value continues a list.
func endsInList(words []string) bool {
	n := len(words)
	return n >= 2 && words[n-2] == "?" && words[n-1] == ","
}

// OneLine returns SQL without its comments and line breaks.
func OneLine(sql string) string {
	w, err := wordsOf(sql)
	if err != nil {
		return strings.Join(strings.Fields(sql), " ")
	}
	var line strings.Builder
	for i := range w.tokens {
		if i > 0 && !w.touchesNext(i-1) {
			line.WriteByte(' ')
		}
		line.WriteString(w.text(i))
	}
	return line.String()
}
