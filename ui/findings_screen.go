package ui

import (
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/ui/internal/draw"
)

// findingsScreen lists the findings above the selected one's words and SQL.
type findingsScreen struct {
	findings []advice.Finding
	list
	text  pager
	lines int
}

func newFindingsScreen(m *model) screen { return &findingsScreen{findings: m.run.Findings} }

func (s *findingsScreen) view(m *model, width, height int) []draw.Line {
	if len(s.findings) == 0 {
		words := "No findings. Nothing in this plan wastes enough time or buffers to be worth mending."
		if !m.run.Plan.Analyzed {
			words = "No findings. Most rules need the figures of a query that was run."
		}
		return draw.Indent(draw.Wrap(draw.Plain, words, width-2), 1)
	}
	var lines []draw.Line
	from, to := s.window(len(s.findings), max(1, height/3))
	for i, f := range s.findings[from:to] {
		line := draw.Text(draw.Plain, units.Percent(f.Share)).FitRight(4).Join(draw.Text(draw.Warn, " "+units.Bar(f.Share, 6)).Fit(8)).Add(draw.Strong, f.Title)
		lines = append(lines, draw.Spread(line, draw.Text(draw.Dim, " "+f.Rule+" "), width-1).Row(from+i == s.selected, width))
	}
	f := s.findings[s.selected]
	lines = append(lines, draw.Rule(report.NodeName(m.run.Analysis, f.Node), width))
	text := prose(report.Block{Lines: []string{f.Message, ""}, Code: f.Fix.SQL()}, width)
	if f.Fix != nil && f.Fix.Script != "" {
		text = append(text, prose(report.Block{Lines: []string{"", "On a live database, with the lightest locks:", ""}, Code: f.Fix.Script}, width)...)
	}
	s.lines = len(text)
	from, to = s.text.window(len(text), height-len(lines))
	return append(lines, text[from:to]...)
}

func (s *findingsScreen) act(m *model, a action) bool {
	switch {
	case len(s.findings) == 0:
		return false
	case s.move(a, len(s.findings)):
		s.text.top = 0
	case a == choose:
		m.showNode(s.findings[s.selected].Node)
	case a == detailsDown:
		s.text.top++
	case a == detailsUp:
		s.text.top--
	case a == tryCure:
		m.tryFinding(s.findings[s.selected])
	default:
		return false
	}
	return true
}

func (s *findingsScreen) click(m *model, _, y int) {
	if s.list.click(y, len(s.findings)) {
		s.act(m, choose)
	}
}

func (s *findingsScreen) hints(m *model) []string {
	if len(s.findings) == 0 {
		return m.changeHints()
	}
	hints := []string{"enter", "node"}
	if s.findings[s.selected].Fix != nil && m.lab != nil {
		hints = append(hints, "t", "try the cure")
	}
	if s.lines > s.text.height {
		hints = append(hints, "J K", "scroll")
	}
	return append(hints, m.changeHints()...)
}
