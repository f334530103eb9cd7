package explorer

import (
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"unicode"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/uitest"
)

func TestFirstMinute(t *testing.T) {
	t.Parallel()
	h := e2e.Shared(t)
	h.Width, h.Height = 80, 24
	s := h.Start(t, "--warmups", "0")
	// Only the detail pane, which follows the selection, has the leaf's full name.
	s.WaitFor("V3b · legacy", "▲ "+e2e.HotVerdict, "1,000 scans", e2e.HotLeaf)
	s.WaitFor("Press t to measure fixes. For the best fix, press i", "not only the hot one.")
	s.Choose("i", "covering")
	s.WaitFor("V3b · covering", e2e.CoolVerdict, "± buffers: o11_s109M")
	s.Quit()
}

func TestPickersChangeOneThingAndRerun(t *testing.T) {
	t.Parallel()
	s := e2e.Shared(t).Start(t, "--warmups", "0", "--topics", "100")
	s.WaitFor("V3b · legacy · cursors 20% · 100 topics", "100 scans")
	s.Choose("c", "mixed")
	s.WaitFor("V3b · legacy · cursors mixed · 100 topics", "50 scans")
	s.Choose("s", "40")
	s.WaitFor("V3b · legacy · cursors mixed · 40 topics")
	s.Choose("v", "v2b")
	s.WaitFor("V2b · legacy · cursors mixed · 40 topics")

	s.Choose("c", "101")
	s.WaitFor(`"101" is not a cursor`)
	s.Press("esc")
	s.WaitGone("is not a cursor")
	s.Quit()
}

func TestErrorLeavesTheExplorerOpen(t *testing.T) {
	t.Parallel()
	s := e2e.Shared(t).Start(t, "--warmups", "0", "--topics", "100")
	s.WaitFor(e2e.HotVerdict)
	set := func(setting string) {
		s.Choose("o", "set")
		s.Type(setting)
		s.Press("enter")
	}
	set("work_mem=plenty")
	s.WaitFor("✗", "plenty", e2e.HotVerdict)
	set("work_mem=")
	s.WaitFor("± buffers")
	s.WaitGone("✗")
	s.Quit()
}

func TestEscStopsARun(t *testing.T) {
	t.Parallel()
	s := e2e.Shared(t).Start(t, "--warmups", "1000000")
	s.WaitFor("Warming up V3b", "esc stop")
	s.Press("esc")
	s.WaitFor("Stopped.")
	// Runs take turns, so this one proves that the first has ended.
	s.Choose("o", "no-analyze")
	s.WaitFor("estimates only", "cost ")
	s.Quit()
}

func TestSearchPartitionsAndHelp(t *testing.T) {
	t.Parallel()
	s := uitest.Hotleaf{Env: []string{"NO_COLOR=1"}}.Start(t, "open", e2e.RecordedPlan)
	s.WaitFor("[1 Plan]", e2e.HotVerdict, e2e.HotLeaf)
	s.Press("enter")
	s.WaitFor("[2 Partitions]", "o11_s109M")
	s.Press("enter")
	s.WaitFor("[1 Plan]", e2e.HotLeaf)

	s.Press("g")
	s.WaitGone(e2e.HotLeaf)
	s.Choose("/", "O11_S109M")
	s.WaitFor(e2e.HotLeaf)
	s.Choose("/", "zebra")
	s.WaitFor(`Nothing matches "zebra"`)

	s.Press("?")
	s.WaitFor("Fold or unfold")
	s.Press("esc")
	s.WaitGone("Fold or unfold")
	s.Press("i")
	s.WaitFor("no database to run on")
	s.Quit()
}

func TestPipedPlanOpensTheExplorer(t *testing.T) {
	t.Parallel()
	recorded, err := os.ReadFile(e2e.RecordedPlan)
	if err != nil {
		t.Fatal(err)
	}
	s := uitest.Hotleaf{Stdin: string(recorded)}.Start(t, "open", "-")
	s.WaitFor("standard input", e2e.HotVerdict)
	s.Quit()
}

func TestTerminalIsRestored(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(*uitest.Terminal){
		"q":       func(s *uitest.Terminal) { s.Press("q") },
		"ctrl+c":  func(s *uitest.Terminal) { s.Press("ctrl+c") },
		"SIGTERM": func(s *uitest.Terminal) { s.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := e2e.Shared(t).Start(t, "--warmups", "1000000")
			s.WaitFor("Warming up")
			leave(s)
			if code := s.Wait(); code != 0 || strings.TrimSpace(s.Screen()) != "" {
				t.Errorf("code %d, leaving:\n%s", code, s.Screen())
			}
		})
	}
}

func TestPlainTerminals(t *testing.T) {
	t.Parallel()
	colour := regexp.MustCompile(`\x1b\[(\d+;)*(3|4|9|10)[0-8](;\d+)*m`)
	type output struct{ colour, unicode bool }
	for setting, want := range map[string]output{
		"LANG=C.UTF-8": {true, true},
		"NO_COLOR=1":   {false, true},
		"LANG=C":       {true, false},
	} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			s := uitest.Hotleaf{Env: []string{setting}}.Start(t, "open", e2e.RecordedPlan)
			s.WaitFor(e2e.HotVerdict, e2e.HotLeaf)
			s.Press("2")
			s.WaitFor("sort")
			s.Quit()
			got := output{colour.MatchString(s.Raw()), strings.ContainsFunc(s.Raw(), func(r rune) bool { return r > unicode.MaxASCII })}
			if got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}
