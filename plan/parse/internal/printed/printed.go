// Package printed recovers EXPLAIN's output from the values that a program printed: rows as a
// list in JSON, Python, JavaScript or Ruby, one escaped string, or a decoded JSON plan.
package printed

import (
	"bytes"
	"slices"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/parse/internal/framing"
)

// An Output is what the server sent.
type Output struct {
	framing.Piece
	Shortened bool // the printer left a part out
	BrokenAt  int  // the line on which a row's quote is not closed, or 0
}

const (
	columnName = "QUERY PLAN"
	nodeKey    = "Node Type"
	lookahead  = 64 << 10
)

var (
	escapedLineEnd = lazyregexp.New(`\)(\\+r)?\\+n|\\n +(->|-\\+u003e|<Node|\\+u003c|Node Type)|\\"Node Type`)
	// opensList matches a line that leaves a list or a string to be continued.
	opensList = lazyregexp.New(`[\[(]$|^[\[({].*['",]$|['"] ?[+:]$`)
	// foldedPlan matches what Node shows of a plan that lies deeper than it prints.
	foldedPlan = lazyregexp.New(`(PLAN'|Plan): \[[ \[]*(Object|Array)\]`)
	// insideValue matches what stands before a string in a printed value, and not before a cell of CSV.
	insideValue = lazyregexp.New(`[\[({]|(:|=>?|│ *\d+ *│) *$`)
)

// Recover returns false unless the first sign of a plan in data stands in a printed value. It leaves data as it is.
func Recover(data []byte) (Output, bool) {
	sign := framing.FirstPlanSign(data[:min(len(data), lookahead)])
	if sign < 0 {
		folded := foldedPlan().Match(data[:min(len(data), lookahead)])
		return Output{Shortened: folded}, folded
	}
	start := bytes.LastIndexByte(data[:sign], '\n') + 1
	isJSON := bytes.HasPrefix(data[sign:], []byte(nodeKey+`":`))
	if isJSON && !bytes.ContainsRune(data[start:sign], '\'') {
		return Output{}, false
	}
	line, _, _ := bytes.Cut(data[start:], []byte{'\n'})
	tokens := tokenize(line)
	i := slices.IndexFunc(tokens, func(t token) bool { return t.kind >= quoted && t.start <= sign-start && sign-start < t.end })
	switch {
	case i < 0 && escapedLineEnd().Match(line):
		number := 1 + bytes.Count(data[:start], []byte{'\n'})
		return Output{Piece: framing.Piece{Text: []byte(unescape(line)), Lines: []int{number}}}, true
	case i < 0:
		return Output{}, false
	case tokens[i].text == nodeKey && isKey(tokens, i) && !isJSON:
		return documents(tokenize(data)), true
	case tokens[i].text == nodeKey:
		return Output{}, false
	}
	before := line[:tokens[i].start]
	if !escapedLineEnd().Match(line) && !insideValue().Match(before) && !followsBracket(data[:start+len(before)]) {
		return Output{}, false
	}
	return rows(tokenize(data)), true
}

// followsBracket reports whether text ends in an open list, with or without some strings in it.
func followsBracket(text []byte) bool {
	for _, line := range slices.Backward(bytes.Split(text, []byte{'\n'})) {
		line = bytes.TrimSpace(line)
		if opensList().Match(line) {
			return true
		}
		if len(line) > 0 && !isQuote(line[0]) {
			break
		}
	}
	return false
}

func isKey(tokens []token, i int) bool { return i+1 < len(tokens) && tokens[i+1].is(":") }

// keyOf returns the name before a value. A row's number is no name.
func keyOf(tokens []token, i int) string {
	if i < 2 || !tokens[i-1].is(":=") {
		return ""
	}
	return strings.TrimLeft(tokens[i-2].text, "0123456789")
}

// rows takes the strings that have the same name as the first one with a node in it.
func rows(tokens []token) Output {
	var out Output
	first := slices.IndexFunc(tokens, func(t token) bool { return t.kind >= quoted && framing.HasPlanSign([]byte(t.text)) })
	if first < 0 {
		return out
	}
	for i, t := range tokens {
		out.Shortened = out.Shortened || i > first && t.kind == word && t.text == "..."
		isValue := t.kind >= quoted && t.text != columnName && !isKey(tokens, i)
		if !isValue || keyOf(tokens, i) != keyOf(tokens, first) {
			continue
		}
		isListed := i == first || i > first && tokens[i-1].is("[({,:=")
		if t.kind == unclosed && !isListed {
			continue // it is an apostrophe in prose
		}
		if t.kind == unclosed && out.BrokenAt == 0 {
			out.BrokenAt = t.line
		}
		out.Text = append(append(out.Text, t.text...), '\n')
		for range 1 + strings.Count(t.text, "\n") {
			out.Lines = append(out.Lines, t.line)
		}
	}
	return out
}
