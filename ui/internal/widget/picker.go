package widget

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
)

const widestPicker = 140

// A Picker offers choices that typing narrows. With no choices it is a prompt for text.
type Picker struct {
	title, note string
	choices     []lab.Choice
	current     string
	free        bool // text that matches no choice is an answer too
	exact       bool // the choices only fill the text in, and the text is the answer
	// accept gets the answer. An error keeps the picker open.
	accept func(answer string) error

	source *Source // what the question is about, or nil

	input textinput.Model
	List
	problem       error
	listTop, x, w int // where the last frame had it
}

// NewPicker returns a picker that opens on the current choice.
func NewPicker(title string, choices []lab.Choice, current string, accept func(string) error) *Picker {
	p := &Picker{title: title, choices: choices, current: current, accept: accept, input: textinput.New()}
	p.input.Focus()
	p.Selected = max(0, slices.IndexFunc(choices, func(c lab.Choice) bool { return c.Name == current }))
	return p
}

// NewPrompt returns a prompt that holds some text already.
func NewPrompt(title, note, text string, accept func(string) error) *Picker {
	p := NewPicker(title, nil, "", accept).OrType(note)
	p.input.SetValue(text)
	return p
}

// OrType lets the user type an answer of the kind that the note describes.
func (p *Picker) OrType(note string) *Picker {
	p.free, p.note = true, note
	return p
}

// Suggest gives a prompt some answers to choose from, under a new title. What is typed is never completed to one.
func (p *Picker) Suggest(title string, choices []lab.Choice) {
	p.title, p.choices, p.current, p.exact = title, choices, p.input.Value(), true
	p.Selected = max(0, slices.Index(lab.Names(choices), p.current))
}

// isOnChoice reports whether Enter would take the selected choice.
func (p *Picker) isOnChoice() bool {
	typed := p.input.Value()
	return !p.exact || typed == "" || typed == p.choices[p.Selected].Name
}

func (p *Picker) fillIn() {
	if p.exact {
		p.input.SetValue(p.choices[p.Selected].Name)
		p.input.CursorEnd()
	}
}

// About shows some SQL below the prompt, with its marks in view.
func (p *Picker) About(source *Source) *Picker {
	p.source = source
	return p
}

// Masked hides what is typed.
func (p *Picker) Masked() *Picker {
	p.input.EchoMode = textinput.EchoPassword
	return p
}

// matching returns the choices that fit what was typed, the best first.
func (p *Picker) matching() []lab.Choice {
	typed := strings.ToLower(strings.TrimSpace(p.input.Value()))
	if typed == "" || p.exact {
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

// Key moves, types or answers.
func (p *Picker) Key(press tea.KeyMsg) (done bool) {
	name := press.String()
	isArrow := slices.Contains([]tea.KeyType{tea.KeyUp, tea.KeyDown, tea.KeyPgUp, tea.KeyPgDown}, press.Type)
	lettersMove := p.input.Value() == "" && len(p.choices) > 0 && !p.exact
	switch {
	case name == "esc":
		return true
	case name == "enter" || name == "ctrl+j":
		return p.submit()
	case isArrow, lettersMove && (name == "j" || name == "k"):
		if p.isOnChoice() {
			p.Move(key.Find(name, key.Moves), len(p.matching()))
		}
		p.fillIn()
	default:
		p.input, _ = p.input.Update(press) // its command only blinks a cursor that is not drawn
		p.Selected, p.problem = 0, nil
	}
	return false
}

func (p *Picker) submit() (accepted bool) {
	answer, matching := p.input.Value(), p.matching()
	if len(matching) > 0 && p.isOnChoice() {
		answer = matching[p.Selected].Name
	} else if !p.free {
		return false
	}
	p.problem = p.accept(answer)
	return p.problem == nil
}

// Mouse chooses with a click. One outside the list cancels.
func (p *Picker) Mouse(event tea.MouseMsg) (done bool) {
	count, y := len(p.matching()), event.Y-p.listTop
	inBox := event.X >= p.x && event.X < p.x+p.w
	switch {
	case !IsClick(event):
		p.Move(Wheel(event), count)
		return false
	case inBox && y >= 0 && y < min(count, p.height):
		p.Pick(y, count)
		p.fillIn()
		return p.submit()
	default:
		return len(p.choices) > 0
	}
}

// Draw sets the picker in a box near the top.
func (p *Picker) Draw(frame []draw.Line, width int) {
	nameWidth, wanted := 0, 64
	if p.source != nil {
		wanted = 100
	}
	for _, c := range p.choices {
		nameWidth = max(nameWidth, draw.Width(c.Name))
	}
	nameWidth = min(nameWidth, min(width, widestPicker)*3/4) // the user chooses by the name, so the description is cut first
	for _, c := range p.choices {
		wanted = max(wanted, nameWidth+draw.Width(c.Description)+8)
	}
	if draw.Width(p.input.Value())+8 > wanted {
		wanted = widestPicker // in one step, or the box would shift with each key
	}
	p.w = min(wanted, width, widestPicker)
	inner := p.w - 2
	var below []draw.Line
	if p.problem != nil {
		below = draw.Marked(draw.Hot, "", key.ForFlags(p.problem.Error()), inner+1, 5)
	} else if p.note != "" {
		below = draw.Marked(draw.Dim, "", p.note, inner+1, 5)
	}
	lines := []draw.Line{p.inputLine(inner)}
	matching := p.matching()
	// A description that had to be cut is spelled out below.
	if p.problem == nil && wanted > p.w && len(matching) > 0 {
		var whole []draw.Line
		text := matching[p.Selected].Description
		if nameWidth+draw.Width(text)+5 > inner {
			whole = draw.Marked(draw.Plain, "", text, inner+1, 2)
		}
		below = append(draw.Fill(whole, 2), below...)
	}
	if p.source != nil {
		const leastRows, mostRows = 3, 16
		room := len(frame) - 7 - len(below) - len(matching)
		below = append(below, p.source.Pane(inner, min(max(room, leastRows), mostRows))...)
	}
	from, to := p.Window(len(matching), len(frame)-7-len(below))
	for i, c := range matching[from:to] {
		mark := "  "
		if c.Name == p.current {
			mark = "● "
		}
		line := draw.Text(draw.Accent, mark).Join(FitName(draw.Text(draw.Strong, c.Name), nameWidth)).Add(draw.Dim, "  "+c.Description)
		lines = append(lines, line.Row(from+i == p.Selected && p.isOnChoice(), inner))
	}
	if len(matching) == 0 && !p.free {
		lines = append(lines, draw.Text(draw.Warn, " Nothing matches."))
	}
	top := max(2, min(5, len(frame)-len(lines)-len(below)-4))
	p.x, p.listTop = (width-p.w)/2, top+2
	draw.Over(frame, draw.Box(p.title+Position(from, to, len(matching)), append(lines, below...), p.w), p.x, top, width)
	frame[len(frame)-1] = HintLine(width, key.Enter.For("accept"), key.Back.For("cancel"))
	if len(p.choices) > 0 {
		frame[len(frame)-1] = HintLine(width, key.UpDown("move"), key.Enter.For("choose"), key.Back.For("cancel"))
	}
}

func (p *Picker) inputLine(width int) draw.Line {
	text := []rune(p.input.Value())
	if p.input.EchoMode == textinput.EchoPassword {
		text = []rune(strings.Repeat("*", len(text)))
	}
	at := draw.Width(string(text[:p.input.Position()]))
	line := withCaret(draw.Text(draw.Plain, string(text)), at)
	if len(text) == 0 && len(p.choices) > 0 && !p.exact {
		line = line.Add(draw.Dim, "type to narrow")
	}
	from := max(0, at-width+5)
	return draw.Text(draw.Accent, " › ").Join(line.Cut(from, from+width-3))
}

// withCaret marks the cell at which typing goes in.
func withCaret(line draw.Line, at int) draw.Line {
	line = line.Fit(max(line.Width(), at+1))
	if draw.Colourless() {
		return line.Cut(0, at).Add(draw.Plain, "▏").Join(line.Cut(at, line.Width()))
	}
	return line.Cut(0, at).Add(draw.Caret, line.Cut(at, at+1).String()).Join(line.Cut(at+1, line.Width()))
}
