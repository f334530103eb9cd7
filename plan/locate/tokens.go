package locate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/hotleaf/plan/sqltext"
)

type token struct {
	start, end int
	text       string // a name as the server folds it, or anything else in lower case
	name       bool   // it may name a table or a column
	literal    bool
	closer     int // for an opening bracket or CASE, the token that ends it
}

// A stretch is the tokens from one place up to another.
type stretch struct{ from, to int }

type tokens []token

// scan returns nil for text that does not scan.
func scan(sql string) tokens {
	scanned, _ := sqltext.Tokens(sql)
	var all tokens
	var open []int
	for _, t := range scanned {
		if t.Kind == sqltext.Comment || t.End == t.Start {
			continue
		}
		text := sql[t.Start:t.End]
		first, _ := utf8.DecodeRuneInString(text)
		next := token{start: t.Start, end: t.End, text: strings.ToLower(text), literal: t.Kind == sqltext.Literal || t.Kind == sqltext.Parameter}
		switch {
		case first == '"':
			next.text, next.name = t.Name(sql), true
		case next.literal:
			next.text = strings.Trim(text, "'")
		case first == '_' || unicode.IsLetter(first):
			next.name = t.Kind != sqltext.Keyword || all.is(len(all)-1, ".")
		}
		at := len(all)
		all = append(all, next)
		switch {
		case all.is(at, "(", "[") || all.is(at, "case") && !next.name:
			open = append(open, at)
		case len(open) == 0:
		case all.is(at, ")", "]"), all.is(at, "end") && all.is(open[len(open)-1], "case"):
			all[open[len(open)-1]].closer, open = at, open[:len(open)-1]
		}
	}
	return all
}

// is reports whether the token at a place, if there is one, is one of the words.
func (ts tokens) is(at int, words ...string) bool {
	if at < 0 || at >= len(ts) {
		return false
	}
	t := ts[at]
	isUnquoted := !t.literal && t.end-t.start == len(t.text)
	return isUnquoted && slices.Contains(words, t.text)
}

// after returns the place that follows a token and all that it encloses.
func (ts tokens) after(at int) int { return max(at, ts[at].closer) + 1 }

func (ts tokens) isSubquery(at int) bool {
	if !ts.is(at, "(") || ts[at].closer == 0 {
		return false
	}
	first := at + 1
	if ts.is(first, "(") && ts.is(ts.after(first), "union", "intersect", "except") {
		return true
	}
	return ts.is(first, "select", "with", "values", "insert", "update", "delete", "merge")
}

// bare strips the brackets that enclose a whole expression.
func (ts tokens) bare(s stretch) stretch {
	isEnclosed := func() bool { return s.to-s.from > 2 && ts.is(s.from, "(") && ts[s.from].closer == s.to-1 }
	for isEnclosed() && !ts.isSubquery(s.from) {
		s = stretch{s.from + 1, s.to - 1}
	}
	return s
}

// split cuts at a word, outside brackets.
func (ts tokens) split(s stretch, word string) (parts []stretch) {
	start, between := s.from, false
	for at := s.from; at < s.to; at = ts.after(at) {
		switch {
		case ts.is(at, "between"):
			between = word == "and"
		case !ts.is(at, word):
		case between:
			between = false
		default:
			parts, start = append(parts, stretch{start, at}), at+1
		}
	}
	return slices.DeleteFunc(append(parts, stretch{start, s.to}), func(part stretch) bool { return part.from >= part.to })
}

// terms returns the parts of a condition that must all hold.
func (ts tokens) terms(s stretch) (all []stretch) {
	parts := ts.split(ts.bare(s), "and")
	if len(parts) <= 1 {
		return parts
	}
	for _, part := range parts {
		all = append(all, ts.terms(part)...)
	}
	return all
}

type column struct{ table, name string }

// mentions is what an expression is made of, leaving out its subqueries.
type mentions struct {
	columns []column
	values  []string // constants and operators
}

// typeWords go on after the first word of a type's name.
var typeWords = []string{"varying", "precision", "with", "without", "time", "zone"}

func (ts tokens) mentions(s stretch) (m mentions) {
	const most = 50 // of a long list, the start is enough to know it by
	for at := s.from; at < s.to && len(m.columns)+len(m.values) < most; at++ {
		t := ts[at]
		switch {
		case ts.isSubquery(at):
			at = t.closer
			m.values = append(m.values, "subplan")
		case ts.is(at, "::"):
			at++
			for ts.is(at+1, typeWords...) {
				at++
			}
		case ts.is(at, "subplan", "initplan"):
			m.values = append(m.values, "subplan")
			at++
		case t.literal || strings.ContainsAny(t.text, "=<>&|") && !t.name:
			m.values = append(m.values, t.text)
		case !t.name, ts.is(at, "hashed", "nulls", "first", "last"):
		case ts.is(at+1, "(", "."), ts.is(at-1, "@", ":", "as"): // a function, a table, a parameter or a label
		case ts.is(at-1, ".") && at >= 2:
			if !ts.is(at-2, ")") {
				m.columns = append(m.columns, column{ts[at-2].text, t.text})
			}
		default:
			m.columns = append(m.columns, column{"", t.text})
		}
	}
	return m
}
