package explorer

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

// namedPipe returns a pipe's path, and a function that opens this end, which waits for hotleaf to open the other.
func namedPipe(t *testing.T, mode int) (path string, open func() *os.File) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return path, func() *os.File {
		file, err := os.OpenFile(path, mode, 0)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() })
		return file
	}
}

func TestASignalEndsACommandThatIsBlocked(t *testing.T) {
	t.Parallel()
	log := e2e.AutoExplainLog(100)
	for name, stop := range map[string]func(*uitest.Terminal){
		"ctrl+c":  func(s *uitest.Terminal) { s.Press("ctrl+c") },
		"SIGTERM": func(s *uitest.Terminal) { s.Signal(syscall.SIGTERM) },
		"SIGHUP":  func(s *uitest.Terminal) { s.Signal(syscall.SIGHUP) },
	} {
		for _, command := range [][]string{{"open"}, {"diff", e2e.RecordedPlan}, {"run"}} {
			t.Run(name+" while "+command[0]+" reads", func(t *testing.T) {
				t.Parallel()
				path, open := namedPipe(t, os.O_WRONLY)
				s := uitest.Hotleaf{Via: []string{"sh", "-c", `exec "$@" < "$0"`, path}}.Start(t, append(command, "-")...)
				// This is more than a pipe holds, so hotleaf is reading by the time that it is written.
				if _, err := open().WriteString(log); err != nil {
					t.Fatal(err)
				}
				stop(s)
				e2e.WantInterrupted(t, s)
			})
		}
		t.Run(name+" while it prints", func(t *testing.T) {
			t.Parallel()
			path, open := namedPipe(t, os.O_RDONLY)
			s := uitest.Hotleaf{Stdin: log, Via: []string{"sh", "-c", `exec "$@" > "$0"`, path}}.Start(t, "open", "-", "--format", "json")
			if _, err := open().Read(make([]byte, 1)); err != nil {
				t.Fatal(err)
			}
			stop(s)
			e2e.WantInterrupted(t, s)
		})
	}
}

func TestPsqlOutlivesCtrlC(t *testing.T) {
	t.Parallel()
	s := e2e.Shared(t).Start(t, "db", "psql", "--dataset", "issues", "--", "-X")
	s.WaitFor("=#")
	s.Type("\\echo :DBNAME-busy \\\\ SELECT pg_sleep(1) \\watch 0.1\r")
	s.WaitFor("(1 row)")
	s.Press("ctrl+c")
	s.WaitFor("^C")
	s.WaitUntil("the prompt", func(screen string) bool { return strings.HasSuffix(strings.TrimSpace(screen), "=#") })
	s.Type("\\! sleep 1\r\\q\r") // for longer than a command that prints is given
	if code := s.Wait(); code != 0 {
		t.Errorf("code %d, leaving:\n%s", code, s.Screen())
	}
}

func TestCtrlZSuspends(t *testing.T) {
	t.Parallel()
	s := uitest.Hotleaf{Via: []string{"bash", "-mc", `"$@"; echo at the shell; read line; fg`, "bash"}}.Start(t, "open", e2e.RecordedPlan)
	s.WaitFor(e2e.HotVerdict)
	s.Press("ctrl+z")
	s.WaitFor("at the shell")
	s.Press("enter")
	s.WaitFor(e2e.HotVerdict)
	s.Quit()
}

func TestCtrlZWithNoShellToGoBackTo(t *testing.T) {
	t.Parallel()
	s := uitest.Hotleaf{}.Start(t, "open", e2e.RecordedPlan)
	s.WaitFor(e2e.HotVerdict)
	s.Press("ctrl+z")
	s.WaitUntil("the explorer to come back", func(screen string) bool {
		return strings.Count(s.Raw(), "\x1b[?1049h") == 2 && strings.Contains(screen, e2e.HotVerdict)
	})
	s.Signal(syscall.SIGINT)
	if code := s.Wait(); code != 0 {
		t.Errorf("code %d, leaving:\n%s", code, s.Screen())
	}
}

func TestCtrlCInTheEditorIsTheEditors(t *testing.T) {
	t.Parallel()
	editor := e2e.WriteFile(t, "editor", `#!/bin/sh
trap 'echo "SELECT * FROM orders LIMIT 5" > "$1"; exit 0' INT
echo editing
while :; do sleep 0.05; done`)
	s := e2e.OnDatabase(pgtest.Empty(t, e2e.ShopSQL), "EDITOR="+editor).Start(t)
	s.WaitFor("Nothing has been run")
	s.Press("E")
	s.WaitFor("editing")
	s.Press("ctrl+c")
	s.WaitFor("· 5 rows")
	s.Quit()
}

func TestTheExplorerRestartsAServerThatDied(t *testing.T) {
	t.Parallel()
	h := uitest.Hotleaf{Home: uitest.NewHome(t)}
	s := h.Start(t, "run", "--dataset", e2e.WriteFile(t, "shop.sql", e2e.ShopSQL), "-c", "SELECT * FROM orders LIMIT 1")
	s.WaitFor("· 1 row")
	for i, death := range []syscall.Signal{syscall.SIGKILL, syscall.SIGQUIT, syscall.SIGINT} {
		files, _ := filepath.Glob(filepath.Join(h.Home, "*", "*", "*", "postmaster.pid")) // the pattern is valid
		if len(files) != 1 {
			t.Fatalf("the server's files are %v", files)
		}
		text, _ := os.ReadFile(files[0]) // a failure leaves no number
		first, _, _ := strings.Cut(string(text), "\n")
		pid, err := strconv.Atoi(first)
		if err != nil {
			t.Fatal(err)
		}
		if err := syscall.Kill(pid, death); err != nil {
			t.Fatal(err)
		}
		s.Press("e")
		s.WaitFor("Edit SQL")
		s.Press("end")
		s.Type("+1")
		s.Press("ctrl+r")
		s.WaitFor("· " + strconv.Itoa(i+2) + " rows")
	}
	s.Quit()
	e2e.WantText(t, h.Output(t, "db", "status", "--format", "json"), `"running": false`)
}
