// Command hotleaf explores PostgreSQL plans in the terminal.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/crash"
)

// Exit codes. Scripts depend on them.
const (
	exitFailed = 1
	exitUsage  = 2
	exitCheck  = 3
)

// An exitError carries an exit code other than exitFailed.
type exitError struct {
	error
	code int
}

func (e exitError) Unwrap() error { return e.error }

// usage marks an error, if there is one, as the caller's mistake.
func usage(err error) error {
	if err == nil {
		return nil
	}
	return exitError{err, exitUsage}
}

func main() {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	os.Exit(run())
}

// paceCollector puts the first collection off until 16 MiB, which a short command never reaches. From then on
// most of the heap is a plan that lives until exit, so letting it double before a collection would be a waste.
func paceCollector() {
	debug.SetGCPercent(400)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 50)
}

func run() (code int) {
	a := &app{}
	ctx := a.signals.watch()
	defer func() {
		if fault := recover(); fault != nil {
			code = fail(crash.Report(fault))
		}
	}()
	defer a.close()
	err := a.command().ExecuteContext(ctx)
	a.progress.clear()
	if a.flags.redact {
		err = queries.Redact(err)
	} else {
		err = a.withOffers(ctx, err)
	}
	return a.signals.exit(a.withTwin(err))
}

func fail(err error) int {
	for i, line := range strings.Split(err.Error(), "\n") {
		if i == 0 {
			line = "hotleaf: " + line
		}
		fmt.Fprintln(os.Stderr, units.Printable(line))
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	if _, unknown := errors.AsType[*queries.UnknownError](err); unknown {
		return exitUsage
	}
	return exitFailed
}
