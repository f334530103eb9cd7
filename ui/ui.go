// Package ui is the explorer: a terminal interface over plans and the lab that makes them.
package ui

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/statements"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/queries/tune"
	"example.com/hotleaf/queries/workload"
	"example.com/hotleaf/ui/internal/app"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/lesson"
)

// Options says what the explorer starts with.
type Options struct {
	Lab     *lab.Lab         // nil when there is no database
	Request request.Request  // what to run, if Runs is empty
	Queries []queries.Query  // to choose from, if there are several
	Runs    []*engine.Run    // plans that were read from a file
	Log     *archive.Log     // in place of Runs, for any number of plans
	Screen  string           // the title of the screen to start on; without one, the plans are shown or the Queries are offered
	Learn   bool             // start on the Lesson instead
	Archive *archive.Archive // nil for no history

	// What single screens work on.
	IndexQueries  []queries.Query // nil for those of the dataset
	VerifyQueries []queries.Query // nil for all the variants
	SweepSides    []engine.Side
	CompareSides  []engine.Side // nil for the usual sides, cursors and runs
	Cursors       []cursor.Distribution
	CompareRuns   int
	Slices        int
	Paging        study.Paging
	Lesson        *lesson.Lesson // nil to choose one
	LessonStep    int            // from 1; 0 to go on where the learner stopped
	Search        tune.Search    // what to try
	Top           statements.Options
	Sources       workload.Sources // of the workload to check
}

// Run shows the explorer until the user quits, SIGINT comes or ctx ends. If the user leaves with nothing
// but an error on screen, that error is returned.
func Run(ctx context.Context, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	session := newSession(options)
	explorer := app.New(ctx, session, screens(options), firstMessage(options))
	program := tea.NewProgram(explorer, tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithoutSignalHandler())
	unwatch := context.AfterFunc(ctx, program.Quit)
	unlisten := onInterrupt(func() {
		if !session.Editing.Load() {
			cancel()
		}
	})
	_, err := program.Run()
	unlisten()
	unwatch()
	// The work must have stopped, on the server too, before the caller closes anything.
	cancel()
	failure := explorer.Close()
	if err != nil && !errors.Is(err, tea.ErrInterrupted) {
		return err
	}
	return failure
}

// onInterrupt calls do at each SIGINT, until it is stopped.
func onInterrupt(do func()) (stop func()) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	go func() {
		for range interrupts {
			do()
		}
	}()
	return func() {
		signal.Stop(interrupts)
		close(interrupts)
	}
}

func newSession(o Options) *screen.Session {
	return &screen.Session{
		Lab: o.Lab, Archive: cmp.Or(o.Archive, archive.New("", false)), HasHistory: o.Archive != nil,
		Request: o.Request, Detail: o.Request.Detail, Settings: o.Request.Settings,
		File: o.Runs, Log: o.log(), Terminal: os.Stdout,
	}
}

func (o Options) log() *archive.Log { return cmp.Or(o.Log, archive.Runs(o.Runs).Log()) }
