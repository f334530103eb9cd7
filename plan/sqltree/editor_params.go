package sqltree

import (
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/sqltext"
)

// numbered is a statement with $1, $2 and so on in place of its parameters, and otherwise as it was.
type numbered struct {
	text      string
	params    []string
	spellings map[string]string // as the source has each number
}

func number(source string) (numbered, error) {
	bound, err := sqltext.Bind(source, nil)
	if err != nil {
		return numbered{}, err
	}
	n := numbered{params: bound.Params, spellings: map[string]string{}}
	copied := 0
	for _, use := range bound.Uses {
		placeholder := "$" + strconv.Itoa(slices.Index(bound.Params, use.Name)+1)
		n.spellings[placeholder] = source[use.Start:use.End]
		n.text += source[copied:use.Start]
		if endsInWord(n.text) {
			n.text += " "
		}
		n.text, copied = n.text+placeholder, use.End
	}
	n.text += source[copied:]
	return n, nil
}

func endsInWord(text string) bool {
	return strings.TrimRight(strings.ToLower(text[max(0, len(text)-1):]), "abcdefghijklmnopqrstuvwxyz0123456789_") == "" && text != ""
}

// asWritten gives the parameters of edited text their own spelling again. Those that are known by their turn, as ? is,
// stay numbered if one has moved or is used twice. It reports false if one is gone.
func (n numbered) asWritten(text string) (string, bool) {
	tokens, _ := sqltext.Tokens(text) // it has parsed
	var source strings.Builder
	var names []string
	copied := 0
	for _, t := range tokens {
		if t.Kind != sqltext.Parameter {
			continue
		}
		placeholder := text[t.Start:t.End]
		at, _ := strconv.Atoi(placeholder[1:])
		source.WriteString(text[copied:t.Start] + n.spellings[placeholder])
		names, copied = append(names, n.params[at-1]), t.End
	}
	source.WriteString(text[copied:])
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) != len(n.spellings) {
		return "", false
	}
	for _, candidate := range []string{source.String(), text} {
		bound, err := sqltext.Bind(candidate, nil)
		if err == nil && slices.EqualFunc(bound.Uses, names, func(use sqltext.Use, name string) bool { return use.Name == name }) {
			return candidate, true
		}
	}
	return "", false
}
