package ui

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/lab"
)

// A task is the one piece of work that runs in the background. Starting another cancels it.
type task struct {
	name    string
	on      screenID // where it was asked for
	cancel  context.CancelFunc
	stopped bool
	bars    *atomic.Pointer[[]float64] // for a replay: how far each worker has come
	started time.Time
	work    taskWork

	mu       sync.Mutex
	progress lab.Progress
}

// A taskWork runs in the background. The function that it returns may touch the model; it may not.
type taskWork func(context.Context, lab.Reporter) (func(), error)

// An outcome is a task's result. Apply runs on the explorer's own goroutine.
type outcome struct {
	task  *task
	apply func()
	err   error
}

// A tick redraws a task's progress.
type tick struct{ task *task }

const tickInterval = 100 * time.Millisecond

func (t *task) report(progress lab.Progress) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.progress = progress
}

func (t *task) latest() lab.Progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.progress
}

func (m *model) start(name string, work taskWork) {
	if m.notice = ""; m.task != nil {
		m.task.cancel()
		if m.task.on != m.current && kindOf(m.task.on).ofRun == nil {
			m.notice = m.task.name + " was stopped, since one thing runs at a time."
		}
	}
	ctx, cancel := context.WithCancel(m.ctx)
	t := &task{name: name, work: work, on: m.current, cancel: cancel, started: time.Now(), progress: lab.Progress{Step: "Starting", Fraction: -1}}
	m.task, m.failure = t, nil
	done := make(chan outcome, 1)
	m.working.Go(func() {
		result := outcome{task: t}
		defer func() {
			if fault := recover(); fault != nil {
				result.err = internalError(fmt.Sprint(fault))
			}
			cancel()
			done <- result
		}()
		result.apply, result.err = work(ctx, t.report)
	})
	m.pending = append(m.pending, func() tea.Msg { return <-done })
	m.ticked(tick{t})
}

func (m *model) ticked(last tick) {
	if last.task == m.task {
		m.pending = append(m.pending, tea.Tick(tickInterval, func(time.Time) tea.Msg { return last }))
	}
}

func (m *model) finished(result outcome) {
	if result.task.stopped && result.apply != nil && m.task == nil {
		result.apply() // what was done before it stopped
	}
	if result.task != m.task {
		return
	}
	m.task = nil
	if result.apply != nil {
		result.apply()
	}
	if result.err != nil && !errors.Is(result.err, context.Canceled) && !m.ask(result.task, result.err) {
		m.failure, m.notice = result.err, ""
		if timeout, ok := errors.AsType[*db.TimeoutError](result.err); ok {
			m.failure = fmt.Errorf("the query timed out after %s and was stopped. Press o to raise the timeout", timeout.After)
		}
		if errors.Is(result.err, lab.ErrNoGateway) {
			m.failure = fmt.Errorf("%w: press e", result.err)
		}
		if _, placed := errors.AsType[*queries.PlacedError](result.err); m.showedResult && !placed {
			m.failure = fmt.Errorf("%s: %w", result.task.name, m.failure)
		}
	}
}

// stop cancels the task, and goes back to the request whose result is on screen.
func (m *model) stop() {
	m.task.cancel()
	m.task.stopped = true
	m.task, m.notice = nil, "Stopped."
	if m.run != nil {
		m.adopt(m.run)
	}
}

// runRequest does the current screen's work under a new request: for most screens, one run.
func (m *model) runRequest(r lab.Request) {
	// A cure, a sweep or a comparison that was meant for one dataset says nothing about the next.
	if r.Dataset != m.request.Dataset && m.current != indexesScreenID && (m.current == tryScreenID || r.Query.Name != m.request.Query.Name) {
		m.switchTo(planScreenID)
	}
	m.request = r
	if again := m.again[m.current]; again != nil {
		again()
		return
	}
	if r.Query.Name == "" {
		m.notice = "There is no query yet. " + m.waysToAQuery()
		return
	}
	if kindOf(m.current).ofRun == nil {
		m.switchTo(planScreenID)
	}
	m.start(r.Query.Name, func(ctx context.Context, progress lab.Reporter) (func(), error) {
		run, err := m.lab.Run(ctx, r, progress)
		if err != nil {
			return nil, err
		}
		kept := m.archive.Keep(run)
		return func() {
			if m.show(run); kept != nil {
				m.notice = "The run was not added to the history: " + kept.Error()
			}
		}, nil
	})
}
