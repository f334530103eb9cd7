package ui

import (
	"context"

	"example.com/hotleaf/queries/lab"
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
