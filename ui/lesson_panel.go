package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/lesson"
)

// A lessonPanel stands beside the real screens. While it has the focus it takes the arrows and Enter.
type lessonPanel struct {
	session  *lesson.Session
	outcomes []*lesson.Outcome // of the steps that have been taken
	guesses  []int
	at       int // the step on show; one past the last at the end
	choice   list
	text     pager
	focused  bool
}

const (
	// sidePanelWidth is the width from which the panel stands at the right, not below.
	sidePanelWidth = 120
	// roomyPanel is the height from which it can spare blank lines.
	roomyPanel = 16
)

func (m *model) openLessons() {
	if p := m.lesson; p != nil && !p.focused {
		p.focused = true
		p.revisit(m)
		return
	}
	if !m.hasSandbox() {
		m.notice = "Lessons run on the private database. Quit, and start one with hotleaf learn."
		return
	}
	const leave = "leave"
	var choices []lab.Choice
	for _, l := range lesson.All() {
		choices = append(choices, lab.Choice{Name: l.Name, Description: l.Summary})
	}
	if m.lesson != nil {
		choices = append(choices, lab.Choice{Name: leave, Description: "Close the lesson"})
	}
	m.overlay = newPicker("Lessons", choices, "", func(name string) error {
		if name == leave {
			m.endLesson()
			return nil
		}
		l, err := lesson.Find(name)
		if err != nil {
			return err
		}
		return m.beginLesson(l)
	})
}

func (m *model) beginLesson(l *lesson.Lesson) error {
	session, err := lesson.Start(l, m.lab, m.paging)
	if err == nil {
		m.endLesson()
		m.lesson, m.showedResult = &lessonPanel{session: session, focused: true}, true
		m.switchTo(planScreenID)
	}
	return err
}

// endLesson removes the lesson's scratch copy in the background, once its step has stopped.
func (m *model) endLesson() {
	p := m.lesson
	if p == nil {
		return
	}
	if m.lesson = nil; m.task != nil && m.task.name == lessonTask {
		m.stop()
	}
	m.working.Go(func() { _ = p.session.Close() }) // the next start removes a copy that is left
}

const lessonTask = "Lesson"

func (p *lessonPanel) steps() []lesson.Step { return p.session.Lesson.Steps }

func (p *lessonPanel) asking() bool { return p.at == len(p.outcomes) && p.at < len(p.steps()) }

// act reports whether the panel took the action. Any other goes to the explorer, and the focus with it.
func (p *lessonPanel) act(m *model, a action) bool {
	switch {
	case !p.focused || a == openLessons || a == openHelp || a == explainFigures || a == noAction || a == back && m.task != nil:
		return false
	case m.task != nil && (a == choose || a == goRight || a == goLeft):
	case p.asking() && p.choice.move(a, len(p.steps()[p.at].Choices)):
	case p.text.move(a, 100):
	case a == choose && p.asking():
		p.take(m)
	case a == choose && p.at == len(p.steps()):
		m.endLesson()
		m.openLessons()
	case (a == choose || a == goRight) && p.at < len(p.outcomes):
		p.turnTo(m, p.at+1)
	case a == goLeft:
		p.turnTo(m, max(0, p.at-1))
	case a == goRight:
	default:
		p.focused = false
		return a == back
	}
	return true
}

func (p *lessonPanel) turnTo(m *model, step int) {
	p.at, p.text.top, p.choice.selected = step, 0, 0
	p.revisit(m)
}

// revisit brings back the plan and node of the step on show.
func (p *lessonPanel) revisit(m *model) {
	if p.at >= len(p.outcomes) || p.outcomes[p.at].Run == nil {
		return
	}
	outcome := p.outcomes[p.at]
	m.show(outcome.Run)
	// The lesson makes its own comparisons.
	m.moved = ""
	if m.switchTo(planScreenID); outcome.Node != nil {
		m.screens[planScreenID] = planScreenAt(outcome.Run.Analysis, outcome.Node)
	}
}

func (p *lessonPanel) take(m *model) {
	step, guess := p.at, p.choice.selected
	m.start(lessonTask, func(ctx context.Context, progress lab.Reporter) (func(), error) {
		outcome, err := p.session.Take(ctx, step, progress)
		if err != nil {
			return nil, err
		}
		return func() {
			if m.lesson == p && len(p.outcomes) == step {
				p.outcomes, p.guesses = append(p.outcomes, outcome), append(p.guesses, guess)
				p.turnTo(m, step)
			}
		}, nil
	})
}

// beside lays the panel out with the body, which it asks for at the size that is left.
func (p *lessonPanel) beside(width, height int, body func(width, height int) []draw.Line) []draw.Line {
	if width >= sidePanelWidth {
		panelWidth := min(60, max(40, width/3))
		return draw.Beside(body(width-panelWidth-1, height), p.view(panelWidth, height), width-panelWidth-1, height)
	}
	panel := []draw.Line{draw.Rule("Exploring. L returns to the lesson", width)}
	if p.focused {
		panel = p.view(width, max(3, height-6))
	}
	return append(draw.Fill(body(width, height-len(panel)), height-len(panel)), panel...)
}

func (p *lessonPanel) view(width, height int) []draw.Line {
	title := p.session.Lesson.Title
	if p.at < len(p.steps()) {
		title = fmt.Sprintf("%d of %d · %s", p.at+1, len(p.steps()), p.steps()[p.at].Title)
	}
	text := p.words(width - 2)
	if number, name, _ := strings.Cut(title, " · "); draw.Width(title)+4 > width && name != "" {
		title, text = "Step "+number, append(draw.Indent(draw.Wrap(draw.Strong, name, width-3), 1), text...)
	}
	if len(text) >= height || height < roomyPanel {
		text = slices.DeleteFunc(text, func(line draw.Line) bool { return line == nil })
	}
	if len(text) < height {
		return append([]draw.Line{draw.Rule(title, width)}, text...)
	}
	if p.asking() {
		p.text.top = len(text) // the choices must be in view
	}
	from, to := p.text.window(len(text), height-1)
	return append([]draw.Line{draw.Rule(title+" ·"+position(from, to, len(text))+" ↑↓", width)}, text[from:to]...)
}

func (p *lessonPanel) words(width int) []draw.Line {
	say := func(tone draw.Tone, text string) []draw.Line { return draw.Indent(draw.Wrap(tone, text, width-1), 1) }
	if p.at == len(p.steps()) {
		right := 0
		for i, guess := range p.guesses {
			if guess+1 == p.steps()[i].Answer {
				right++
			}
		}
		return say(draw.Plain, fmt.Sprintf("That is the end of the lesson. You predicted %d of %d. Enter lists the lessons.", right, len(p.guesses)))
	}
	step := p.steps()[p.at]
	if p.asking() {
		lines := append(say(draw.Plain, step.Ask), nil)
		for i, choice := range step.Choices {
			lines = append(lines, draw.Text(draw.Strong, " "+choice).Row(i == p.choice.selected && p.focused, width+1))
		}
		return lines
	}
	outcome, answer := p.outcomes[p.at], step.Choices[step.Answer-1]
	var lines []draw.Line
	switch {
	case outcome.Caveat() != "":
		lines = say(draw.Warn, outcome.Caveat())
	case p.guesses[p.at]+1 == step.Answer:
		lines = say(draw.Good, "✓ As you predicted: "+answer)
	default:
		lines = say(draw.Warn, "✗ Not as you predicted. The answer is: "+answer)
	}
	lines = append(append(append(lines, nil), say(draw.Plain, outcome.Explanation)...), nil)
	for line := range strings.Lines(outcome.Drawing) {
		lines = append(lines, draw.Text(draw.Accent, "  "+strings.TrimRight(line, "\n")))
	}
	return lines
}

func (p *lessonPanel) hints() []string {
	if p.asking() {
		return []string{"↑↓", "predict", "enter", "run it", "esc", "explore", "←", "back"}
	}
	return []string{"enter", "go on", "esc", "explore", "←", "back", "L", "lessons"}
}
