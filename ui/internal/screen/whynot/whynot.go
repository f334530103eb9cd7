// Package whynot is the screen that says why a scan did not use an index.
package whynot

import (
	"context"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/tune"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
)

// New makes the screen.
func New(host screen.Host) screen.Spec {
	m := &screen.Measured{Host: host, Depends: screen.AllInputs}
	return screen.Spec{
		Title: "Why not", Page: m.Page,
		Commands: []screen.Command{{Key: "Y", Help: "Why is an index not used? Show each index's cost for this scan", Needs: screen.Database, Do: func() { ask(m) }}},
		Keys:     []key.Binding{key.Enter.Does("Run the query with the selected index")},
		Terms:    []screen.Term{{Name: "cost", Meaning: "The planner's estimate for the whole plan, in its own units. It chooses the plan with the lowest cost."}},
	}
}

func ask(m *screen.Measured) {
	s := m.Session()
	run, scan := s.Run, s.SelectedScan()
	if scan == nil {
		m.Say("Select a scan of a table in the plan, and press Y again.")
		return
	}
	if s.Redacts() {
		m.Say("Which index can be used depends on the constants, so this is not shown with --redact.")
		return
	}
	m.Await()
	m.Measure("Why not", func(ctx context.Context, _ request.Request, progress engine.Reporter) (screen.Result, error) {
		why, err := tune.AskWhyNot(ctx, s.Lab.Engine, run, scan, progress)
		if err != nil {
			return screen.Result{}, err
		}
		sheet := screen.NewSheet(m, why.Document(), key.Enter.For("run with it"))
		sheet.Open = func(_, row int) {
			settings := why.Answers[row].Settings
			if settings == nil {
				m.Say("There is no other plan to run for this index.")
				return
			}
			m.Send(screen.Run{Request: run.Request.Under(settings)})
			m.Say("Some plan types are now turned off for this query. Press o to see them, or to turn them on again.")
		}
		return screen.Result{Body: sheet}, nil
	})
}
