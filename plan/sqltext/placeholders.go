package sqltext

import (
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
)

// findPlaceholders returns the parameters of drivers and psql: :name, :'name' and %(name)s, and ? and %s, which are numbered in turn.
// Their marks also mean something in SQL, but only after a value, where no parameter can stand. So SQL that is valid stays as it is.
func (w wordList) findPlaceholders() (uses []Use) {
	// Beside $1, the numbers would be ambiguous.
	numbered := slices.ContainsFunc(w.tokens, func(t Token) bool { return t.Kind == Parameter })
	count, end := 0, 0
	for i, t := range w.tokens {
		endsInMark := t.Kind == Other && strings.ContainsAny(w.sql[max(t.Start, t.End-1):t.End], ":?%")
		if !endsInMark || t.Start < end {
			continue
		}
		name, last, ok := w.placeholderAt(i)
		if !ok || name == "" && numbered {
			continue
		}
		if name == "" {
			count++
			name = strconv.Itoa(count)
		}
		end = w.tokens[last].End
		uses = append(uses, Use{Start: t.End - 1, End: end, Name: name})
	}
	return uses
}

// placeholderAt returns the name and the last token of the placeholder whose mark ends token i.
func (w wordList) placeholderAt(i int) (name string, last int, ok bool) {
	text := w.text(i)
	operator, mark := text[:len(text)-1], text[len(text)-1]
	mayPrecedeParameter := operator == "<" || slices.Contains(beforeParameter, operator)
	if !mayPrecedeParameter || operator == "" && w.followsValue(i) {
		return "", 0, false
	}
	tight := w.touchesNext(i)
	switch {
	case mark == '?' && tight && w.tokens[i+1].ID == pg.Token_ICONST:
		return w.text(i + 1), i + 1, true
	case mark == '?':
		return "", i, true
	case !tight:
	case mark == '%' && w.text(i+1) == "s":
		return "", i + 1, true
	case mark == '%' && w.has(i+1, "(", "", ")") && w.text(i+4) == "s":
		return w.text(i + 2), i + 4, true
	case mark == ':' && !w.startsSlice(i) && !strings.HasPrefix(w.text(i+1), `"`):
		next := w.tokens[i+1]
		name = strings.Trim(w.text(i+1), "'")
		return name, i + 1, name != "" && (next.WordLike || next.Is(pg.Token_SCONST, pg.Token_ICONST))
	}
	return "", 0, false
}

// beforeValue lists the words that a value follows, but that may also name a column.
var beforeValue = []string{"between", "by", "escape", "first", "next", "zone", "rows", "range", "groups"}

// endsOfValue lists the reserved words that are a value, or end one.
var endsOfValue = []string{"end", "null", "true", "false", "user"}

// followsValue reports whether token i comes after the end of a value, and so is an operator or parts a slice.
func (w wordList) followsValue(i int) bool {
	if i == 0 {
		return false
	}
	switch before, word := w.tokens[i-1], w.word(i-1); {
	case before.isValue(), word == ")", word == "]", word == ".":
		return true
	case !before.WordLike:
		return word == "?" && w.text(i-2) != "?" && !w.followsValue(i-1)
	case w.text(i-2) == ".", slices.Contains(endsOfValue, word), strings.HasPrefix(word, "current_"):
		return true
	case slices.Contains(beforeValue, word):
		return !w.isKeyword(i - 1)
	default:
		return !before.Reserved
	}
}

// isKeyword tells "x BETWEEN" or "TIME ZONE" from a column of that name, which would start a value.
func (w wordList) isKeyword(i int) bool {
	before := w.word(i - 1)
	if i == 0 || slices.Contains([]string{"fetch", "order", "group", "asc", "desc"}, before) {
		return true
	}
	if before == "not" {
		return w.word(i) == "between"
	}
	t := w.tokens[i-1]
	mayBeName := t.WordLike && !t.Reserved && !t.Is(pg.Token_BY, pg.Token_BETWEEN)
	endsValue := t.Kind == Literal || t.Is(CloseBracket, closeSquare) || before == "?"
	return mayBeName || endsValue
}

// startsSlice reports whether token i is the colon of a[:n].
func (w wordList) startsSlice(i int) bool {
	return w.text(i-1) == "[" && w.word(i-2) != "array"
}
