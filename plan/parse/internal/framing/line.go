package framing

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"example.com/hotleaf/plan/lazyregexp"
)

// A line is a part of the input. Lines only shrink and stay in order, so they are edited in place.
type line struct {
	text   []byte
	number int
}

const (
	columnName = "QUERY PLAN"
	bars       = "|│║"
	separators = ",;\t"
)

var (
	rulePattern   = lazyregexp.New(`^[-+|=:\x{2500}-\x{257f}]+$`)
	footerPattern = lazyregexp.New(`^\(\d+ ?\pL+( \pL+)?\)$`)
	recordPattern = lazyregexp.New(`^(?:[-+\x{2500}-\x{257f}]+\[ RECORD|\* Record) (\d+)`)
	quotePattern  = lazyregexp.New(`^ {0,3}(> ?)+`)
)

// A role is what a line does in a result.
type role int

const (
	content role = iota
	fence
	header
	rule
	firstRecord
	nextRecord
	footer
)

func roleOf(text []byte) role {
	text = bytes.TrimSpace(text)
	if len(text) == 0 {
		return content
	}
	if hasPrefix(text, "```") || hasPrefix(text, "~~~") {
		return fence
	}
	if contains(text, columnName) && string(bytes.Trim(text, ` "'`+bars+separators)) == columnName {
		return header
	}
	if text[0] == '(' && footerPattern().Match(text) {
		return footer
	}
	if !mayBeMark(text[0], "-+|=*") || hasPrefix(text, "->") || hasPrefix(text, "- ") {
		return content
	}
	if match := recordPattern().FindSubmatch(text); match != nil {
		if string(match[1]) == "1" {
			return firstRecord
		}
		return nextRecord
	}
	if bytes.ContainsAny(text, "-=─═") && rulePattern().Match(text) {
		return rule
	}
	return content
}

// HasPlanSign reports whether text holds words that only a plan would.
func HasPlanSign(text []byte) bool {
	return slices.ContainsFunc(planSigns, func(sign string) bool { return contains(text, sign) })
}

var planSigns = []string{"(cost=", "(actual ", "Node Type", "Node-Type", "->  ", `-\u003e  `}

// FirstPlanSign returns the offset of the first such words, or -1.
func FirstPlanSign(text []byte) int {
	first := -1
	for _, sign := range planSigns {
		if at := bytes.Index(text, []byte(sign)); at >= 0 {
			first, text = at, text[:at]
		}
	}
	return first
}

func split(data []byte) []line {
	lines := make([]line, 0, bytes.Count(data, []byte{'\n'})+1)
	for text := range bytes.Lines(data) {
		lines = append(lines, line{bytes.TrimSuffix(text, []byte{'\n'}), len(lines) + 1})
	}
	return lines
}

// dropQuoteMarks undoes a Markdown or mail quote. A lone ">" in running text may be half of a wrapped arrow.
func dropQuoteMarks(lines []line) {
	quoted := func(i int) bool { return i < len(lines) && hasPrefix(trimLeft(lines[i].text), ">") }
	inQuote := false
	for i := range lines {
		inQuote = quoted(i) && (inQuote || i == 0 || lines[i-1].blank() || quoted(i+1))
		if inQuote {
			lines[i].text = lines[i].text[len(quotePattern().Find(lines[i].text)):]
		}
	}
}

// join appends to each line the ones that continue it. For two neighbours, wrapped
// returns how much to keep of the first and where the text of the second starts.
func join(lines []line, wrapped func(this, next []byte) (keep, from int, ok bool)) []line {
	out := lines[:0]
	from, continues := 0, false
	for i, l := range lines {
		keep, nextFrom, goesOn := 0, 0, false
		if i+1 < len(lines) {
			keep, nextFrom, goesOn = wrapped(l.text, lines[i+1].text)
		}
		if !goesOn {
			keep, nextFrom = len(l.text), 0
		}
		l.text = l.text[min(from, keep):keep]
		if continues {
			out[len(out)-1].text = append(out[len(out)-1].text, l.text...)
		} else {
			out = append(out, l)
		}
		from, continues = nextFrom, goesOn
	}
	return out
}

func count(lines []line, test func(text []byte) bool) int {
	n := 0
	for _, l := range lines {
		if test(l.text) {
			n++
		}
	}
	return n
}

// width is in the columns of a terminal, as psql counts.
func width(text []byte) int {
	if utf8.RuneCount(text) == len(text) {
		return len(text)
	}
	return uniseg.StringWidth(string(text))
}

// cutFirst removes the indentation and one of the marks, if one comes first.
func cutFirst(text []byte, marks string) ([]byte, bool) {
	rest := trimLeft(text)
	if r, size := utf8.DecodeRune(rest); strings.ContainsRune(marks, r) {
		return rest[size:], true
	}
	return text, false
}

// cutLast removes trailing spaces and one of the marks, if one comes last.
func cutLast(text []byte, marks string) ([]byte, bool) {
	rest := trimRight(text)
	if r, size := utf8.DecodeLastRune(rest); strings.ContainsRune(marks, r) {
		return rest[:len(rest)-size], true
	}
	return text, false
}

func startsIn(text []byte, marks string) bool { _, ok := cutFirst(text, marks); return ok }
func endsIn(text []byte, marks string) bool   { _, ok := cutLast(text, marks); return ok }

func (l line) blank() bool                      { return !filled(l.text) }
func filled(text []byte) bool                   { return len(bytes.TrimSpace(text)) > 0 }
func trimLeft(text []byte) []byte               { return bytes.TrimLeft(text, " ") }
func trimRight(text []byte) []byte              { return bytes.TrimRight(text, " ") }
func hasPrefix(text []byte, prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }
func contains(text []byte, part string) bool    { return bytes.Contains(text, []byte(part)) }
