package lessons

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/widget"
	"example.com/hotleaf/ui/lesson"
)

const (
	// sidePanelWidth is the width from which the panel stands at the right, not below.
	sidePanelWidth = 120
	// roomyPanel is the height from which it can spare blank lines.
	roomyPanel = 16
	// leastScreen is the height below which a screen without a plan shows nothing of use.
	leastScreen = 6
	// mostTree is the most lines that the panel leaves for a plan.
	mostTree = 6
	// crowdedHeight is the height of a window below which the panel needs the lines of the run's summary.
	crowdedHeight = 30
	// readingWidth is the width of a step that has only text, in a wide window.
	readingWidth = 78
	// widestText keeps lines readable in a panel that is as wide as the window.
	widestText = 110
)

// Beside lays the panel out with the body, which it asks for at the size that is left.
func (p *panel) Beside(width, height int, body func(width, height int) []draw.Line) []draw.Line {
	p.low = p.standsBelow(width)
	if width >= sidePanelWidth && p.wordsAlone() {
		return draw.Centre(p.view(readingWidth, height), readingWidth, width, height)
	}
	if !p.low {
		panelWidth := min(60, max(40, width/3))
		return draw.Beside(body(width-panelWidth-1, height), p.view(panelWidth, height), width-panelWidth-1, width, height)
	}
	below := []draw.Line{draw.Rule("Exploring. L returns to the lesson", width)}
	if p.focused && p.minimized {
		below = []draw.Line{draw.Rule(p.title(), width)}
	} else if p.focused {
		below = p.view(width, max(3, height-p.roomForTree()))
	}
	room := max(0, height-len(below))
	if room < cmp.Or(p.roomForTree(), leastScreen) {
		return append(draw.Fill(nil, room), below...)
	}
	return append(draw.Fill(body(width, room), room), below...)
}

// standsBelow reports whether the panel goes below the screen. At its side, the lines of a plan's text would not fit.
func (p *panel) standsBelow(width int) bool {
	return width < sidePanelWidth || slices.ContainsFunc(p.steps(), func(s lesson.Step) bool { return s.Plan != "" })
}

func (p *panel) Crowded(width, height int) bool {
	return p.focused && p.standsBelow(width) && height < crowdedHeight
}

// wordsAlone reports whether the step on show has no plan, and will get none.
func (p *panel) wordsAlone() bool {
	awaitsPlan := p.pending() || p.asking() || p.practising()
	return p.focused && !awaitsPlan && p.shown().Run == nil
}

// roomForTree is how many lines a panel that stands below the screen must leave it: the titles, the nodes, and one for a node's condition.
func (p *panel) roomForTree() int {
	run := p.shown().Run
	if run == nil {
		return 0
	}
	return min(mostTree, len(run.Plan.Nodes)+2)
}

func (p *panel) number() string { return fmt.Sprintf("%d of %d", p.at+1, len(p.steps())) }

func (p *panel) title() string {
	if p.at == len(p.steps()) {
		return p.session.Lesson.Title
	}
	if p.resumed {
		return p.number() + " · " + p.steps()[p.at].Title + " (where you stopped)"
	}
	return p.number() + " · " + p.steps()[p.at].Title
}

func (p *panel) view(width, height int) []draw.Line {
	title, text := p.title(), p.words(min(width-2, widestText))
	if p.at < len(p.steps()) && draw.Width(title)+4 > width {
		title, text = "Step "+p.number(), append(draw.Paragraph(draw.Strong, p.steps()[p.at].Title, width), text...)
	}
	if len(text) >= height || height < roomyPanel {
		text = slices.DeleteFunc(text, func(line draw.Line) bool { return line == nil })
	}
	p.more = false
	if len(text) < height {
		return append([]draw.Line{draw.Rule(title, width)}, text...)
	}
	if p.asking() {
		p.text.Top = len(text) // the choices must be in view
	}
	from, to := p.text.Window(len(text), height-1)
	p.more = to < len(text)
	return append([]draw.Line{draw.Rule(title+" ·"+widget.Position(from, to, len(text))+" ↑↓", width)}, text[from:to]...)
}
