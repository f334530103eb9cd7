package draw

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/hotleaf/plan/units"
)

// Wrap breaks text into lines of at most width cells.
func Wrap(tone Tone, text string, width int) []Line {
	var lines []Line
	for paragraph := range strings.SplitSeq(text, "\n") {
		paragraph = units.Printable(units.Clip(paragraph, maxSpan))
		// The wrapper breaks at hyphens, which would split a flag such as --no-analyze.
		wrapped := ansi.Wrap(strings.ReplaceAll(paragraph, "-", unbreakableHyphen), max(1, width), "")
		for line := range strings.SplitSeq(strings.ReplaceAll(wrapped, unbreakableHyphen, "-"), "\n") {
			lines = append(lines, Text(tone, line))
		}
	}
	return lines
}

const unbreakableHyphen = "\u2011"

// First returns at most count lines, and marks the last if there were more.
func First(lines []Line, count int) []Line {
	if len(lines) <= count {
		return lines
	}
	if count <= 0 {
		return nil
	}
	return append(lines[:count-1:count-1], lines[count-1].Join(Text(Dim, "…")))
}

// Indent moves lines to the right.
func Indent(lines []Line, by int) []Line {
	moved := make([]Line, len(lines))
	for i, line := range lines {
		moved[i] = Space(by).Join(line)
	}
	return moved
}

// Fill returns exactly height lines.
func Fill(lines []Line, height int) []Line {
	filled := make([]Line, max(0, height))
	copy(filled, lines)
	return filled
}

// Beside sets two blocks side by side, with a rule between them.
func Beside(left, right []Line, leftWidth, height int) []Line {
	left, right = Fill(left, height), Fill(right, height)
	for i := range left {
		left[i] = left[i].Fit(leftWidth).Join(Text(Dim, "│"), right[i])
	}
	return left
}

// Spread puts one line at the left and another at the right. The left gives way.
func Spread(left, right Line, width int) Line {
	right = right.Clip(width)
	return left.Fit(max(0, width-right.Width())).Join(right)
}

// Box frames lines. The box is width cells wide in all.
func Box(title string, lines []Line, width int) []Line {
	inner := max(0, width-2)
	box := []Line{Text(Dim, "╭").Join(Rule(title, inner), Text(Dim, "╮"))}
	for _, line := range lines {
		box = append(box, Text(Dim, "│").Join(line.Fit(inner), Text(Dim, "│")))
	}
	return append(box, Text(Dim, "╰"+strings.Repeat("─", inner)+"╯"))
}

// Over lays a block on top of a frame, with its corner at x, y.
func Over(frame, block []Line, x, y, width int) {
	for i, line := range block {
		if y+i >= 0 && y+i < len(frame) {
			under := frame[y+i].Fit(width)
			frame[y+i] = under.Cut(0, x).Join(line, under.Cut(x+line.Width(), width))
		}
	}
}

// Meter draws progress from 0 to 1.
func Meter(fraction float64, width int) Line {
	done := int(min(1, max(0, fraction)) * float64(max(0, width)))
	return Text(Accent, strings.Repeat("█", done)).Add(Dim, strings.Repeat("░", max(0, width-done)))
}
