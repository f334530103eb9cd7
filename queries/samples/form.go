package samples

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/db"
)

// A Form is how a column's value is turned into one that suits a test of the column.
type Form struct {
	Key    string `yaml:"key,omitempty"`  // to take from a JSON document
	Case   string `yaml:"case,omitempty"` // lower or upper
	Prefix bool   `yaml:"prefix,omitempty"`
	List   bool   `yaml:"list,omitempty"`
	// Element takes the first element of an array, Hex spells bytes as decode reads them, and Word takes a text's longest word.
	Element bool `yaml:"element,omitempty"`
	Hex     bool `yaml:"hex,omitempty"`
	Word    bool `yaml:"word,omitempty"`
}

func formOf(test sqltree.ColumnTest) Form {
	// A pattern with no wildcard is an equality, which an index may serve that no real pattern could use.
	prefix := strings.HasPrefix(test.Operator, "~~") && test.Param > 0 && !test.Part
	return Form{Key: test.Key, Case: test.Function, Prefix: prefix, List: test.List, Element: test.Element, Hex: test.Hex, Word: test.Word}
}

// of returns the SQL for the value that the form starts from.
func (f Form) of(column string) string {
	if f.Element {
		return column + "[1]"
	}
	return column
}

func longestWord(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.MaxFunc(append(words, ""), func(a, b string) int { return len(a) - len(b) })
}

var wildcards = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

// apply fails for a JSON document that lacks the key.
func (f Form) apply(held string) (string, bool) {
	text := held
	if f.Key != "" {
		var members map[string]json.RawMessage
		_ = json.Unmarshal([]byte(held), &members) // what is no object has no key
		text = string(members[f.Key])
		if text == "" || text == "null" {
			return "", false
		}
		_ = json.Unmarshal(members[f.Key], &text) // only a string loses its quotes
	}
	if f.Hex {
		text = strings.TrimPrefix(text, `\x`)
	}
	if f.Word {
		text = longestWord(text)
	}
	switch f.Case {
	case "lower":
		text = strings.ToLower(text)
	case "upper":
		text = strings.ToUpper(text)
	}
	if f.Prefix {
		text = wildcards.Replace(text) + "%"
	}
	if f.List {
		text = db.Texts([]string{text})
	}
	return text, true
}
