package ui

import (
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries/lab"
)

// openDiff shows the second run, and how it differs from the first.
func (m *model) openDiff(before, after *lab.Run) {
	m.show(after)
	m.compareWith(before)
	m.jumpTo(diffScreenID)
}

func newDiffScreen(m *model) screen {
	if m.before == nil {
		return &sheet{keys: m.changeHints(), document: report.Document{{Lines: []string{
			"A diff needs two plans. Change something and run again, or press H and mark two runs.",
		}}}}
	}
	before, d := m.before, lab.Diff(m.before, m.run)
	document, moves := d.Document(), d.Moves()
	// The summary above the screen has the rest.
	document[0].Lines = document[0].Lines[:1]
	return &sheet{document: document, keys: []string{"enter", "node", "H", "other runs"}, open: func(block, row int) {
		switch {
		case block == 1:
			m.showNode(d.Access[row].Node)
		case moves[row].Step.After.Node != nil:
			m.showNode(moves[row].Step.After.Node)
		default:
			m.show(before)
			m.showNode(moves[row].Step.Before.Node)
		}
	}}
}
