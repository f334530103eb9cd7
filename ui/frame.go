package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/ui/internal/draw"
)

const (
	tabRow = 1
	// Below this size nothing useful fits.
	minWidth, minHeight = 40, 12
)

func (m *model) View() (frame string) {
	defer func() {
		if fault := recover(); fault != nil {
			frame = m.painter.Paint(draw.Wrap(draw.Hot, internalError(fmt.Sprint(fault)).Error(), m.width), m.width)
		}
	}()
	if m.width == 0 {
		return ""
	}
	if m.width < minWidth || m.height < minHeight {
		return m.painter.Paint(draw.First(draw.Wrap(draw.Plain, "The window is too small for hotleaf. Enlarge it, or press q.", m.width), m.height), m.width)
	}
	return m.painter.Paint(m.frame(), m.width)
}

func (m *model) frame() []draw.Line {
	lines := []draw.Line{m.titleLine(), m.tabLine()}
	s := m.screen()
	if s != nil {
		if kindOf(m.current).ofRun != nil {
			lines = append(lines, m.summary()...)
		}
		lines = append(lines, m.status()...)
	}
	lines = lines[:min(len(lines), m.height-6)]
	m.bodyTop = len(lines)
	height := m.height - len(lines) - 1
	body := func(width, height int) []draw.Line {
		if s == nil {
			return m.waitingView(width, height)
		}
		return s.view(m, width, height)
	}
	if m.lesson != nil {
		lines = append(lines, draw.Fill(m.lesson.beside(m.width, height, body), height)...)
	} else {
		lines = append(lines, draw.Fill(body(m.width, height), height)...)
	}
	lines = append(lines, m.footer(s))
	if m.overlay != nil {
		m.overlay.draw(m, lines)
	}
	return lines
}

func (m *model) titleLine() draw.Line {
	left := draw.Text(draw.Hot, " hotleaf ")
	var right draw.Line
	where := draw.Text(draw.Plain, " "+m.where+"  ")
	if on := m.measuredOn[m.current]; on != "" && m.screens[m.current] != nil {
		where = draw.Text(draw.Plain, " "+on+"  ")
	}
	if m.run != nil && kindOf(m.current).ofRun != nil {
		right, where = draw.Text(draw.Strong, m.run.Title+" "), draw.Text(draw.Plain, " "+m.run.Where+"  ")
	}
	if name := m.extraTab(); name != nil && !m.fitsBesideTabs(name) {
		right = name
	}
	// Where the query runs matters more than the program's name, and as much as the query's.
	if left.Width()+where.Width()+right.Width() > m.width {
		left = nil
	}
	// The server's version gives way next.
	if parts := strings.Split(where.String(), " · "); where.Width()+right.Width() > m.width && len(parts) > 1 {
		parts = slices.DeleteFunc(parts, func(part string) bool { return strings.HasPrefix(part, "PostgreSQL ") })
		where = draw.Text(draw.Plain, strings.TrimRight(strings.Join(parts, " · "), " ")+"  ")
	}
	left = left.Join(where)
	return draw.Spread(left, right.Clip(max(m.width/3, m.width-left.Width())), m.width)
}

func (m *model) tabLabels() []string {
	labels := make([]string, len(tabs))
	for i, id := range tabs {
		labels[i] = " " + strconv.Itoa(i+1) + " " + kindOf(id).title + " "
	}
	return labels
}

func (m *model) currentTab(label string) draw.Line {
	if m.painter.Colourless() {
		label = "[" + label[1:len(label)-1] + "]"
	}
	return draw.Text(draw.Tab, label)
}

// extraTab names the current screen if it has no digit.
func (m *model) extraTab() draw.Line {
	if slices.Contains(tabs, m.current) {
		return nil
	}
	return m.currentTab(" " + kindOf(m.current).title + " ")
}

func (m *model) fitsBesideTabs(name draw.Line) bool {
	return len(strings.Join(m.tabLabels(), ""))+name.Width() <= m.width
}

func (m *model) tabLine() draw.Line {
	var line draw.Line
	for i, label := range m.tabLabels() {
		if tabs[i] == m.current {
			line = line.Join(m.currentTab(label))
		} else {
			line = line.Add(draw.Accent, label[:2]).Add(draw.Dim, label[2:])
		}
	}
	if name := m.extraTab(); m.fitsBesideTabs(name) {
		return line.Join(name)
	}
	return line
}

func (m *model) clickTab(x int) {
	for i, label := range m.tabLabels() {
		if x -= len(label); x < 0 {
			m.switchTo(tabs[i])
			return
		}
	}
}

// summary puts the answer first: the totals, the verdict, and what moved.
func (m *model) summary() []draw.Line {
	if m.summaryOf != m.run {
		m.summaryOf, m.totals, m.verdict = m.run, report.Totals(m.run.Plan), report.Verdict(m.run.Analysis)
	}
	tone, mark := draw.Plain, "  "
	switch {
	case len(m.run.Partitions.Hot) > 0:
		tone, mark = draw.Hot, "▲ "
	case len(m.run.Findings) > 0:
		tone, mark = draw.Warn, "● "
	case len(m.run.Partitions.Leaves) > 1 && m.run.Plan.Analyzed:
		tone, mark = draw.Good, "✓ "
	}
	lines := []draw.Line{draw.Text(draw.Plain, " "+m.totals)}
	lines = append(lines, m.marked(tone, mark, m.verdict, 2)...)
	if m.moved != "" {
		lines = append(lines, m.marked(draw.Accent, "± ", m.moved, 1)...)
	}
	if notes := slices.Concat(m.run.Notices, m.run.Plan.Warnings); len(notes) > 0 {
		text := notes[0]
		if len(notes) > 1 {
			text = "(" + units.Count(len(notes)) + " notes; all are on the SQL screen) " + text
		}
		lines = append(lines, m.marked(draw.Warn, "! ", text, 2)...)
	}
	return lines
}

// marked wraps text behind a symbol, in at most the given number of lines.
func (m *model) marked(tone draw.Tone, mark, text string, most int) []draw.Line {
	if mark == "  " {
		return draw.Indent(draw.First(draw.Wrap(tone, text, m.width-3), most), 1)
	}
	lines := draw.First(draw.Wrap(tone, text, m.width-5), most)
	for i := range lines {
		lines[i] = draw.Text(tone, " "+mark).Join(lines[i])
		mark = "  "
	}
	return lines
}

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
