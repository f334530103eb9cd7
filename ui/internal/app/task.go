package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/crash"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// A task is one piece of work in the background.
type task struct {
	name     string
	owner    *slot
	work     screen.Work
	cancel   context.CancelFunc
	started  time.Time
	progress atomic.Pointer[engine.Progress] // nil until it has said anything
}

type outcome struct {
	task  *task
	apply func()
	err   error
}

// A tick redraws the tasks' progress.
type tick struct{}

const tickInterval = 100 * time.Millisecond

func (s *slot) Start(name string, work screen.Work) { s.start(name, work, func() {}) }

// start runs prepare and then the work in the background, as either may block.
func (s *slot) start(name string, work screen.Work, prepare func()) {
	a := s.app
	s.Stop()
	ctx, cancel := context.WithCancel(a.ctx)
	t := &task{name: name, owner: s, work: work, cancel: cancel, started: time.Now()}
	s.task, s.latest = t, t
	s.failure, a.notice = nil, ""
	a.tasks = append(a.tasks, t)
	r, done := a.session.Request, make(chan outcome, 1)
	report := func(progress engine.Progress) { t.progress.Store(&progress) }
	a.working.Go(func() {
		result := outcome{task: t}
		defer func() {
			if fault := recover(); fault != nil {
				result.err = crash.Report(fault)
			}
			cancel()
			done <- result
		}()
		prepare()
		result.err = a.survey(ctx, r, report)
		if result.err == nil {
			result.apply, result.err = work(ctx, report)
		}
	})
	a.pending = append(a.pending, func() tea.Msg { return <-done })
}

// survey looks once for the built-in example's tables in an unknown database, so that the menu can offer its queries there.
func (a *App) survey(ctx context.Context, r request.Request, report engine.Reporter) error {
	on, last := a.session.Lab, a.surveyed.Load()
	done := last != nil && *last == r.Data
	if on == nil || done || len(on.Study.Workload(r.Data).Queries) > 0 {
		return nil
	}
	_, err := on.Study.Survey(ctx, r, report)
	if err == nil {
		a.surveyed.Store(&r.Data)
	}
	return err
}

func (s *slot) Stop() {
	if s.task != nil {
		s.task.cancel()
		s.app.tasks = slices.DeleteFunc(s.app.tasks, func(t *task) bool { return t == s.task })
		s.task = nil
	}
}

func (a *App) finish(result outcome) {
	t, owner := result.task, result.task.owner
	if t != owner.latest {
		return
	}
	stopped := owner.task == nil
	away := owner.worker != a.current.worker && !owner.hasOpenPanel() // the user is looking at another screen
	owner.Stop()
	owner.latest = nil
	if away && !stopped {
		a.notice = t.name + " has finished."
	}
	if result.apply != nil {
		result.apply() // after a stop, this shows the partial result
	}
	if result.err == nil || stopped || errors.Is(result.err, context.Canceled) {
		return
	}
	err := result.err
	if a.session.Redacts() {
		err = queries.Redact(err)
	}
	owner.failure, a.notice = a.explain(t, err), ""
	switch {
	case away:
		a.notice = t.name + " failed: " + err.Error()
	case errors.Is(result.err, db.ErrPassword):
		a.askPassword(t)
	}
}

// explain puts a task's error in the explorer's terms.
func (a *App) explain(t *task, err error) error {
	if timeout, ok := errors.AsType[*db.TimeoutError](err); ok {
		err = fmt.Errorf("the query timed out after %s and was stopped. Press o to raise the timeout", timeout.After)
	}
	if db.NeedsTwin(err) && a.session.Lab.Trials.Twins != nil && t.owner.worker == a.home.worker {
		err = fmt.Errorf("this statement is not safe on your database. Press t to measure it on a twin, a local copy of its tables. It was %w", err)
	}
	if errors.Is(err, study.ErrNoGateway) {
		err = fmt.Errorf("%w: press e", err)
	}
	_, namesItsQuery := errors.AsType[*queries.PlacedError](err)
	if a.session.HasResult && !namesItsQuery {
		err = fmt.Errorf("%s: %w", t.name, err)
	}
	return err
}

func (a *App) askPassword(t *task) {
	a.overlay = widget.NewPrompt("Password", "The server asks for a password. It is kept in memory only.", "", func(password string) error {
		t.owner.start(t.name, t.work, func() { a.session.Lab.SetPassword(password) })
		return nil
	}).Masked()
}

// stoppable returns the task that Esc would stop: this screen's own, or the oldest if Esc has nothing else to do.
func (a *App) stoppable() *task {
	hasOtherUse := a.canDismiss() || a.session.Search.Pattern != "" || len(a.backStack) > 0
	if a.current.task != nil || len(a.tasks) == 0 || hasOtherUse {
		return a.current.task
	}
	return a.tasks[0]
}

// canDismiss reports whether there is an error with something else to show behind it.
func (a *App) canDismiss() bool { return a.current.failure != nil && a.current.spec.Page().Body != nil }
