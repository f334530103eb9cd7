package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// cleanUpTime is how long a command has after a signal to cancel its query and clean up. The process that
	// watches the private server, or the next start of hotleaf, cleans up whatever is left.
	cleanUpTime = 750 * time.Millisecond
	// messageTime is how long the last message may take, since standard error can be a full pipe.
	messageTime = 100 * time.Millisecond
)

var errInterrupted = errors.New("interrupted")

// A signalMode is what a signal does.
type signalMode int32

const (
	cancelThenExit signalMode = iota // it cancels the command, and ends it after cleanUpTime
	exitAtOnce                       // it ends the command at once, as there is nothing to clean up
	closeExplorer                    // it closes the explorer, which takes SIGINT for itself
	ignoreSignals                    // it is ignored, because psql has the terminal
)

// signals ends a command that is told to end, even one that is blocked in a read or a write.
type signals struct {
	mode     atomic.Int32
	received atomic.Bool
	ending   sync.Mutex // held by the goroutine that prints the last message and exits
}

// watch returns a context that a signal cancels.
func (s *signals) watch() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	arrived := make(chan os.Signal, 3)
	signal.Notify(arrived, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		defer cancel()
		for kind := range arrived {
			now := signalMode(s.mode.Load())
			switch {
			case now == cancelThenExit || now == exitAtOnce:
				s.received.Store(true)
				cancel()
				s.force(now)
			case now == closeExplorer && kind != os.Interrupt:
				cancel()
			}
		}
	}()
	return ctx
}

func (s *signals) setMode(next signalMode) { s.mode.Store(int32(next)) }

func (s *signals) force(now signalMode) {
	if now == cancelThenExit {
		time.Sleep(cleanUpTime)
	}
	time.AfterFunc(messageTime, func() { os.Exit(exitFailed) })
	s.ending.Lock()
	eraseProgress()
	os.Exit(fail(errInterrupted))
}

// exit says how the command ended, and returns its exit code. One that was interrupted has failed, however far it came.
func (s *signals) exit(err error) int {
	s.ending.Lock()
	_, hasOwnCode := errors.AsType[exitError](err)
	if s.received.Load() && (err == nil || hasOwnCode) {
		err = errInterrupted
	}
	if err == nil {
		return 0
	}
	return fail(describeInterrupt(err))
}

func describeInterrupt(err error) error {
	if errors.Is(err, context.Canceled) {
		return errInterrupted
	}
	return err
}
