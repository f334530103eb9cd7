package draw

import (
	"cmp"
	"os"
	"strings"

	"github.com/charmbracelet/lipgloss"
)

// bubbletea's init asks the terminal for its background colour, and waits five seconds for one
// that does not answer. This init runs first, as its import path sorts first, and settles the
// question. The answer does not matter: the palette reads on both dark and light.
func init() { lipgloss.SetHasDarkBackground(true) }

// A Tone is the role of some text.
type Tone uint8

// The tones. Heat0 to Heat4 are the cells of a heat map, coolest first.
const (
	Plain Tone = iota
	Dim
	Strong
	Accent
	Hot
	Warn
	Good
	Tab
	Caret
	Heat0
	Heat1
	Heat2
	Heat3
	Heat4
	toneCount
)

// Or returns other when the condition holds, and t when it does not.
func (t Tone) Or(other Tone, when bool) Tone {
	if when {
		return other
	}
	return t
}

type look struct {
	fg, bg      string
	onSelection string // its colour on the selection's background
	bold        bool
}

const selectionBackground = "24"

// Text colours are mid-tones, with a contrast of about 4:1 against both black and white.
var looks = [toneCount]look{
	Plain:  {onSelection: "231"},
	Dim:    {fg: "244", onSelection: "152"},
	Strong: {onSelection: "231", bold: true},
	Accent: {fg: "32", onSelection: "123"},
	Hot:    {fg: "196", onSelection: "217", bold: true},
	Warn:   {fg: "166", onSelection: "222"},
	Good:   {fg: "28", onSelection: "157", bold: true},
	Tab:    {fg: "231", bg: "25", bold: true},
	Caret:  {fg: "16", bg: "75"},
	Heat0:  {fg: "16", bg: "152"},
	Heat1:  {fg: "16", bg: "187"},
	Heat2:  {fg: "16", bg: "222"},
	Heat3:  {fg: "16", bg: "209"},
	Heat4:  {fg: "231", bg: "160", bold: true},
}

// A Painter turns lines into what the terminal is sent.
type Painter struct {
	codes [toneCount][2]struct{ before, after string } // by tone, then by selection
	ascii bool
}

// NewPainter returns a painter for this terminal, NO_COLOR and locale.
func NewPainter() *Painter {
	locale := strings.ToUpper(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"), "UTF-8"))
	p := &Painter{ascii: !strings.Contains(strings.ReplaceAll(locale, "-", ""), "UTF8")}
	for tone, l := range looks {
		style := lipgloss.NewStyle().Bold(l.bold).Foreground(lipgloss.Color(l.fg)).Background(lipgloss.Color(l.bg))
		selected := style.Foreground(lipgloss.Color(cmp.Or(l.onSelection, "231"))).Background(lipgloss.Color(selectionBackground))
		if Tone(tone) == Caret {
			selected = style
		}
		// Rendering a style is slow, so each is rendered once and its codes are kept.
		for i, s := range [...]lipgloss.Style{style, selected} {
			p.codes[tone][i].before, p.codes[tone][i].after, _ = strings.Cut(s.Render("x"), "x")
		}
	}
	return p
}

// Colourless reports whether tones are lost, so that a mark has to be a character.
func (p *Painter) Colourless() bool { return p.codes[Caret][0].before == "" }

// Paint returns a frame of at most width cells a line.
func (p *Painter) Paint(lines []Line, width int) string {
	var out strings.Builder
	for i, line := range lines {
		if i > 0 {
			out.WriteByte('\n')
		}
		for _, span := range line.Clip(width) {
			codes := p.codes[span.tone][0]
			if span.selected {
				codes = p.codes[span.tone][1]
			}
			out.WriteString(codes.before)
			if p.ascii {
				out.WriteString(toASCII(span.text))
			} else {
				out.WriteString(span.text)
			}
			out.WriteString(codes.after)
		}
	}
	return out.String()
}
