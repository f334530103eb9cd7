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
	spellings map[int]string // as the source has each number
}

func numberParams(source string) (numbered, error) {
	bound, err := sqltext.Bind(source, nil)
	if err != nil {
		return numbered{}, err
	}
	n := numbered{params: bound.Params, spellings: map[int]string{}}
	copied := 0
	for _, use := range bound.Uses {
		number := slices.Index(bound.Params, use.Name) + 1
		n.spellings[number] = source[use.Start:use.End]
		n.text += source[copied:use.Start]
		if endsInWord(n.text) {
			n.text += " "
		}
		n.text += "$" + strconv.Itoa(number)
		copied = use.End
	}
	n.text += source[copied:]
	return n, nil
}

func endsInWord(text string) bool {
	return text != "" && strings.ContainsAny(strings.ToLower(text[len(text)-1:]), "abcdefghijklmnopqrstuvwxyz0123456789_")
}

// asWritten gives the parameters of edited text their own spelling again. Those that are known by their turn, as ? is,
// stay numbered if one has moved or is used twice. It reports false if one is gone.
func (n numbered) asWritten(text string) (string, bool) {
	var names []string
	source := sqltext.Substitute(text, func(number int) string {
		names = append(names, n.params[number-1])
		return n.spellings[number]
	})
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) != len(n.spellings) {
		return "", false
	}
	for _, candidate := range []string{source, text} {
		bound, err := sqltext.Bind(candidate, nil)
		if err == nil && slices.EqualFunc(bound.Uses, names, func(use sqltext.Use, name string) bool { return use.Name == name }) {
			return candidate, true
		}
	}
	return "", false
}
