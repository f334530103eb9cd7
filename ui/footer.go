package ui

import (
	"slices"

	"example.com/hotleaf/ui/internal/draw"
)

func (m *model) footer(s screen) draw.Line {
	var hints []string
	if m.task != nil {
		hints = []string{"esc", "stop"}
	} else if len(m.trail) > 0 {
		hints = []string{"esc", "back"}
	}
	if m.lesson != nil && !m.lesson.focused {
		hints = append(hints, "L", "lesson")
	}
	switch {
	case m.lesson != nil && m.lesson.focused && m.task == nil:
		hints = m.lesson.hints()
	case m.lesson != nil && m.lesson.focused:
	case s != nil:
		hints = append(append(hints, s.hints(m)...), "x", "explain")
		if m.lesson == nil && m.hasSandbox() {
			hints = append(hints, "L", "lessons")
		}
	case m.task == nil:
		hints = append(hints, m.changeHints()...)
	}
	always := hintLine([]string{":", "menu", "?", "help", "q", "quit"}, m.width)
	line := hintLine(hints, m.width-always.Width())
	return line.Join(always)
}

// hintLine draws as many pairs of key and meaning as fit.
func hintLine(pairs []string, width int) draw.Line {
	var line draw.Line
	for pair := range slices.Chunk(pairs, 2) {
		hint := draw.Text(draw.Accent, " "+pair[0]).Add(draw.Dim, " "+pair[1]+" ")
		if line.Width()+hint.Width() > width {
			break
		}
		line = line.Join(hint)
	}
	return line
}
