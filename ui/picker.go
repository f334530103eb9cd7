package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui/internal/draw"
)

// A picker offers choices that typing narrows. With no choices it is a prompt for text.
type picker struct {
	title, note string
	choices     []lab.Choice
	current     string
	free        bool // text that matches no choice is an answer too
	// accept gets the answer. An error keeps the picker open.
	accept func(answer string) error

	input textinput.Model
	list
	problem       error
	listTop, x, w int // where the last frame had it
}

func newPicker(title string, choices []lab.Choice, current string, accept func(string) error) *picker {
	p := &picker{title: title, choices: choices, current: current, accept: accept, input: textinput.New()}
	p.input.Focus()
	p.selected = max(0, slices.IndexFunc(choices, func(c lab.Choice) bool { return c.Name == current }))
	return p
}

func newPrompt(title, note, text string, accept func(string) error) *picker {
	p := newPicker(title, nil, "", accept).orType(note)
	p.input.SetValue(text)
	return p
}

// orType lets the user type an answer of the kind that the note describes.
func (p *picker) orType(note string) *picker {
	p.free, p.note = true, note
	return p
}

// matching returns the choices that fit what was typed, the best first.
func (p *picker) matching() []lab.Choice {
	typed := strings.ToLower(strings.TrimSpace(p.input.Value()))
	if typed == "" {
		return p.choices
	}
	var ranked [4][]lab.Choice
	for _, c := range p.choices {
		switch name := strings.ToLower(c.Name); {
		case c.Name == strings.TrimSpace(p.input.Value()): // in the menu, v is not V
			ranked[0] = slices.Insert(ranked[0], 0, c)
		case name == typed:
			ranked[0] = append(ranked[0], c)
		case p.free && (typed[0] < 'a' || typed[0] > 'z'):
			// A typed 2 is a value, not the start of 20.
		case strings.HasPrefix(name, typed):
			ranked[1] = append(ranked[1], c)
		case p.free:
		case strings.Contains(name, typed):
			ranked[2] = append(ranked[2], c)
		case strings.Contains(strings.ToLower(c.Description), typed):
			ranked[3] = append(ranked[3], c)
		}
	}
	return slices.Concat(ranked[:]...)
}

func (p *picker) key(m *model, key tea.KeyMsg) {
	name := key.String()
	moves := key.Type != tea.KeyRunes && slices.Contains([]string{"up", "down", "pgup", "pgdown"}, name) ||
		(name == "j" || name == "k") && p.input.Value() == "" && len(p.choices) > 0
	switch {
	case name == "esc":
		m.overlay = nil
	case name == "enter" || name == "ctrl+j":
		p.submit(m)
	case moves:
		p.move(actionFor(name, m.current), len(p.matching()))
	default:
		p.input, _ = p.input.Update(key) // its command only blinks a cursor that is not drawn
		p.selected, p.problem = 0, nil
	}
}

func (p *picker) submit(m *model) {
	answer := p.input.Value()
	if matching := p.matching(); len(matching) > 0 {
		answer = matching[p.selected].Name
	} else if !p.free {
		return
	}
	m.overlay = nil
	if p.problem = p.accept(answer); p.problem != nil {
		m.overlay = p
	}
}

func (p *picker) mouse(m *model, event tea.MouseMsg) {
	count, y := len(p.matching()), event.Y-p.listTop
	switch {
	case !isClick(event):
		p.move(wheelAction(event), count)
	case event.X >= p.x && event.X < p.x+p.w && y >= 0 && y < min(count, p.height):
		p.click(y, count)
		p.submit(m)
	case len(p.choices) > 0:
		m.overlay = nil
	}
}

func (p *picker) draw(m *model, frame []draw.Line) {
	nameWidth, width := 0, 64
	for _, c := range p.choices {
		nameWidth = min(32, max(nameWidth, draw.Width(c.Name)))
	}
	for _, c := range p.choices {
		width = max(width, nameWidth+draw.Width(c.Description)+8)
	}
	p.w = min(width, m.width, 140)
	inner := p.w - 2
	var below []draw.Line
	if p.problem != nil {
		below = draw.Wrap(draw.Hot, withKeys(p.problem.Error()), inner-2)
	} else if p.note != "" {
		below = draw.Wrap(draw.Dim, p.note, inner-2)
	}
	below = draw.Indent(draw.First(below, 5), 1)
	lines := []draw.Line{p.inputLine(m, inner)}
	matching := p.matching()
	// A description that had to be cut is spelled out below.
	if p.problem == nil && width > p.w && len(matching) > 0 {
		var whole []draw.Line
		if text := matching[p.selected].Description; nameWidth+draw.Width(text)+5 > inner {
			whole = draw.Indent(draw.First(draw.Wrap(draw.Plain, text, inner-2), 2), 1)
		}
		below = append(draw.Fill(whole, 2), below...)
	}
	from, to := p.window(len(matching), m.height-7-len(below))
	for i, c := range matching[from:to] {
		mark := "  "
		if c.Name == p.current {
			mark = "● "
		}
		line := draw.Text(draw.Accent, mark).Join(draw.Text(draw.Strong, c.Name).Fit(nameWidth)).Add(draw.Dim, "  "+c.Description)
		lines = append(lines, line.Row(from+i == p.selected, inner))
	}
	if len(matching) == 0 && !p.free {
		lines = append(lines, draw.Text(draw.Warn, " Nothing matches."))
	}
	top := max(2, min(5, m.height-len(lines)-len(below)-4))
	p.x, p.listTop = (m.width-p.w)/2, top+2
	draw.Over(frame, draw.Box(p.title+position(from, to, len(matching)), append(lines, below...), p.w), p.x, top, m.width)
	frame[len(frame)-1] = hintLine([]string{"enter", "accept", "esc", "cancel"}, m.width)
	if len(p.choices) > 0 {
		frame[len(frame)-1] = hintLine([]string{"↑↓", "move", "enter", "choose", "esc", "cancel"}, m.width)
	}
}

func (p *picker) inputLine(m *model, width int) draw.Line {
	text := []rune(p.input.Value())
	if p.input.EchoMode == textinput.EchoPassword {
		text = []rune(strings.Repeat("*", len(text)))
	}
	at := draw.Width(string(text[:p.input.Position()]))
	line := withCaret(m, draw.Text(draw.Plain, string(text)), at)
	if len(text) == 0 && len(p.choices) > 0 {
		line = line.Add(draw.Dim, "type to narrow")
	}
	from := max(0, at-width+5)
	return draw.Text(draw.Accent, " › ").Join(line.Cut(from, from+width-3))
}

// withCaret marks the cell at which typing goes in.
func withCaret(m *model, line draw.Line, at int) draw.Line {
	line = line.Fit(max(line.Width(), at+1))
	if m.painter.Colourless() {
		return line.Cut(0, at).Add(draw.Plain, "▏").Join(line.Cut(at, line.Width()))
	}
	return line.Cut(0, at).Add(draw.Caret, line.Cut(at, at+1).String()).Join(line.Cut(at+1, line.Width()))
}
