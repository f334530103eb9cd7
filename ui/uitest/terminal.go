package uitest

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"
)

// A Terminal is hotleaf running on a pseudo-terminal.
type Terminal struct {
	Started time.Time

	t       testing.TB
	cmd     *exec.Cmd
	pty     *os.File
	initial term.State
	changed chan struct{} // holds a token if there is output that no wait has looked at
	ended   chan struct{} // closed once hotleaf has exited and all its output is on the screen

	mu     sync.Mutex
	screen *vt.Emulator
	raw    strings.Builder
	modes  map[ansi.Mode]bool
}

// Start runs hotleaf on a terminal. If it is still running when the test ends, it is stopped.
func (h Hotleaf) Start(t testing.TB, args ...string) *Terminal {
	t.Helper()
	width, height := cmp.Or(h.Width, 120), cmp.Or(h.Height, 40)
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	s := &Terminal{
		t: t, cmd: h.command(ctx, t, args), screen: vt.NewEmulator(width, height), modes: map[ansi.Mode]bool{},
		changed: make(chan struct{}, 1), ended: make(chan struct{}),
	}
	s.screen.SetCallbacks(vt.Callbacks{
		EnableMode:  func(mode ansi.Mode) { s.modes[mode] = true },
		DisableMode: func(mode ansi.Mode) { delete(s.modes, mode) },
	})
	s.launch(width, height)
	answers := io.Writer(s.pty)
	if h.Mute {
		answers = io.Discard
	}
	go s.answer(answers)
	go s.follow()
	t.Cleanup(func() {
		cancel()
		<-s.ended
		_ = s.pty.Close()
	})
	return s
}

func (s *Terminal) launch(width, height int) {
	s.t.Helper()
	master, tty, err := pty.Open()
	s.check(err)
	defer func() { _ = tty.Close() }()
	s.pty = master
	s.check(pty.Setsize(master, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}))
	s.initial = s.lineSettings()
	s.cmd.Stdout, s.cmd.Stderr = tty, tty
	if s.cmd.Stdin == nil {
		s.cmd.Stdin = tty
	}
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
	s.cmd.Cancel, s.cmd.WaitDelay = func() error { return s.cmd.Process.Signal(syscall.SIGTERM) }, timeLimit
	s.Started = time.Now()
	s.check(s.cmd.Start())
}

// answer never stops reading early, because the emulator blocks until its answer is taken.
func (s *Terminal) answer(to io.Writer) {
	_, _ = io.Copy(to, s.screen)
	_, _ = io.Copy(io.Discard, s.screen)
}

func (s *Terminal) follow() {
	defer close(s.ended)
	buffer := make([]byte, 1<<16)
	var whole, unfinished []byte
	for {
		n, err := s.pty.Read(buffer)
		if err != nil {
			break
		}
		whole, unfinished = cutUnfinishedFrame(append(unfinished, buffer[:n]...))
		s.show(whole)
	}
	s.show(unfinished)
	_ = s.cmd.Wait() // Wait reports the exit code
	// The emulator's own Close races with its Read.
	if pipe, ok := s.screen.InputPipe().(io.Closer); ok {
		_ = pipe.Close()
	}
}

func (s *Terminal) show(output []byte) {
	s.mu.Lock()
	s.raw.Write(output)
	_, _ = s.screen.Write(output)
	s.mu.Unlock()
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

func (s *Terminal) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *Terminal) lineSettings() term.State {
	s.t.Helper()
	state, err := term.GetState(int(s.pty.Fd()))
	s.check(err)
	return *state
}

// Signal sends hotleaf a signal.
func (s *Terminal) Signal(signal os.Signal) {
	s.t.Helper()
	s.check(s.cmd.Process.Signal(signal))
}

// Quit presses q and expects a clean exit.
func (s *Terminal) Quit() {
	s.t.Helper()
	s.Press("q")
	code := s.Wait()
	if code != 0 {
		s.t.Errorf("hotleaf ended with code %d:\n%s", code, s.Screen())
	}
}

// Wait returns hotleaf's exit code. It fails the test unless the terminal is left as it was found.
func (s *Terminal) Wait() int {
	s.t.Helper()
	select {
	case <-s.ended:
	case <-time.After(timeLimit):
		s.t.Fatalf("hotleaf did not exit:\n%s", s.Screen())
	}
	refuseStackTrace(s.t, s.Raw())
	reporting := []ansi.Mode{ansi.ModeMouseButtonEvent, ansi.ModeMouseAnyEvent, ansi.ModeMouseExtSgr, ansi.ModeBracketedPaste}
	for fault, found := range map[string]bool{
		"on the alternate screen":   s.screen.IsAltScreen(),
		"without a cursor":          s.screen.CursorHidden(),
		"in raw mode":               s.lineSettings() != s.initial,
		"reporting clicks or paste": slices.ContainsFunc(reporting, func(mode ansi.Mode) bool { return s.modes[mode] }),
	} {
		if found {
			s.t.Errorf("hotleaf left the terminal %s", fault)
		}
	}
	return s.cmd.ProcessState.ExitCode()
}
