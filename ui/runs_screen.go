package ui

import (
	"slices"

	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/lab"
)

// openRuns lists a file's plans by query, or else the history with this session's runs.
func (m *model) openRuns() {
	runs := m.runs
	if _, seen := m.screens[runsScreenID].(*historyScreen); seen || m.lab != nil || len(runs) < 2 {
		m.openHistory(0)
		return
	}
	groups := runs.Groups()
	heading := units.Plural(len(runs), "plan") + " of " + units.Plural(len(groups), "query", "queries") + ", by total time"
	document := report.Document{{Heading: heading, Table: runs.GroupTable(groups)}}
	for _, warning := range runs[0].Plan.Warnings {
		document[0].Lines = append(document[0].Lines, "Warning on plan 1: "+warning)
	}
	m.place(queriesScreenID, &markable{
		sheet: &sheet{document: document, keys: []string{"enter", "open"}, open: func(_, row int) {
			if places := groups[row].Places; len(places) > 1 {
				m.openPlans(groups[row].Query, places)
			} else {
				m.openRun(runs[places[0]])
			}
		}},
		runAt: func(_, row int) *lab.Run { return runs[groups[row].Places[0]] },
	})
}

func (m *model) openPlans(heading string, places []int) {
	runs := m.runs
	m.place(runsScreenID, m.runSheet(report.Document{{Heading: heading, Table: runs.List(places)}},
		func(_, row int) *lab.Run { return runs[places[row]] }))
}

// openRun shows a plan that was chosen from a list.
func (m *model) openRun(run *lab.Run) {
	m.show(run)
	m.jumpTo(planScreenID)
}

// A markable is a sheet whose rows are runs. Enter opens one, and marking two opens their diff.
type markable struct {
	*sheet
	runAt  func(block, row int) *lab.Run // nil for a row that has none
	marked *lab.Run
}

func (m *model) runSheet(document report.Document, runAt func(block, row int) *lab.Run) *markable {
	return &markable{runAt: runAt, sheet: &sheet{document: document, keys: []string{"enter", "plan"}, open: func(block, row int) {
		if run := runAt(block, row); run != nil {
			m.openRun(run)
		} else {
			m.notice = "This row has no plan."
		}
	}}}
}

func (s *markable) act(m *model, a action) bool {
	item, ok := s.selection()
	if a == deleteRun {
		m.notice = "Only a run in the history can be deleted."
		return true
	}
	if a != mark || !ok {
		return s.sheet.act(m, a)
	}
	switch run := s.runAt(item.block, item.row); {
	case run == nil:
		m.notice = "This row has no plan."
	case s.marked == nil || s.marked == run:
		s.marked, m.notice = run, "Marked "+run.Heading()+". Press space on another row for their diff."
	default:
		m.openDiff(s.marked, run)
		s.marked = nil
	}
	return true
}

func (s *markable) hints(m *model) []string {
	meaning := "mark for diff"
	if s.marked != nil {
		meaning = "diff with the marked"
	}
	return slices.Insert(s.sheet.hints(m), 2, "space", meaning)
}
