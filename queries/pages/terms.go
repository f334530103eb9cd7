package pages

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
)

// A term is one of the conditions that a plan joins with AND. It is sent back to the server, so it keeps the plan's own words:
// sqltree cannot write every expression out again.
type term struct {
	sql            string // without the scan's alias
	left, operator string
	isList         bool // the right side is ANY of several values
	isForeign      bool // it needs a value from elsewhere in the plan
}

// A scope tells a scan's own columns from those of the rest of its plan.
type scope struct{ own, others []string }

// words splits a plan's text, drops the scan's own alias, and reports whether it refers to anything else in the plan.
func (s scope) words(text string) (words []string, isForeign bool) {
	tokens, _ := sqltext.Tokens(text) // the server wrote it
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		word := text[t.Start:t.End]
		qualifies := i+1 < len(tokens) && text[tokens[i+1].Start:tokens[i+1].End] == "."
		if qualifies && slices.Contains(s.own, word) {
			i++
			continue
		}
		isOtherTable := qualifies && slices.Contains(s.others, word)
		isComputedElsewhere := t.Kind == sqltext.Parameter || word == "SubPlan" || word == "InitPlan"
		if isOtherTable || isComputedElsewhere {
			word, isForeign = foreignMark+word, true
		}
		if t.End < len(text) && text[t.End] == ' ' {
			word += " "
		}
		words = append(words, word)
	}
	return words, isForeign
}

// foreignMark can be in no plan, since PostgreSQL's text has no NUL.
const foreignMark = "\x00"

func join(words []string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.Join(words, ""), foreignMark, ""))
}

// splitAt cuts words at each that is outside all brackets and is a separator.
func splitAt(words []string, separates func(string) bool) (parts [][]string, separators []string) {
	depth, from := 0, 0
	for i, word := range words {
		switch word = strings.TrimSpace(word); {
		case word == "(" || word == "[":
			depth++
		case word == ")" || word == "]":
			depth--
		case depth == 0 && separates(word):
			parts, separators, from = append(parts, words[from:i]), append(separators, word), i+1
		}
	}
	return append(parts, words[from:]), separators
}

// unwrap takes off brackets that enclose everything.
func unwrap(words []string) []string {
	for len(words) > 2 && words[0] == "(" && !closesEarly(words) {
		words = words[1 : len(words)-1]
	}
	return words
}

// closesEarly reports whether the first bracket is closed before the last word.
func closesEarly(words []string) bool {
	depth := 0
	for _, word := range words[:len(words)-1] {
		depth += map[string]int{"(": 1, ")": -1}[strings.TrimSpace(word)]
		if depth == 0 {
			return true
		}
	}
	return false
}

var comparison = lazyregexp.New(`^(~?[<>]=?~?|=|IS)$`)

func (s scope) terms(condition string) (terms []term) {
	if condition == "" {
		return nil
	}
	words, _ := s.words(condition)
	parts, _ := splitAt(unwrap(words), func(word string) bool { return word == "AND" })
	for _, part := range parts {
		part = unwrap(part)
		t := term{sql: join(part), isForeign: strings.Contains(strings.Join(part, ""), foreignMark)}
		sides, operators := splitAt(part, comparison().MatchString)
		if len(operators) > 0 && len(sides[1]) > 0 {
			t.left, t.operator, t.isList = join(sides[0]), operators[0], sides[1][0] == "ANY "
		}
		if strings.HasSuffix(t.sql, " IS NULL") {
			t.operator = "="
		}
		terms = append(terms, t)
	}
	return terms
}

var (
	decoration = lazyregexp.New(`::("[^"]+"|[\w. ]+)(\[\])?|[() ]`)
	rowStart   = lazyregexp.New(`^ROW\(([^,]+),.*`)
)

// tests reports whether the term's left side is a key. The plan and the catalog differ in casts and brackets.
func (t term) tests(key string) bool {
	left := rowStart().ReplaceAllString(t.left, "$1")
	return t.left != "" && decoration().ReplaceAllString(left, "") == decoration().ReplaceAllString(key, "")
}

func allOf(terms []term) string {
	parts := []string{"true"}
	for _, t := range terms {
		parts = append(parts, "("+t.sql+")")
	}
	return strings.Join(parts, " AND ")
}
