// Package uitest runs the real hotleaf program for tests: as a command that prints,
// or on a pseudo-terminal whose screen can be read. With -short, a test that runs the program is skipped.
package uitest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/fixtures/server"
	"example.com/hotleaf/queries/crash"
)

// timeLimit allows for seeding on a busy machine. Only a failing test waits this long.
const timeLimit = 90 * time.Second

var buildDir string

// Main is the TestMain of a package that uses this one. It removes the program afterwards.
func Main(m *testing.M) {
	var err error
	buildDir, err = os.MkdirTemp("", "hotleaf-build-")
	if err != nil {
		panic(err)
	}
	m.Run()
	_ = os.RemoveAll(buildDir)
}

var build = sync.OnceValues(func() (string, error) {
	if buildDir == "" {
		return "", errors.New("call uitest.Main from TestMain")
	}
	program := filepath.Join(buildDir, "hotleaf")
	// Without debug information the link is quicker.
	out, err := exec.Command("go", "build", "-ldflags=-s -w", "-buildvcs=false", "-o", program, "example.com/hotleaf/cmd/hotleaf").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("building hotleaf: %w\n%s", err, out)
	}
	return program, nil
})

// Hotleaf says how to run the program. The zero value has an empty home and a 120x40 UTF-8 terminal.
type Hotleaf struct {
	Home  string   // HOTLEAF_HOME; if empty, a new one for each run
	Env   []string // NAME=VALUE, on top of a small fixed environment
	Stdin string   // if not empty, piped in, even on a terminal
	Via   []string // if not empty, a command that is run with the program and its arguments after it

	Width, Height int
	Mute          bool // the terminal answers no query
}

// Result is what a finished command left.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// NewHome returns an empty HOTLEAF_HOME that lasts for the test.
func NewHome(t testing.TB) string {
	t.Helper()
	home, err := os.MkdirTemp("", "hotleaf-test-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	return home
}

// Run runs hotleaf to its end, with its output redirected. A stack trace fails the test.
func (h Hotleaf) Run(t testing.TB, args ...string) Result {
	t.Helper()
	Programs(t)
	_, _ = build() // The first build must not count against the run's time. command reports its error.
	ctx, cancel := context.WithTimeout(t.Context(), timeLimit)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := h.command(ctx, t, args)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if cmd.ProcessState == nil || ctx.Err() != nil {
		t.Fatalf("hotleaf %q did not finish: %v\n%s", args, err, &stderr)
	}
	refuseStackTrace(t, stderr.String())
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Output returns what hotleaf prints, and fails the test unless it succeeds.
func (h Hotleaf) Output(t testing.TB, args ...string) string {
	t.Helper()
	result := h.Run(t, args...)
	if result.Code != 0 {
		t.Fatalf("hotleaf %q ended with code %d:\n%s", args, result.Code, result.Stderr)
	}
	return result.Stdout
}

func (h Hotleaf) command(ctx context.Context, t testing.TB, args []string) *exec.Cmd {
	t.Helper()
	pgBin := Programs(t) // this comes first, so that -short skips the build too
	program, err := build()
	if err != nil {
		t.Fatal(err)
	}
	if h.Home == "" {
		h.Home = NewHome(t)
	}
	line := slices.Concat(h.Via, []string{program}, args)
	cmd := exec.CommandContext(ctx, line[0], line[1:]...)
	// Nothing of the developer's own, such as HOTLEAF_DSN or PGHOST, may reach the program.
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "TMPDIR=" + os.TempDir(), "HOME=" + h.Home, "TERM=xterm-256color", "LANG=C.UTF-8",
		"HOTLEAF_HOME=" + h.Home, "HOTLEAF_PG_BIN=" + pgBin, crash.FolderVariable + "=" + crashFolder(t),
	}, h.Env...)
	if h.Stdin != "" {
		cmd.Stdin = strings.NewReader(h.Stdin)
	}
	return cmd
}

var programs = sync.OnceValues(func() (string, error) { return server.Programs(context.Background(), buildDir) })

// Programs returns the HOTLEAF_PG_BIN that every run is given, so that none tries a download.
func Programs(t testing.TB) string {
	t.Helper()
	pgtest.SkipIfShort(t)
	dir, err := programs()
	if err != nil {
		t.Fatalf("this test needs PostgreSQL: %v", err)
	}
	return dir
}

func refuseStackTrace(t testing.TB, output string) {
	t.Helper()
	if strings.Contains(output, "goroutine ") {
		t.Errorf("hotleaf printed a stack trace:\n%s", output)
	}
}

// crashFolder returns a folder for the stacks of faults that hotleaf survives. One that is there at the end fails the test.
func crashFolder(t testing.TB) string {
	t.Helper()
	folder := NewHome(t)
	t.Cleanup(func() {
		files, _ := filepath.Glob(filepath.Join(folder, "*")) // the pattern is valid
		for _, file := range files {
			stack, _ := os.ReadFile(file) // the name alone fails the test
			t.Errorf("hotleaf recovered from a fault, in %s:\n%s", file, stack)
		}
	})
	return folder
}
