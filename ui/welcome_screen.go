package ui

import (
	"context"
	"slices"

	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries/lab"
)

// survey connects to the user's database and says what can be done there. It runs nothing of theirs.
func (m *model) survey() {
	r := m.request
	m.current = welcomeScreenID
	m.start("Connect", func(ctx context.Context, progress lab.Reporter) (func(), error) {
		survey, err := m.lab.Survey(ctx, r, progress)
		if err != nil {
			return nil, err
		}
		ways := &report.Table{Columns: report.Columns("key", "what it does")}
		actions := []action{editSQL, editOutside, openTop, openRuns}
		if survey.Gateway {
			actions = slices.Insert(actions, 0, pickQuery)
		}
		for _, a := range actions {
			b := bindingOf(a)
			ways.Add(report.Cell{Text: b.keys[0], Mood: report.Drawing}, report.Text(b.help))
		}
		safety := report.Block{Lines: []string{"Each query runs in a read-only transaction with timeouts, and is rolled back."}}
		document := append(survey.Document(), report.Block{Table: ways}, safety)
		return func() {
			m.noGateway = !survey.Gateway
			m.keep(welcomeScreenID, &sheet{document: document, keys: []string{"enter", "choose"}, open: func(_, row int) { m.act(actions[row]) }}, survey.Where)
		}, nil
	})
}
