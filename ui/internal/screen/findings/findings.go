// Package findings is the screen that ranks what is wrong, above the selected finding's words and SQL.
package findings

import (
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// New makes the screen.
func New(host screen.Host) screen.Spec {
	return screen.Spec{
		Title: "Findings", OfRun: true, Copies: screen.CopyFix,
		Keys: []key.Binding{
			key.Enter.Does("Show the finding's node in the plan"), key.Try.Does("Try its fix"),
			key.ScrollDown.Does("Scroll its text down"), key.ScrollUp.Does("Scroll its text up"),
		},
		Terms: []screen.Term{{Name: "share", Meaning: "The finding's share of the plan's time or buffers, whichever is larger."}},
		Page:  screen.OfRun(host, func(run *engine.Run) screen.Body { return &view{Host: host, findings: run.Findings} }),
	}
}

type view struct {
	screen.Host
	widget.List
	findings []advice.Finding
	text     widget.Pager
	query    screen.SQLPane
}

func (s *view) View(width, height int) []draw.Line {
	if len(s.findings) == 0 && s.Session().Run.Plan.Inside.TimedOutAfter > 0 {
		return draw.Paragraph(draw.Plain, "The query did not finish, and its estimated plan does not show why. "+
			"The Plan tab shows what the query read before the timeout. Press t to search for a fix.", width)
	}
	if len(s.findings) == 0 {
		return draw.Paragraph(draw.Plain, "No findings. hotleaf found no wasted work in this plan.", width)
	}
	var lines []draw.Line
	from, to := s.Window(len(s.findings), max(1, height/3))
	for i, f := range s.findings[from:to] {
		line := draw.Text(draw.Plain, units.Percent(f.Share)).FitRight(4).Join(draw.Text(draw.Warn, " "+units.Bar(f.Share, 6)).Fit(8)).Add(draw.Strong, f.Title)
		lines = append(lines, draw.Spread(line, draw.Text(draw.Dim, " "+f.Rule+" "), width-1).Row(from+i == s.Selected, width))
	}
	f := s.findings[s.Selected]
	lines = append(lines, draw.Rule(report.NodeName(s.Session().Run.Analysis, f.Node), width))
	words := []string{f.Message, ""}
	if f.Fix != nil && f.Fix.Certainty != "" {
		words = append(words, "The fix ("+f.Fix.Certainty+"):", "")
	}
	text := widget.Prose(doc.Block{Lines: words, Changes: report.Rewrite(f.Fix), Code: f.Fix.SQL()}, width)
	if f.Fix != nil && f.Fix.Script != "" {
		text = append(text, widget.Prose(doc.Block{Lines: []string{"", "On a live database, with the least locking:", ""}, Code: f.Fix.Script}, width)...)
	}
	for _, block := range report.Alternatives(f) {
		text = append(append(text, nil), widget.Prose(block, width)...)
	}
	from, to = s.text.Window(len(text), height-len(lines))
	lines = append(lines, text[from:to]...)
	return append(append(lines, nil), s.query.View(s.Session(), f.Node, width, height-len(lines)-1)...)
}

func (s *view) Act(k key.Key) bool {
	switch {
	case len(s.findings) == 0:
		return false
	case k == key.Enter:
		s.Send(screen.ShowPlan{Node: s.findings[s.Selected].Node})
	case k == key.ScrollDown, k == key.ScrollUp:
		s.text.Top += k.Direction()
	case k == key.Try:
		s.Send(screen.TryFinding{Finding: s.findings[s.Selected]})
	default:
		s.text.Top = 0
		defer s.shareSelection()
		return s.Move(k, len(s.findings))
	}
	return true
}

func (s *view) Click(_, y int) {
	if s.Pick(y, len(s.findings)) {
		s.Act(key.Enter)
	}
	s.shareSelection()
}

func (s *view) shareSelection() {
	if len(s.findings) > 0 {
		f := s.findings[s.Selected]
		s.Session().Selected, s.Session().SelectedFix = f.Node, f.Fix
	}
}

func (s *view) Hints() key.Hints {
	if len(s.findings) == 0 {
		return s.Session().ChangeHints()
	}
	hints := key.Hints{key.Enter.For("node")}
	if s.findings[s.Selected].Fix != nil && s.Session().Lab != nil {
		hints = append(hints, key.Try.For("try the fix"))
	}
	if s.findings[s.Selected].Fix != nil {
		hints = append(hints, key.Copy.For("copy"))
	}
	if s.text.Overflows() {
		hints = append(hints, key.Scroll)
	}
	return append(hints, s.Session().ChangeHints()...)
}
