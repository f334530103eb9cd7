package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/ui/internal/draw"
)

// A page is an overlay of text to read.
type page struct {
	pager
	title string
	text  func(width int) []draw.Line
	count int
}

func (p *page) key(m *model, key tea.KeyMsg) {
	if !p.move(actionFor(key.String(), m.current), p.count) {
		m.overlay = nil
	}
}

func (p *page) mouse(m *model, event tea.MouseMsg) {
	if p.move(wheelAction(event), p.count); isClick(event) {
		m.overlay = nil
	}
}

func (p *page) draw(m *model, frame []draw.Line) {
	width := min(m.width, 84)
	lines := p.text(width - 4)
	p.count = len(lines)
	from, to := p.window(len(lines), m.height-4)
	box := draw.Box(p.title+position(from, to, len(lines)), draw.Indent(lines[from:to], 1), width)
	draw.Over(frame, box, (m.width-width)/2, max(1, (m.height-len(box))/3), m.width)
	frame[len(frame)-1] = hintLine([]string{"↑↓", "scroll", "esc", "close"}, m.width)
}

// newHelp lists the keys that work on a screen, its own first.
func newHelp(on screenID, inLesson bool) *page {
	var own, common []keyGroup
	for _, group := range keyGroups {
		switch {
		case group.screens == nil:
			common = append(common, group)
		case group.inLesson && inLesson, !group.inLesson && group.appliesTo(on):
			own = append(own, group)
		}
	}
	return &page{title: "Keys", text: func(int) []draw.Line {
		var lines []draw.Line
		for _, group := range slices.Concat(own, common) {
			lines = append(lines, draw.Text(draw.Strong, group.title))
			for _, b := range group.bindings {
				lines = append(lines, draw.Text(draw.Accent, "  "+b.keysShown()).Fit(16).Add(draw.Plain, b.help))
			}
			lines = append(lines, nil)
		}
		return append(lines, draw.Text(draw.Dim, "The mouse wheel scrolls. A click selects, and a second click opens."))
	}}
}

// withoutDatabase has the menu's commands that work on a plan from a file.
var withoutDatabase = []action{explainFigures, openRuns, saveRun}
