// Package draw builds screens from plain text and tones. Escape codes are added only when
// lines are painted, so no text from a plan or a server can reach the terminal as a command.
package draw

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"example.com/hotleaf/plan/units"
)

// A Span is text in one tone.
type Span struct {
	text     string
	tone     Tone
	selected bool
	width    int
}

// A Line is one row of the screen.
type Line []Span

// maxSpan spares measuring a megabyte of constants that will be cut anyway.
const maxSpan = 4096

// Text returns a line of one span.
func Text(tone Tone, text string) Line { return Line(nil).Add(tone, text) }

// Add returns the line with a span added.
func (l Line) Add(tone Tone, text string) Line {
	if text == "" {
		return l
	}
	if len(text) > maxSpan {
		text = units.Clip(text, maxSpan)
	}
	text = units.Printable(text)
	return append(l, Span{text: text, tone: tone, width: Width(text)})
}

// Width returns the number of cells that text takes.
func Width(text string) int {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf || text[i] == ansi.ESC {
			return lipgloss.Width(text)
		}
	}
	return len(text)
}

// Join returns the line followed by others.
func (l Line) Join(others ...Line) Line {
	l = l[:len(l):len(l)]
	for _, other := range others {
		l = append(l, other...)
	}
	return l
}

// Width returns the number of cells that the line takes.
func (l Line) Width() int {
	width := 0
	for _, span := range l {
		width += span.width
	}
	return width
}

// String returns the line's text alone.
func (l Line) String() string {
	var text strings.Builder
	for _, span := range l {
		text.WriteString(span.text)
	}
	return text.String()
}

// Space returns a blank line of the width.
func Space(width int) Line {
	if width <= 0 {
		return nil
	}
	return Line{{text: strings.Repeat(" ", width), width: width}}
}

// Rule returns a horizontal line, with a title set into it if there is one.
func Rule(title string, width int) Line {
	line := Text(Dim, border.Top)
	if title != "" {
		line = line.Add(Strong, " "+title+" ")
	}
	return line.Add(Dim, strings.Repeat(border.Top, max(0, width-line.Width()))).Clip(width)
}

// Cut returns the cells from one column up to another.
func (l Line) Cut(from, to int) Line {
	var cut Line
	at := 0
	for _, span := range l {
		start, end := max(from-at, 0), min(to-at, span.width)
		at += span.width
		if start >= end {
			continue
		}
		if end-start < span.width {
			span.text = ansi.Cut(span.text, start, end)
			span.width = end - start
			if Width(span.text) != span.width {
				// The cut fell inside a wide character.
				span.text = ansi.Truncate(span.text, end-start, "")
				span.text += strings.Repeat(" ", end-start-Width(span.text))
			}
		}
		cut = append(cut, span)
	}
	return cut
}

// Clip shortens the line to at most width cells, and marks the cut.
func (l Line) Clip(width int) Line {
	if l.Width() <= width {
		return l
	}
	if width <= 0 {
		return nil
	}
	return l.Cut(0, width-1).Add(Dim, "…")
}

// Fit makes the line exactly width cells wide.
func (l Line) Fit(width int) Line {
	l = l.Clip(width)
	return l.Join(Space(width - l.Width()))
}

// FitRight is Fit with the text at the right.
func (l Line) FitRight(width int) Line {
	l = l.Clip(width)
	return Space(width - l.Width()).Join(l)
}

// Row makes a line of a list width cells wide, with a gutter that marks the selected row even without colour.
func (l Line) Row(selected bool, width int) Line {
	if !selected {
		return Space(1).Join(l).Fit(width)
	}
	row := Text(Accent, "▌").Join(l).Fit(width)
	for i := range row {
		row[i].selected = true
	}
	return row
}

// Fold breaks the line into lines of at most width cells, at a space where there is one.
func (l Line) Fold(width int) []Line {
	const maxFolds = 20
	width = max(1, width)
	l = l.Clip(maxFolds * width)
	var lines []Line
	for l.Width() > width {
		end := width
		head := l.Cut(0, width).String()
		space := strings.LastIndexByte(head, ' ')
		if space > len(head)/4 {
			end = Width(head[:space+1])
		}
		lines, l = append(lines, l.Cut(0, end)), l.Cut(end, l.Width())
	}
	return append(lines, l)
}

// Compact joins neighbouring spans of one tone, which makes a line of many small cells quick to paint.
func (l Line) Compact() Line {
	var compact Line
	for _, span := range l {
		last := len(compact) - 1
		if last >= 0 && compact[last].tone == span.tone && compact[last].selected == span.selected {
			compact[last].text, compact[last].width = compact[last].text+span.text, compact[last].width+span.width
		} else {
			compact = append(compact, span)
		}
	}
	return compact
}
