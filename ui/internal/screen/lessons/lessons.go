// Package lessons is the panel that takes a lesson, beside the real screens.
package lessons

import (
	"sync"

	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
	"example.com/hotleaf/ui/lesson"
)

// Start is the message that begins a lesson.
type Start struct {
	Lesson *lesson.Lesson
	Step   int // from 1; 0 to go on where the learner stopped
}

// A manager starts and ends lessons. At most one is open.
type manager struct {
	screen.Host
	paging  study.Paging
	open    *panel
	closing sync.WaitGroup
}

// New adds the panel and its command.
func New(host screen.Host, paging study.Paging) screen.Spec {
	s := &manager{Host: host, paging: paging}
	return screen.Spec{
		Title:    "In a lesson",
		Commands: []screen.Command{{Key: key.Lessons, Help: "Choose a lesson, or return to the current one", Needs: screen.Lessons, Hint: "lessons", Do: s.choose}},
		Keys: []key.Binding{
			key.Enter.Does("Confirm your prediction and run the step, read more, or continue"), key.Left.Does("The previous step"),
			key.Right.Does("The next step. In an exercise, show the answer"),
			key.Search.Does("Go to any step"), key.Back.Does("Explore the plan by yourself; L returns to the lesson"),
		},
		Panel: func() screen.Panel {
			if s.open == nil {
				return nil
			}
			return s.open
		},
		Receive: screen.On(func(msg Start) { s.Fail(s.begin(msg)) }),
		Close: func() {
			s.end()
			s.closing.Wait()
		},
	}
}

func (s *manager) choose() {
	if s.open != nil && !s.open.focused {
		s.open.focused = true
		s.open.revisit()
		return
	}
	const leave = "leave"
	var choices []lab.Choice
	for _, l := range lesson.All() {
		choices = append(choices, lab.Choice{Name: l.Name, Description: l.Summary})
	}
	if s.open != nil {
		choices = append(choices, lab.Choice{Name: leave, Description: "Close the lesson"})
	}
	s.Open(widget.NewPicker("Lessons", choices, "", func(name string) error {
		if name == leave {
			s.end()
			return nil
		}
		l, err := lesson.Find(name)
		if err != nil {
			return err
		}
		return s.begin(Start{Lesson: l})
	}))
}

func (s *manager) begin(start Start) error {
	session, err := lesson.Start(start.Lesson, s.Session().Lab, s.paging)
	if err != nil {
		return err
	}
	from := lesson.Bookmark{Step: start.Step - 1, Predictions: map[int]int{}}
	if start.Step == 0 {
		from, _ = start.Lesson.Bookmark(s.Session().Archive.Home()) // turnTo meets the same error when it saves the bookmark, and reports it
	}
	s.end()
	s.open = &panel{manager: s, session: session, focused: true, at: from.Step, predictions: from.Predictions, resumed: start.Step == 0 && from.Step > 0}
	s.Session().HasResult = true
	s.open.turnTo(from.Step)
	return nil
}

// end removes the lesson's scratch copy in the background, once its step has stopped.
func (s *manager) end() {
	p := s.open
	if p != nil {
		s.open = nil
		s.Stop()
		s.closing.Go(func() { _ = p.session.Close() }) // the next start removes a copy that is left
	}
}
