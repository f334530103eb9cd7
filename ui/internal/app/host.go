package app

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// A slot holds one screen, and is the screen.Host that the screen is given.
type slot struct {
	app      *App
	spec     screen.Spec
	tab      *tab   // nil if the screen is under no tab
	searched string // keeps the search pattern while another screen is in front
	*worker
}

// A worker runs one task at a time, and keeps the error of the last one. All screens that show the current run share one worker.
type worker struct {
	task    *task // nil unless one is under way
	latest  *task // the last one started; even if it was stopped, its partial result is still wanted
	failure error
}

func (s *slot) Session() *screen.Session    { return s.app.session }
func (s *slot) Send(msg screen.Msg)         { s.app.send(msg) }
func (s *slot) Busy() bool                  { return s.task != nil }
func (s *slot) Open(overlay widget.Overlay) { s.app.overlay = overlay }
func (s *slot) Say(notice string)           { s.app.notice = notice }
func (s *slot) Fail(err error)              { s.app.current.failure = err }

func (s *slot) Front() screen.Front {
	return screen.Front{Spec: s.app.current.spec, Covered: s.app.overlay != nil}
}

func (s *slot) Show() {
	a := s.app
	if s != a.current {
		a.backStack = append(slices.DeleteFunc(a.backStack, func(other *slot) bool { return other == s }), a.current)
	}
	a.bringToFront(s)
}

// bringToFront changes the screen. A search stays behind, with the screen on which it was typed.
func (a *App) bringToFront(s *slot) {
	a.current.searched = a.session.Search.Pattern
	a.session.Search.Pattern = s.searched
	a.current = s
}

// switchTo shows a view that the user has chosen among the tabs.
func (a *App) switchTo(s *slot) {
	a.bringToFront(s)
	a.backStack = nil
	a.send(screen.Visited{Host: s})
	if s.spec.RunsOnVisit && !s.Busy() {
		s.spec.Run()
	}
}

// send routes a message. Those that are about the explorer itself are handled first.
func (a *App) send(msg screen.Msg) {
	switch msg := msg.(type) {
	case tea.Cmd:
		a.pending = append(a.pending, msg)
	case screen.Press:
		a.act(msg.Key)
	case screen.Open:
		a.open(msg.Title)
	case screen.ShowPlan, screen.ShowDiff:
		a.home.failure = nil // it was about another run
	case screen.Change:
		a.change(msg)
	case screen.Run:
		a.session.Request = msg.Request
		if !a.current.spec.OfRun && msg.Request.Query.Name != "" {
			a.home.Show()
		}
	}
	for _, s := range a.slots {
		if s.spec.Receive != nil {
			s.spec.Receive(msg)
		}
	}
}

func (a *App) open(title string) {
	at := slices.IndexFunc(a.slots, func(s *slot) bool { return s.spec.Title == title && s.spec.Page != nil })
	if at < 0 {
		a.current.Fail(fmt.Errorf("the explorer has no screen %q", title))
		return
	}
	a.slots[at].Show()
	if a.current.spec.Run != nil {
		a.current.spec.Run()
	}
}

// change gives the current screen a changed request. If that screen cannot work on it, the query is run and its plan is shown.
func (a *App) change(msg screen.Change) {
	spec := a.current.spec
	if spec.Follows == nil || !spec.Follows(msg.Of) {
		a.send(screen.Run{Request: msg.Request})
		return
	}
	a.session.Request = msg.Request
	spec.Run()
}

func (s *slot) hasOpenPanel() bool { return s.spec.Panel != nil && s.spec.Panel() != nil }

// panel returns the panel that is open, or nil.
func (a *App) panel() screen.Panel {
	for _, s := range a.slots {
		if s.hasOpenPanel() {
			return s.spec.Panel()
		}
	}
	return nil
}
