package lessons

import (
	"fmt"
	"slices"

	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/widget"
)

const (
	// sidePanelWidth is the width from which the panel stands at the right, not below.
	sidePanelWidth = 120
	// roomyPanel is the height from which it can spare blank lines.
	roomyPanel = 16
	// leastScreen is the height below which a screen shows nothing of use.
	leastScreen = 6
	// readingWidth is that of words which have a wide screen to themselves.
	readingWidth = 78
)

// Beside lays the panel out with the body, which it asks for at the size that is left.
func (p *panel) Beside(width, height int, body func(width, height int) []draw.Line) []draw.Line {
	p.narrow = width < sidePanelWidth
	if !p.narrow && p.wordsAlone() {
		return draw.Centre(p.view(readingWidth, height), readingWidth, width, height)
	}
	if !p.narrow {
		panelWidth := min(60, max(40, width/3))
		return draw.Beside(body(width-panelWidth-1, height), p.view(panelWidth, height), width-panelWidth-1, width, height)
	}
	below := []draw.Line{draw.Rule("Exploring. L returns to the lesson", width)}
	if p.focused && p.looking {
		below = []draw.Line{draw.Rule(p.title(), width)}
	} else if p.focused {
		below = p.view(width, max(3, height-p.roomForScreen()))
	}
	room := height - len(below)
	if room < leastScreen {
		return append(draw.Fill(nil, room), below...)
	}
	return append(draw.Fill(body(width, room), room), below...)
}

// wordsAlone reports whether the step on show has no plan, and will get none.
func (p *panel) wordsAlone() bool {
	return p.focused && !p.pending() && !p.practising() && p.shown().Run == nil
}

// roomForScreen is how many lines a panel that stands below the screen must leave it. Words that bring their own figures need none.
func (p *panel) roomForScreen() int {
	o := p.shown()
	if o.Run == nil || o.Pictures != nil || o.Raw != nil || o.Scores != nil || o.Drawing != "" {
		return 0
	}
	return leastScreen
}

func (p *panel) number() string { return fmt.Sprintf("%d of %d", p.at+1, len(p.steps())) }

func (p *panel) title() string {
	if p.at == len(p.steps()) {
		return p.session.Lesson.Title
	}
	return p.number() + " · " + p.steps()[p.at].Title
}

func (p *panel) view(width, height int) []draw.Line {
	title, text := p.title(), p.words(width-2)
	if p.at < len(p.steps()) && draw.Width(title)+4 > width {
		title, text = "Step "+p.number(), append(draw.Paragraph(draw.Strong, p.steps()[p.at].Title, width), text...)
	}
	if len(text) >= height || height < roomyPanel {
		text = slices.DeleteFunc(text, func(line draw.Line) bool { return line == nil })
	}
	if len(text) < height {
		return append([]draw.Line{draw.Rule(title, width)}, text...)
	}
	if p.asking() {
		p.text.Top = len(text) // the choices must be in view
	}
	from, to := p.text.Window(len(text), height-1)
	return append([]draw.Line{draw.Rule(title+" ·"+widget.Position(from, to, len(text))+" ↑↓", width)}, text[from:to]...)
}
