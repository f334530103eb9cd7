package parse

import (
	"strings"
	"unicode/utf8"

	"example.com/hotleaf/plan"
)

// A textSource is input that holds plans in the text form.
type textSource struct {
	data      []byte
	text      string
	tabWidth  int
	wrapWidth int  // where a terminal broke the lines; 0 if none did
	wordWrap  int  // the same for a mail program, or somewhat less
	rejoined  bool // a line of the current plan was wrapped in that way

	peeked                  textLine // each line is asked for twice: as the next one, then as itself
	countedTo, countedLines int
}

// A lineKind is what a line is, going by its first words.
type lineKind int

const (
	blankLine   lineKind = iota
	strayLine            // prose, a root node, or the rest of the line above
	arrowLine            // a node below another
	labelLine            // "CTE name", "InitPlan 1" or "SubPlan 2"
	targetLine           // "Update on table", below a node that writes to several
	detailLine           // "Key: value"
	summaryLine          // a detail that is known to follow the tree
)

// A textLine is a line as the server printed it, which may span several in the input.
type textLine struct {
	kind       lineKind
	indent     int
	text       string // without the indentation
	start, end int    // in the source; end is where the next line starts
}

func newTextSource(data []byte) *textSource {
	s := &textSource{data: data, text: string(data), tabWidth: 8}
	// Tabs after spaces come from editors that put one for every four spaces.
	if strings.Contains(s.text, " \t") {
		s.tabWidth = 4
	}
	s.wrapWidth = s.findWrapWidth()
	s.wordWrap = s.findWordWrap()
	if s.wordWrap > 0 {
		s.wrapWidth = 0
	}
	return s
}

// lineNumber counts on from the last call, so that many plans do not each count from the top.
func (s *textSource) lineNumber(offset int) int {
	if offset < s.countedTo {
		s.countedTo, s.countedLines = 0, 0
	}
	s.countedLines += strings.Count(s.text[s.countedTo:offset], "\n")
	s.countedTo = offset
	return s.countedLines + 1
}

// physicalLine returns the input's line at an offset. Past the end, lines are blank.
func (s *textSource) physicalLine(at int) textLine {
	if s.peeked.start != at || s.peeked.end == 0 {
		raw, _, _ := strings.Cut(s.text[at:], "\n")
		s.peeked = s.makeLine(raw, at, min(at+len(raw)+1, len(s.text)))
	}
	return s.peeked
}

func (s *textSource) makeLine(raw string, start, end int) textLine {
	l := textLine{start: start, end: end}
	i := 0
	for ; i < len(raw) && (raw[i] == ' ' || raw[i] == '\t'); i++ {
		if l.indent++; raw[i] == '\t' {
			l.indent += s.tabWidth - 1
		}
	}
	l.text = strings.TrimSpace(raw[i:])
	l.kind = kindOf(l.text)
	return l
}

func (s *textSource) raw(l textLine) string { return strings.TrimSuffix(s.text[l.start:l.end], "\n") }

func (s *textSource) width(l textLine) int { return utf8.RuneCountInString(s.raw(l)) }

func kindOf(text string) lineKind {
	first, rest, _ := strings.Cut(text, " ")
	namesCTE := first == "CTE" && rest != "" && !strings.HasPrefix(rest, "Scan on ")
	switch {
	case text == "":
		return blankLine
	case strings.HasPrefix(first, "->") && !strings.HasPrefix(first, "->>") && startsLikeTitle(text[2:]):
		return arrowLine
	case first == "InitPlan" || first == "SubPlan" || namesCTE:
		return labelLine
	case first == "Trigger" && strings.Contains(rest, ": "):
		return summaryLine
	}
	if key, _, ok := cutKey(text); ok {
		switch key {
		case "Planning", "JIT", "Settings", "Serialization", "Query Identifier", plan.SuppliedAdvice, plan.GeneratedAdvice,
			"Planning Time", "Planning time", "Execution Time", "Execution time", "Total runtime":
			return summaryLine
		}
		return detailLine
	}
	title, _, hasTarget := strings.Cut(text, " on ")
	switch strings.TrimPrefix(title, "Foreign ") {
	case "Insert", "Update", "Delete", "Merge":
		if hasTarget && !strings.HasSuffix(text, ")") {
			return targetLine
		}
	}
	return strayLine
}

// startsLikeTitle tells a node's arrow from the JSON operator at the start of a wrapped line.
func startsLikeTitle(text string) bool {
	text = strings.TrimLeft(text, " \t")
	return text == "" || isUpper(text[0])
}

// cutKey splits "Key: value" or "Key:".
func cutKey(text string) (key, value string, ok bool) {
	if text == "" || !isUpper(text[0]) {
		return "", "", false
	}
	for i := range len(text) {
		switch text[i] {
		case ':':
			return text[:i], strings.TrimSpace(text[i+1:]), i+1 == len(text) || text[i+1] == ' ' || text[i+1] == '\t'
		case '(', ')', '"', '\'', '=', ',':
			return "", "", false
		}
	}
	return "", "", false
}
