package widget

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
)

// An Overlay is a picker, prompt, editor or page that takes the input while it is open.
type Overlay interface {
	Key(press tea.KeyMsg) (done bool)
	Mouse(event tea.MouseMsg) (done bool)
	// Draw paints the overlay on the frame, and its hints on the frame's last line.
	Draw(frame []draw.Line, width int)
}

// TakesText reports whether an overlay, which may be nil, is one to type in.
func TakesText(o Overlay) bool {
	_, onlyRead := o.(*Page)
	return o != nil && !onlyRead
}

// Wheel returns the key that a turn of the wheel stands for, or "".
func Wheel(event tea.MouseMsg) key.Key {
	return map[tea.MouseButton]key.Key{tea.MouseButtonWheelUp: key.Up, tea.MouseButtonWheelDown: key.Down}[event.Button]
}

// IsClick reports whether the left button went down.
func IsClick(event tea.MouseMsg) bool {
	return event.Button == tea.MouseButtonLeft && event.Action == tea.MouseActionPress
}

// HintLine draws as many hints as fit.
func HintLine(width int, hints ...key.Hint) draw.Line {
	var line draw.Line
	for _, hint := range hints {
		drawn := draw.Text(draw.Accent, " "+hint.Shown).Add(draw.Dim, " "+hint.Meaning+" ")
		if line.Width()+drawn.Width() > width {
			break
		}
		line = append(line, drawn...)
	}
	return line
}

// A Page is an overlay of text to read. Any key that does not scroll or turn it closes it.
type Page struct {
	Title string
	Text  func(width int) []draw.Line
	Next  *Page // what the help key turns to, if anything

	pager Pager
}

// Key scrolls or turns the page.
func (p *Page) Key(press tea.KeyMsg) (done bool) {
	if p.Next != nil && key.Help.Matches(press.String()) {
		*p = *p.Next
		return false
	}
	return !p.pager.Act(key.Find(press.String(), key.Moves))
}

// Mouse scrolls the page, and a click closes it.
func (p *Page) Mouse(event tea.MouseMsg) (done bool) {
	p.pager.Act(Wheel(event))
	return IsClick(event)
}

// Draw paints the page in a box.
func (p *Page) Draw(frame []draw.Line, width int) {
	boxWidth := min(width, 84)
	lines := p.Text(boxWidth - 4)
	from, to := p.pager.Window(len(lines), len(frame)-4)
	box := draw.Box(p.Title+Position(from, to, len(lines)), draw.Indent(lines[from:to], 1), boxWidth)
	draw.Over(frame, box, (width-boxWidth)/2, max(1, (len(frame)-len(box))/3), width)
	hints := key.Hints{key.UpDown("scroll"), key.Back.For("close")}
	if p.Next != nil {
		hints = append(hints, key.Help.For(strings.ToLower(p.Next.Title)))
	}
	frame[len(frame)-1] = HintLine(width, hints...)
}
