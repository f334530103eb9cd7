package runs

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// A history lists the stored runs with those in memory.
type history struct {
	*screen.RunSheet
	list *list
	past archive.History
}

// showHistory lists the runs as they are now, with a row selected.
func (l *list) showHistory(selected int) {
	past, err := l.Session().Archive.History(l.Session().Runs())
	h := &history{list: l, past: past}
	h.RunSheet = screen.NewRunSheet(l, past.Document(), h.runAt, deleteKey.For("delete"))
	h.Order = func(row int) int { return -row } // the newest is first
	h.Select(selected)
	l.show(h)
	if l.Session().HasHistory {
		l.Fail(err)
	}
}

func (h *history) runAt(_, row int) *engine.Run {
	past := h.past[row] // a copy, or the list would hold on to every plan that was opened
	run, err := h.list.Session().Archive.Open(&past)
	h.list.Fail(err)
	return run
}

func (h *history) Act(k key.Key) bool {
	block, row, ok := h.Selection()
	switch {
	case ok && k == deleteKey:
		h.list.confirmDelete(h.past[row], row)
	case ok && k == saveKey:
		h.list.askWhereToSave(h.runAt(block, row))
	default:
		return h.RunSheet.Act(k)
	}
	return true
}

func (l *list) confirmDelete(past archive.PastRun, row int) {
	if past.ID == "" {
		l.Say("This run is not in the history, so there is nothing to delete.")
		return
	}
	choices := []lab.Choice{{Name: "no", Description: "Keep it"}, {Name: "yes", Description: "Delete " + past.What()}}
	l.Open(widget.NewPicker("Delete run "+past.ID+" permanently?", choices, "", func(answer string) error {
		if answer != "yes" {
			return nil
		}
		if err := past.Delete(); err != nil {
			return err
		}
		l.showHistory(row)
		l.Say("Deleted run " + past.ID + ".")
		return nil
	}))
}

func (l *list) askWhereToSave(run *engine.Run) {
	if run == nil {
		l.Say("There is no run to save.")
		return
	}
	var warned []string
	note := "A file name, such as run.json. hotleaf open reads it with no database. Constants are masked only if hotleaf was started with --redact."
	l.Open(widget.NewPrompt("Save "+run.Heading(), note, "", func(name string) error {
		path, archive := expandHome(strings.TrimSpace(name)), l.Session().Archive
		if err := archive.CheckSave(path); err != nil {
			return err
		}
		_, err := os.Stat(path)
		if err == nil && !slices.Contains(warned, path) {
			warned = append(warned, path)
			return errors.New("that file contains a saved run. Press Enter again to replace it")
		}
		if err := archive.Save(path, run); err != nil {
			return err
		}
		l.Say("Saved to " + path + ".")
		return nil
	}))
}

// expandHome does for a typed name what a shell would.
func expandHome(path string) string {
	home, err := os.UserHomeDir()
	if rest, ok := strings.CutPrefix(path, "~/"); ok && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}
