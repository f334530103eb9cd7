package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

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
