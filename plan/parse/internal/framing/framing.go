// Package framing removes what psql, database tools, spreadsheets and Markdown put around a plan.
package framing

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Piece is one result, or a stretch of text that may hold a plan.
type Piece struct {
	Text  []byte
	Query string // the statement that was explained, if it stands above the result
	Lines []int  // the line of the input for each line of Text; nil when no line has moved
}

// Line turns a line of Text into the line of the input. Both count from 1.
func (p Piece) Line(n int) int {
	if n < 1 || len(p.Lines) == 0 {
		return n
	}
	return p.Lines[min(n, len(p.Lines))-1]
}

// Strip returns the pieces of normalized text. It overwrites data, which the pieces share.
func Strip(data []byte) []Piece {
	if isClean(data) {
		return []Piece{{Text: data}}
	}
	lines := split(data)
	dropQuoteMarks(lines)
	dropNumbers(lines)
	blocks := findBlocks(lines)
	if slices.ContainsFunc(blocks, (*block).promising) {
		blocks = slices.DeleteFunc(blocks, func(b *block) bool { return !b.promising() })
	}
	pieces := make([]Piece, len(blocks))
	out := data[:0]
	for i, b := range blocks {
		b.unframe()
		start := len(out)
		pieces[i] = Piece{Query: b.query, Lines: make([]int, len(b.lines))}
		for j, l := range b.lines {
			out = append(append(out, l.text...), '\n')
			pieces[i].Lines[j] = l.number
		}
		pieces[i].Text = slices.Clip(out[start:])
	}
	return pieces
}

// isClean lets a large plan with no framing pass at next to no cost.
func isClean(data []byte) bool {
	whole := bytes.TrimSpace(data)
	opensJSON := hasPrefix(whole, "[\n") || hasPrefix(whole, "{\n") || hasPrefix(whole, "[{")
	if opensJSON && endsIn(whole, "]}") {
		return true
	}
	if contains(data, columnName) {
		return false
	}
	for text := range bytes.Lines(data) {
		if text = bytes.TrimSpace(text); len(text) == 0 {
			continue
		}
		first, last := text[0], text[len(text)-1]
		mayBeFramed := mayBeMark(first, `"'>|,;0123456789`) || mayBeMark(last, "+.|,;")
		if mayBeFramed || roleOf(text) != content || explainAt(text) >= 0 {
			return false
		}
	}
	return true
}

// mayBeMark reports whether a byte is one of the marks, or could belong to a character that draws a box.
func mayBeMark(c byte, marks string) bool {
	return c >= utf8.RuneSelf || strings.IndexByte(marks, c) >= 0
}

// A block is the lines between two parts of a frame.
type block struct {
	lines    []line
	query    string
	headed   bool   // follows a column's name, a rule or a record's heading
	expanded bool   // has the column's name beside each row
	rule     []byte // the rule above, unless a terminal wrapped it
	ruled    bool
}

func (b *block) promising() bool {
	return b.headed || b.expanded || b.query != "" ||
		slices.ContainsFunc(b.lines, func(l line) bool { return HasPlanSign(l.text) })
}

func findBlocks(lines []line) []*block {
	var blocks []*block
	b := &block{}
	// next ends the block. The query stays until a result has come, past headings and prose.
	next := func() {
		if count(b.lines, filled) == 0 {
			b.lines = nil
			return
		}
		query := b.query
		if b.query = ""; b.promising() || query != "" && count(b.lines, filled) > 1 {
			b.query, query = query, ""
		}
		blocks, b = append(blocks, b), &block{query: query}
	}
	for i := 0; i < len(lines); i++ {
		l := lines[i]
		followsRule := b.ruled && len(b.lines) == 0
		switch role := roleOf(l.text); {
		case role == nextRecord, role == rule && b.expanded:
		case role == rule && (width(bytes.TrimSpace(l.text)) > 2 || followsRule):
			next()
			if b.rule = bytes.Clone(trimRight(l.text)); b.ruled {
				b.rule = nil
			}
			b.headed, b.ruled = true, true
		case role != content && role != rule:
			next()
			*b = block{query: b.query, headed: role == header || role == firstRecord}
		default:
			if query, length := statementAt(lines[i:]); length > 0 {
				next()
				*b = block{query: query}
				i += length - 1
				continue
			}
			if !b.expanded && isLabelled(l.text) {
				next()
				*b = block{query: b.query, expanded: true}
			}
			if len(b.lines) == 0 {
				b.lines = lines[i:i] // gathered in place, behind the line being read
			}
			b.lines = append(b.lines, l)
		}
	}
	next()
	return blocks
}

func (b *block) unframe() {
	b.dedent()
	boxed := b.dropBars()
	if b.expanded && !b.dropOtherColumns() {
		b.dropLabels(boxed)
	}
	b.joinWrapped(boxed)
	b.dropLineEnds(boxed)
	b.dropEmptyColumns()
	b.unquote()
	b.dropApostrophes()
}
