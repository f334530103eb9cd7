package ui

import (
	"context"
	"fmt"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/lab"
)

func (m *model) top() {
	r, count := m.request, m.topCount
	m.jumpTo(topScreenID)
	m.start("Top", func(ctx context.Context, progress lab.Reporter) (func(), error) {
		top, err := m.lab.Top(ctx, r, count, progress)
		if err != nil {
			return nil, err
		}
		return func() {
			m.keep(topScreenID, &sheet{document: top.Document(), keys: []string{"enter", "plan", "r", "refresh"}, open: func(_, row int) {
				m.explainStatement(fmt.Sprint("statement ", row+1), top.Statements[row].SQL)
			}}, top.Where)
		}, nil
	})
}

// explainStatement asks before it runs anything, since the costliest statements are the last to run by accident.
func (m *model) explainStatement(name, sql string) {
	all, err := queries.Parse(name, sql, nil)
	if err != nil {
		m.failure = err
		return
	}
	const estimate, run = "generic", "run"
	m.overlay = newPicker("Explain "+name, []lab.Choice{
		{Name: estimate, Description: "Its plan for any values. It is not run"},
		{Name: run, Description: "Ask for its parameters, and run it"},
	}, "", func(answer string) error {
		m.request.Generic, m.request.NoAnalyze, m.request.Params = answer == estimate, answer == estimate, nil
		m.offerQueries(all[:1])
		return nil
	})
}
