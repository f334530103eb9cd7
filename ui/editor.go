package ui

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/charmbracelet/bubbles/textarea"
	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/ui/internal/draw"
)

// An editor is the overlay in which SQL is written. The text area keeps the text and the
// caret; drawing is done here, to highlight it.
type editor struct {
	area textarea.Model
	list
	problem error
}

// draftText returns what the editor opens with: unfinished work, or else the current query.
func (m *model) draftText() string { return cmp.Or(m.draft, m.request.Query.Source) }

func (m *model) openEditor() {
	e := &editor{area: textarea.New(), problem: m.failure}
	e.area.MaxHeight, e.area.MaxWidth, e.area.ShowLineNumbers = 0, 0, false
	e.area.SetWidth(1 << 20) // lines scroll sideways and never wrap
	e.area.Focus()
	text := m.draftText()
	e.area.SetValue(strings.ReplaceAll(text, "\r\n", "\n"))
	caret := 0
	if placed, ok := errors.AsType[*queries.PlacedError](m.failure); ok {
		e.problem, caret = placed.Err, max(0, strings.Index(text, m.request.Query.Source))+placed.Offset
	}
	before := text[:min(caret, len(text))]
	for range e.area.LineCount() - 1 - strings.Count(before, "\n") {
		e.area.CursorUp()
	}
	e.area.SetCursor(len([]rune(strings.ReplaceAll(before[strings.LastIndexByte(before, '\n')+1:], "\t", "    "))))
	m.overlay = e
}

func (e *editor) key(m *model, key tea.KeyMsg) {
	switch key.String() {
	case "esc":
		m.overlay, m.draft = nil, e.area.Value()
	case "ctrl+r", "ctrl+s", "f5":
		m.overlay = nil
		if e.problem = m.runText(e.area.Value()); e.problem != nil {
			m.overlay = e
		}
	case "ctrl+o":
		m.overlay, m.draft = nil, e.area.Value()
		m.editOutside()
	case "ctrl+x":
		e.area.Reset()
	case "tab":
		e.area.InsertString("    ")
	case "ctrl+j":
		e.area.InsertString("\n")
	default:
		key.Runes = []rune(strings.ReplaceAll(string(key.Runes), "\r\n", "\n"))
		e.area, _ = e.area.Update(key) // its command only blinks a cursor that is not drawn
	}
}

func (e *editor) mouse(_ *model, event tea.MouseMsg) {
	if move := map[action]func(){goUp: e.area.CursorUp, goDown: e.area.CursorDown}[wheelAction(event)]; move != nil {
		move()
	}
}

func (e *editor) draw(m *model, frame []draw.Line) {
	const gutter = 5
	var problem []draw.Line
	if e.problem != nil {
		problem = m.marked(draw.Hot, "✗ ", e.problem.Error(), 4)
	}
	text := e.area.Value()
	code, info := highlight(text), e.area.LineInfo()
	e.selected = e.area.Line()
	caret := draw.Width(string([]rune(strings.Split(text, "\n")[e.selected])[:info.StartColumn+info.ColumnOffset]))
	shift := max(0, caret-m.width+gutter+4)
	height := m.height - 3 - len(problem)
	from, to := e.window(len(code), height)
	lines := []draw.Line{draw.Rule("Edit SQL", m.width)}
	for i := from; i < to; i++ {
		line := code[i]
		if i == e.selected {
			line = withCaret(m, line, caret)
		}
		lines = append(lines, draw.Text(draw.Dim, fmt.Sprint(i+1, " ")).FitRight(gutter).Join(line.Cut(shift, shift+m.width)))
	}
	lines = append(draw.Fill(lines, height+1), problem...)
	copy(frame[1:], append(lines, hintLine([]string{"ctrl+r", "run", "esc", "keep and close", "ctrl+x", "clear", "ctrl+o", "$EDITOR"}, m.width)))
}

// An edited message carries the text back from the user's own editor.
type edited struct {
	text string
	err  error
}

func (m *model) editOutside() {
	file, err := os.CreateTemp("", "hotleaf-*.sql")
	if err == nil {
		_, err = file.WriteString(m.draftText())
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		m.failure = fmt.Errorf("cannot hand the SQL to an editor: %w", err)
		return
	}
	// The variable may hold arguments, as in "code --wait", so the shell splits it.
	program := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	m.pending = append(m.pending, tea.ExecProcess(exec.Command("sh", "-c", program+` "$1"`, "sh", file.Name()), func(err error) tea.Msg {
		defer os.Remove(file.Name())
		text, readErr := queries.ReadTextFile(file.Name())
		if err != nil {
			err = fmt.Errorf("the editor %q failed (%w), so nothing was run", program, err)
		}
		return edited{text, cmp.Or(err, readErr)}
	}))
}

func (m *model) editedOutside(msg edited) {
	m.pending = append(m.pending, tea.EnableMouseCellMotion)
	switch unchanged := msg.text == m.draftText(); {
	case msg.err != nil:
		m.draft, m.failure = cmp.Or(msg.text, m.draft), msg.err
	case unchanged:
		m.notice = "The SQL did not change, so nothing was run."
	default:
		m.failure = m.runText(msg.text)
	}
}
