package ui

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/hotleaf/queries/lab"
)

// A historyScreen lists the stored runs with this session's. A plan is read only when its row is used.
type historyScreen struct {
	*markable
	list lab.History
}

// openHistory lists the runs as they are now, with a row selected.
func (m *model) openHistory(selected int) {
	list, err := m.archiveOrNone().History(m.runs)
	if m.archive != nil {
		m.failure = err
	}
	s := &historyScreen{list: list, markable: m.runSheet(list.Document(), func(_, row int) *lab.Run {
		run, err := m.archiveOrNone().Open(&list[row])
		m.failure = err
		return run
	})}
	s.keys = append(s.keys, "X", "delete")
	s.selected, s.moved = selected, selected > 0 && len(list) > 0
	m.place(runsScreenID, s)
}

// archiveOrNone lets an explorer without a history still save files.
func (m *model) archiveOrNone() *lab.Archive {
	if m.archive == nil {
		return lab.NewArchive("", false)
	}
	return m.archive
}

func (s *historyScreen) act(m *model, a action) bool {
	item, ok := s.selection()
	switch {
	case ok && a == deleteRun:
		s.confirmDelete(m, item.row)
	case ok && a == saveRun:
		if run := s.runAt(item.block, item.row); run != nil {
			m.askWhereToSave(run)
		}
	default:
		return s.markable.act(m, a)
	}
	return true
}

func (s *historyScreen) confirmDelete(m *model, row int) {
	past := s.list[row]
	if past.ID == "" {
		m.notice = "This run is not in the history, so there is nothing to delete."
		return
	}
	choices := []lab.Choice{{Name: "no", Description: "Keep it"}, {Name: "yes", Description: "Delete " + past.What()}}
	m.overlay = newPicker("Delete run "+past.ID+" for good?", choices, "", func(answer string) error {
		if answer != "yes" {
			return nil
		}
		if err := past.Delete(); err != nil {
			return err
		}
		m.openHistory(row)
		m.notice = "Deleted run " + past.ID + "."
		return nil
	})
}

// saveRun writes the run on screen to a file.
func (m *model) saveRun() {
	if m.run == nil {
		m.notice = "There is no run to save yet."
		return
	}
	m.askWhereToSave(m.run)
}

func (m *model) askWhereToSave(run *lab.Run) {
	var warned []string
	note := "A file name, such as run.json. hotleaf open reads it with no database. Constants are masked only if hotleaf was started with --redact."
	m.overlay = newPrompt("Save "+run.Heading(), note, "", func(name string) error {
		path, archive := expandHome(strings.TrimSpace(name)), m.archiveOrNone()
		if err := archive.CheckSave(path); err != nil {
			return err
		}
		if _, err := os.Stat(path); err == nil && !slices.Contains(warned, path) {
			warned = append(warned, path)
			return errors.New("that file holds a saved run. Press Enter again to replace it")
		}
		if err := archive.Save(path, run); err != nil {
			return err
		}
		m.notice = "Saved to " + path + "."
		return nil
	})
}

// expandHome does for a typed name what a shell would.
func expandHome(path string) string {
	home, err := os.UserHomeDir()
	if rest, ok := strings.CutPrefix(path, "~/"); ok && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}
