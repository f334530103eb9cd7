package parse

import (
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

const lostLineBreaks = "the plan is all on one line, so its tree cannot be read. Copy it again with its line breaks, or use FORMAT JSON"

var (
	greenplumNode = lazyregexp.New(`Motion \d+:\d+ +\(slice\d|\(share slice:id |\(dynamic scan id: `)
	// runOnDetail finds the start of another line, behind a node's figures.
	runOnDetail = lazyregexp.New(`\b(Filter|Cond|Key|Buffers|Output|Time): `)
	// figureWord is how a line starts that was parted from its node at a space.
	figureWord = lazyregexp.New(`^(?:time=|rows=|width=|loops=|executed\)|\(cost=|\(actual\b|\(never\b)`)
	// omission is what people and pagers put in the place of lines.
	omission = lazyregexp.New(`(?i)^\W*(\.\.\.|…)|^\W+(snip|more|truncated|omitted|cut)\b`)
)

// foreignLine says why a line with a node's figures is no node of PostgreSQL's, if that can be told.
func foreignLine(text string) string {
	switch {
	case !holdsFigures(text):
		return ""
	case greenplumNode().MatchString(text):
		return "this is a plan of Greenplum or one of its forks. The figures in such plans are for single segments and do not add up as " +
			"PostgreSQL's do, so hotleaf does not read such plans"
	case joinsNodes(text):
		return lostLineBreaks
	}
	return ""
}

// joinsNodes reports whether a node's arrow follows another node's figures.
func joinsNodes(text string) bool {
	before, after, found := strings.Cut(text, "-> ")
	if found && !holdsFigures(before) {
		before, after, found = strings.Cut(after, "-> ")
	}
	return found && holdsFigures(before) && holdsFigures(after)
}

// findWordWrap returns the width of the widest line that was broken at a space, as mail is, or 0.
// A terminal breaks lines anywhere, keeps the space, and always fills the row.
func (s *textSource) findWordWrap() int {
	if !startsLineWithFigures(s.text[:min(len(s.text), headBytes)]) {
		return 0
	}
	widest, broken := 0, false
	for l := s.physicalLine(0); l.end < min(len(s.text), headBytes); {
		next := s.physicalLine(l.end)
		switch {
		case l.kind == blankLine || next.kind != strayLine || next.indent > l.indent:
		case figureWord().MatchString(next.text):
			room := s.roomLeft(l)
			lostSpace := room == 0 && next.indent == 0 && !strings.HasSuffix(s.raw(l), " ")
			broken = broken || room < 0 || room > 2 || lostSpace
			widest = max(widest, s.width(l))
		case holdsFigures(l.text) && !strings.HasSuffix(l.text, ")"):
			return 0 // broken inside a figure
		}
		l = next
	}
	if !broken || widest < narrowestTerminal {
		return 0
	}
	return widest
}

// startsLineWithFigures is a quick test that spares a clean plan the search.
func startsLineWithFigures(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimLeft(line, " \t")
		if line != "" && strings.IndexByte("trwle(", line[0]) >= 0 && figureWord().MatchString(line) {
			return true
		}
	}
	return false
}

// wrapsByWord reports whether next starts with a word for which the line above had no room.
func (s *textSource) wrapsByWord(above, next textLine, margin int) bool {
	startsAnew := next.indent > margin || next.kind == blankLine || next.kind == summaryLine
	if s.wordWrap == 0 || above.kind == blankLine || startsAnew {
		return false
	}
	if startsKnownNode(next.text) && holdsFigures(above.text) {
		return false
	}
	const spaces = 2 // at most, between two words
	word, _, _ := strings.Cut(next.text, " ")
	return s.width(above)+spaces+len(word) > s.wordWrap && (next.kind != arrowLine || next.text == "->")
}
