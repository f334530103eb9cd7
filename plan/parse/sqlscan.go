package parse

import "strings"

// A nesting tracks the quotes and brackets that are open in SQL text.
type nesting struct {
	quote byte
	depth int
}

func (n nesting) open() bool { return n.quote != 0 || n.depth > 0 }

func (n *nesting) step(c byte) {
	switch {
	case n.quote != 0:
		if c == n.quote {
			n.quote = 0
		}
	case c == '\'' || c == '"':
		n.quote = c
	case c == '(' || c == '[':
		n.depth++
	case c == ')' || c == ']':
		n.depth--
	}
}

func (n nesting) after(text string) nesting {
	for i := range len(text) {
		// Of the characters that matter, only the square brackets come after ")".
		if c := text[i]; c <= ')' || c == '[' || c == ']' {
			n.step(c)
		}
	}
	return n
}

// cutOutside is strings.Cut for a separator that is outside quotes and brackets.
func cutOutside(text, separator string) (before, after string, found bool) {
	var state nesting
	for i := range len(text) {
		if text[i] == separator[0] && !state.open() && strings.HasPrefix(text[i:], separator) {
			return text[:i], text[i+len(separator):], true
		}
		state.step(text[i])
	}
	return text, "", false
}

// splitList splits expressions at the commas between them.
func splitList(text string) []string {
	var items []string
	for more := text != ""; more; {
		var item string
		item, text, more = cutOutside(text, ", ")
		items = append(items, item)
	}
	return items
}

// unquote returns the name that an identifier spells.
func unquote(text string) string {
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		return text
	}
	return strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
}
