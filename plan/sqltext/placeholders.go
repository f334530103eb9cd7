package sqltext

import (
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
)

// A placeholderFinder finds the parameters of drivers and psql. Their marks also mean something in
// SQL, but only after a value, where no parameter can stand. So SQL that is valid stays as it is.
type placeholderFinder struct{ wordList }

// findPlaceholders returns the uses of :name, :'name' and %(name)s, and of ? and %s, which are numbered in turn.
func findPlaceholders(sql string, tokens []Token) []Use {
	f := placeholderFinder{wordList{sql, tokens}}
	// Beside $1, the numbers would be ambiguous.
	numbered := slices.ContainsFunc(tokens, func(t Token) bool { return t.Kind == Parameter })
	var uses []Use
	count := 0
	for i, t := range tokens {
		if !strings.ContainsAny(sql[max(t.Start, t.End-1):t.End], ":?%") || t.Kind != Other || len(uses) > 0 && t.Start < uses[len(uses)-1].End {
			continue
		}
		name, last, ok := f.at(i)
		if !ok || name == "" && numbered {
			continue
		}
		if name == "" {
			count++
			name = strconv.Itoa(count)
		}
		uses = append(uses, Use{Start: t.End - 1, End: tokens[last].End, Name: name})
	}
	return uses
}

// at returns the name and the last token of the placeholder whose mark ends token i.
func (f placeholderFinder) at(i int) (name string, last int, ok bool) {
	text := f.text(i)
	operator, mark := text[:len(text)-1], text[len(text)-1]
	if operator != "<" && !slices.Contains(beforeParameter, operator) || operator == "" && f.followsValue(i) {
		return "", 0, false
	}
	tight := i+1 < len(f.tokens) && f.tokens[i+1].Start == f.tokens[i].End
	switch {
	case mark == '?' && tight && f.tokens[i+1].ID == pg.Token_ICONST:
		return f.text(i + 1), i + 1, true
	case mark == '?':
		return "", i, true
	case !tight:
	case mark == '%' && f.text(i+1) == "s":
		return "", i + 1, true
	case mark == '%' && f.text(i+1) == "(" && f.text(i+3) == ")" && f.text(i+4) == "s":
		return f.text(i + 2), i + 4, true
	case mark == ':' && !f.startsSlice(i) && !strings.HasPrefix(f.text(i+1), `"`):
		next := f.tokens[i+1]
		name = strings.Trim(f.text(i+1), "'")
		return name, i + 1, name != "" && (next.WordLike || next.ID == pg.Token_SCONST || next.ID == pg.Token_ICONST)
	}
	return "", 0, false
}

// beforeValue lists the words that a value follows, but that may also name a column.
var beforeValue = []string{"between", "by", "escape", "first", "next", "zone", "rows", "range", "groups"}

// followsValue reports whether token i comes after the end of a value, and so is an operator or parts a slice.
func (f placeholderFinder) followsValue(i int) bool {
	if i == 0 {
		return false
	}
	switch before, word := f.tokens[i-1], f.word(i-1); {
	case before.Kind == Literal, before.Kind == Parameter, word == ")", word == "]", word == ".":
		return true
	case !before.WordLike:
		return word == "?" && f.text(i-2) != "?" && !f.followsValue(i-1)
	case f.text(i-2) == ".", word == "end", word == "null", word == "true", word == "false", word == "user", strings.HasPrefix(word, "current_"):
		return true
	case slices.Contains(beforeValue, word):
		return !f.isKeyword(i - 1)
	default:
		return !before.Reserved
	}
}

// isKeyword tells "x BETWEEN" or "TIME ZONE" from a column of that name, which would start a value.
func (f placeholderFinder) isKeyword(i int) bool {
	before := f.word(i - 1)
	if i == 0 || slices.Contains([]string{"fetch", "order", "group", "asc", "desc"}, before) {
		return true
	}
	if before == "not" {
		return strings.EqualFold(f.text(i), "between")
	}
	t := f.tokens[i-1]
	return t.Kind == Literal || t.WordLike && !t.Reserved && before != "by" && before != "between" || before == ")" || before == "]" || before == "?"
}

// startsSlice reports whether token i is the colon of a[:n].
func (f placeholderFinder) startsSlice(i int) bool {
	return f.text(i-1) == "[" && !strings.EqualFold(f.text(i-2), "array")
}
