// Package app is the explorer's frame, routing and background work. It knows no screen by name.
package app

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/queries/crash"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// An App is the explorer as bubbletea sees it.
type App struct {
	ctx       context.Context
	session   *screen.Session
	slots     []*slot
	tabs      []*tab
	home      *slot // where a run is shown: the first view of the first tab
	current   *slot
	backStack []*slot // where Esc goes back to
	overlay   widget.Overlay
	notice    string
	pasting   *unmarkedPaste
	general   []Group // the commands that belong to no screen

	tasks    []*task // those under way, oldest first
	working  sync.WaitGroup
	ticking  bool
	surveyed atomic.Pointer[request.Data]
	pending  []tea.Cmd

	summary       summary
	width, height int
	bodyTop       int // the row at which the last frame's body began
}

// New makes the screens, and sends them the first message.
func New(ctx context.Context, session *screen.Session, makers []screen.Maker, first screen.Msg) *App {
	a := &App{ctx: ctx, session: session}
	shared := &worker{}
	for _, newScreen := range makers {
		s := &slot{app: a, worker: &worker{}}
		s.spec = newScreen(s)
		if s.spec.OfRun || s.spec.Page == nil {
			s.worker = shared
		}
		if s.spec.Tab.Title != "" {
			a.place(s)
		}
		a.slots = append(a.slots, s)
	}
	a.home = a.tabs[0].views[0]
	a.current, a.general = a.home, a.generalCommands()
	session.Search = widget.Search{Open: a.current.Open, Say: a.current.Say}
	a.send(first)
	a.backStack = nil
	return a
}

// Close waits for the background work, and closes the screens. Cancel the context first.
// If no screen ever had a result, it returns the error that prevented one.
func (a *App) Close() error {
	a.working.Wait()
	failure := a.current.failure
	for _, s := range a.slots {
		failure = cmp.Or(failure, s.failure)
		if s.spec.Close != nil {
			s.spec.Close()
		}
	}
	if a.session.HasResult {
		return nil
	}
	return failure
}

// Init starts what the first message asked for.
func (a *App) Init() tea.Cmd { return a.takePending() }

// Update handles one message. A fault in a screen is shown as an error, and the explorer goes on.
func (a *App) Update(msg tea.Msg) (next tea.Model, cmd tea.Cmd) {
	defer func() {
		if fault := recover(); fault != nil {
			a.overlay, a.current.failure = nil, crash.Report(fault)
			next, cmd = a, a.takePending()
		}
	}()
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		a.width, a.height = msg.Width, msg.Height
	case tea.KeyMsg:
		a.keys(msg)
	case tea.MouseMsg:
		a.mouse(msg)
	case tick:
		a.ticking = false
	case pastePause:
		a.endPaste()
	case outcome:
		a.finish(msg)
	default:
		a.send(msg)
	}
	return a, a.takePending()
}

func (a *App) takePending() tea.Cmd {
	if len(a.tasks) > 0 && !a.ticking {
		a.ticking = true
		a.pending = append(a.pending, tea.Tick(tickInterval, func(time.Time) tea.Msg { return tick{} }))
	}
	cmd := tea.Batch(a.pending...)
	a.pending = nil
	return cmd
}
