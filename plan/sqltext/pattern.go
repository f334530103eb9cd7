package sqltext

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
)

// A Value is what stands at one place of a Pattern: a constant, a parameter, or a list of them.
type Value struct {
	Param  string // its name, if it is one parameter
	Beside string // the column or the keyword that it follows
	Text   string // without quotes; a list has commas between its items
	Known  bool   // false if it is masked, or is a parameter without a value
}

// Pattern returns a text that is the same for all runs of one query, and the values that this run has in it.
// Unlike Shape it is not for a reader, and is stored in no baseline. It takes $1, @id, -7, '7'::int and true all for a value.
func Pattern(sql string, params map[string]string) (pattern string, values []Value) {
	bound, err := Bind(sql, slices.Collect(maps.Keys(params)))
	if err != nil {
		return Shape(sql), nil
	}
	w, err := wordsOf(bound.SQL)
	if err != nil {
		return Shape(sql), nil
	}
	var words []string
	var items [][]string // of each of the values
	beside := ""
	for i := 0; i < len(w.tokens); {
		value, next := w.valueAt(i, bound.Params, params)
		switch {
		case next == i || isPosition(words, w.text(i), w.tokens[i+1:]):
			next = i + 1
			if w.text(i) != ";" {
				words = append(words, w.name(i))
			}
			if w.namesValues(i) {
				beside = w.text(i)
			}
		case endsInList(words):
			last := len(values) - 1
			words, items[last] = words[:len(words)-1], append(items[last], value.Text)
			values[last].Param, values[last].Known = "", values[last].Known && value.Known
		default:
			value.Beside = beside
			words, values, items = append(words, "?"), append(values, value), append(items, []string{value.Text})
		}
		i = next
	}
	for i := range values {
		values[i].Text = strings.Join(items[i], ", ")
	}
	return strings.Join(words, " "), values
}

// name returns token i in lower case, unless quotes keep its case.
func (w wordList) name(i int) string {
	if strings.HasPrefix(w.text(i), `"`) {
		return w.text(i)
	}
	return w.word(i)
}

// namesValues reports whether token i can tell a reader which value is meant.
func (w wordList) namesValues(i int) bool {
	t := w.tokens[i]
	isColumn := t.isName() && w.text(i+1) != "("
	return isColumn || t.Is(pg.Token_LIMIT, pg.Token_OFFSET)
}

// valueAt reads a value with its sign and its type, and returns the token after it. That is i if no value starts there.
func (w wordList) valueAt(i int, names []string, params map[string]string) (value Value, next int) {
	at, sign := i, ""
	switch {
	case w.text(i) == "-" && !w.endsOperand(i-1):
		at, sign = i+1, "-"
	case slices.Contains([]string{"date", "time", "timestamp", "timestamptz", "interval"}, w.word(i)):
		at = i + 1
	}
	if at == len(w.tokens) {
		return value, i
	}
	text := w.text(at)
	isTruth := (w.word(at) == "true" || w.word(at) == "false") && w.word(at-1) != "is" && w.word(at-2) != "is"
	switch {
	case w.tokens[at].Kind == Parameter:
		value.Param = paramName(text, names)
		text, value.Known = params[value.Param]
		value.Known = value.Known && text != Mask
	case w.tokens[at].Kind == Literal || isTruth:
		value.Known = text != Mask
		if quoted, ok := strings.CutPrefix(text, "'"); ok {
			text = strings.ReplaceAll(strings.TrimSuffix(quoted, "'"), "''", "'")
		}
	default:
		return value, i
	}
	value.Text, next = sign+text, at+1
	if w.text(next) == "::" && next+1 < len(w.tokens) {
		next += 2
	}
	return value, next
}

// endsOperand reports whether a minus after token i subtracts, and so is not the sign of a number.
func (w wordList) endsOperand(i int) bool {
	if i < 0 {
		return false
	}
	t := w.tokens[i]
	return t.isName() || t.isValue() || t.Is(CloseBracket, closeSquare)
}

// paramName returns the name that Bind found for a numbered parameter, such as $2.
func paramName(numbered string, names []string) string {
	number, err := strconv.Atoi(numbered[1:])
	if err != nil || number < 1 || number > len(names) {
		return numbered
	}
	return names[number-1]
}
