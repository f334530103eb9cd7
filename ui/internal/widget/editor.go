package widget

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/bubbles/textarea"
	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
)

// An Editor is the overlay in which SQL is written. The text area keeps the text and the
// caret; drawing is done here, to Highlight it.
type Editor struct {
	Problem error
	Note    string                 // stands where the Problem would
	Accept  string                 // what Run does, if that is not to run it
	Keep    func(sql string)       // gets the text after each key, so that none is ever lost
	Run     func(sql string) error // an error keeps the editor open
	Outside func()                 // nil if the text cannot go to another editor

	area textarea.Model
	rows List
}

const (
	// The text area turns a tab into spaces, which would change a constant that has one. So it is given this noncharacter instead.
	tabStandIn = "\uFDD0"
	// The text area silently drops the lines after this many.
	mostLines = 10_000
)

var errTooManyLines = errors.New("not run: the editor holds only 10,000 lines, so the end of the text may be missing. Save the SQL in a file, and use hotleaf run FILE")

func forTextArea(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\t", tabStandIn).Replace(text)
}

func (e *Editor) text() string { return strings.ReplaceAll(e.area.Value(), tabStandIn, "\t") }

// Load sets the text, with the caret at a byte offset.
func (e *Editor) Load(text string, caret int) {
	e.area = textarea.New()
	e.area.MaxHeight, e.area.MaxWidth, e.area.ShowLineNumbers = 0, 0, false
	e.area.SetWidth(1 << 20) // lines scroll sideways and never wrap
	e.area.Focus()
	e.area.SetValue(forTextArea(text))
	before := text[:min(caret, len(text))]
	for range e.area.LineCount() - 1 - strings.Count(before, "\n") {
		e.area.CursorUp()
	}
	e.area.SetCursor(utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]))
}

// Key edits the text, or ends the editing.
func (e *Editor) Key(press tea.KeyMsg) (done bool) {
	switch press.String() {
	case "esc":
		return true
	case "ctrl+r", "ctrl+s", "f5":
		if e.area.LineCount() >= mostLines {
			e.Problem = errTooManyLines
			return false
		}
		e.Problem = e.Run(e.text())
		if placed, ok := errors.AsType[*queries.PlacedError](e.Problem); ok {
			e.Load(e.text(), placed.Offset)
		}
		return e.Problem == nil
	case "ctrl+o":
		if e.Outside != nil {
			e.Outside()
		}
		return e.Outside != nil
	case "ctrl+x":
		e.area.Reset()
	case "tab":
		e.area.InsertString(tab)
	case "ctrl+j":
		e.area.InsertString("\n")
	default:
		press.Runes = []rune(forTextArea(string(press.Runes)))
		e.area, _ = e.area.Update(press) // its command only blinks a cursor that is not drawn
	}
	e.Keep(e.text())
	return false
}

// Mouse moves the caret with the wheel.
func (e *Editor) Mouse(event tea.MouseMsg) (done bool) {
	switch Wheel(event) {
	case key.Up:
		e.area.CursorUp()
	case key.Down:
		e.area.CursorDown()
	}
	return false
}

func (e *Editor) hints() key.Hints {
	hints := key.Hints{key.Key("ctrl+r").For(cmp.Or(e.Accept, "run")), key.Back.For("keep and close"), key.Key("ctrl+x").For("clear")}
	if e.Outside != nil {
		hints = append(hints, key.Key("ctrl+o").For("$EDITOR"))
	}
	return hints
}

// Draw covers all of the frame but its title.
func (e *Editor) Draw(frame []draw.Line, width int) {
	var problem []draw.Line
	if e.Problem != nil {
		words := e.Problem.Error()
		if _, placed := errors.AsType[*queries.PlacedError](e.Problem); placed {
			words, _, _ = strings.Cut(words, "\n") // the caret stands in for the excerpt
		}
		problem = draw.Marked(draw.Hot, "✗", key.ForFlags(words), width, 4)
	} else if e.Note != "" {
		problem = draw.Marked(draw.Accent, "→", e.Note, width, 2)
	}
	text := e.text()
	code, info := Highlight(text), e.area.LineInfo()
	e.rows.Selected = e.area.Line()
	beforeCaret := []rune(strings.Split(text, "\n")[e.rows.Selected])[:info.StartColumn+info.ColumnOffset]
	caret := draw.Width(strings.ReplaceAll(string(beforeCaret), "\t", tab))
	shift := max(0, caret-width+gutter+4)
	height := len(frame) - 3 - len(problem)
	from, to := e.rows.Window(len(code), height)
	lines := []draw.Line{draw.Rule("Edit SQL", width)}
	for i := from; i < to; i++ {
		line := code[i]
		if i == e.rows.Selected {
			line = withCaret(line, caret)
		}
		lines = append(lines, draw.Text(draw.Dim, fmt.Sprint(i+1, " ")).FitRight(gutter).Join(line.Cut(shift, shift+width)))
	}
	lines = append(draw.Fill(lines, height+1), problem...)
	copy(frame[1:], append(lines, HintLine(width, e.hints()...)))
}
