// Package live is the screen of what runs now, and who blocks whom. It only watches.
package live

import (
	"context"
	"fmt"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/activity"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

const (
	title    = "Activity"
	interval = time.Second
)

type live struct {
	screen.Host
	*widget.Sheet
	now   *activity.Activity
	asked request.Request
	fault error // of the last reading
	// wanted is the session to select at the next reading, or nil.
	wanted *screen.ShowSession

	watching context.Context // ends with the explorer
	ticking  bool
	drawn    bool // the screen was drawn since the last reading, so it is in front
	paused   bool
}

// The messages that the screen sends itself.
type (
	tick   struct{}
	looked struct {
		now *activity.Activity
		err error
	}
)

// New makes the screen.
func New(host screen.Host) screen.Spec {
	watching, stop := context.WithCancel(context.Background())
	l := &live{Host: host, watching: watching}
	return screen.Spec{
		Title: title, Page: l.page, Run: l.run, RunsOnVisit: true, Receive: l.receive, Close: stop,
		Follows:  func(changed screen.Inputs) bool { return !changed.Has(screen.Query) },
		Commands: []screen.Command{{Key: "A", Help: "What runs now, and who blocks whom", Needs: screen.Database, Do: l.run}},
		Keys:     []key.Binding{key.Enter.Does("Show the estimated plan of this statement"), key.Space.Does("Pause or continue"), screen.CopyCancel},
		Terms: []screen.Term{
			{Name: "for", Meaning: "How long the statement has run, or the session has been idle."},
			{Name: "transaction", Meaning: "How long its transaction has been open. Locks are held until that ends."},
			{Name: "waits for", Meaning: "The lock or other event that the session waits for. It is blank if the session is not waiting."},
		},
	}
}

func (l *live) run() {
	on, r := l.Session().Lab, l.Session().Request
	l.Show()
	l.Start(title, func(ctx context.Context, progress engine.Reporter) (func(), error) {
		now, err := activity.Now(ctx, on.Engine, r, progress)
		if err != nil {
			return nil, err
		}
		return func() {
			l.asked, l.Session().HasResult = r, true
			l.take(now)
			if !l.ticking {
				l.wait()
			}
		}, nil
	})
}

func (l *live) wait() {
	l.ticking = true
	l.Send(tea.Tick(interval, func(time.Time) tea.Msg { return tick{} }))
}

// receive reads the sessions again at each tick. It does not use Start, so that no spinner flickers and Esc still goes back.
func (l *live) receive(msg screen.Msg) {
	switch msg := msg.(type) {
	case screen.ShowSession:
		l.wanted = &msg
		l.run()
	case tick:
		if !l.drawn || l.paused || l.Busy() {
			l.wait()
			return
		}
		on, r := l.Session().Lab, l.asked
		l.Send(tea.Cmd(func() tea.Msg {
			now, err := activity.Now(l.watching, on.Engine, r, func(engine.Progress) {})
			return looked{now, err}
		}))
	case looked:
		l.drawn, l.fault = false, msg.err
		if msg.err == nil && !l.paused {
			l.take(msg.now)
		}
		l.wait()
	}
}

// take shows a new reading, and keeps the selection on the same session.
func (l *live) take(now *activity.Activity) {
	l.Session().Mask(now)
	sheet := screen.NewSheet(l.Host, doc.Document{now.SessionBlock()})
	sheet.Open = func(_, row int) { l.explain(now.Sessions[row]) }
	if l.Sheet != nil {
		sheet.Top = l.Top
		_, row, selected := l.Selection()
		at := slices.IndexFunc(now.Sessions, func(s *activity.Session) bool { return selected && s.PID == l.now.Sessions[row].PID })
		if at < 0 {
			at = row
		}
		sheet.Select(at)
	}
	if l.wanted != nil {
		at := slices.IndexFunc(now.Sessions, func(s *activity.Session) bool { return s.PID == l.wanted.PID })
		if at < 0 {
			l.Say(fmt.Sprintf("Session %d is no longer active.", l.wanted.PID))
		}
		sheet.Select(max(0, at))
	}
	l.Sheet, l.now, l.fault, l.wanted = sheet, now, nil, nil
}

func (l *live) explain(session *activity.Session) {
	s := l.Session()
	on, r := s.Lab, l.asked
	l.Start(fmt.Sprint("session ", session.PID), func(ctx context.Context, progress engine.Reporter) (func(), error) {
		run, err := activity.Estimate(ctx, on.Engine, r, session, progress)
		if err != nil {
			return nil, err
		}
		run = s.Masked(run)
		return func() { l.Send(screen.ShowPlan{Run: run}) }, nil
	})
}

func (l *live) page() screen.Page {
	if l.Sheet == nil {
		return screen.Page{}
	}
	page := screen.Page{Body: l, Origin: l.Session().Lab.Origin(l.asked.Data)}
	if l.paused {
		page.Tip = "Paused. Press space to continue."
	} else if l.fault != nil {
		page.Tip = "This list is out of date. hotleaf keeps trying to refresh it. The last error was: " + l.fault.Error()
	}
	return page
}

func (l *live) View(width, height int) []draw.Line {
	l.drawn = true
	return l.Sheet.View(width, height)
}

func (l *live) Act(k key.Key) bool {
	_, row, selected := l.Selection()
	switch {
	case k == key.Space:
		l.paused = !l.paused
	case k == screen.CopyCancel.Key && selected:
		screen.CopyCancelSQL(l.Host, l.now.Sessions[row])
	default:
		return l.Sheet.Act(k)
	}
	return true
}

func (*live) Hints() key.Hints {
	return key.Hints{key.Enter.For("plan"), screen.CopyCancel.Key.For("copy cancel"), key.Space.For("pause"), key.UpDown("move")}
}
