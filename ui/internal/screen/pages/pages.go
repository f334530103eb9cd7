// Package pages is the screen that draws a lookup in an index from its real pages.
package pages

import (
	"context"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/origin"
	"example.com/hotleaf/queries/pages"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
)

type viewer struct {
	screen.Measured
	given *view // by a lesson, in place of the screen's own work
}

// New makes the screen.
func New(host screen.Host) screen.Spec {
	v := &viewer{Measured: screen.Measured{Host: host, Depends: screen.AllInputs}}
	return screen.Spec{
		Title: "Pages", Page: v.page, Receive: screen.On(v.show),
		Commands: []screen.Command{{Key: "B", Help: "Draw one lookup of the selected scan, from the index's real entries", Needs: screen.Database, Do: v.read}},
		Keys: []key.Binding{
			key.Space.Does("The next entry, or start again"), key.Down.Does("The next entry"), key.Up.Does("The previous entry"),
			key.Top.Does("To the start of the lookup"), key.Bottom.Does("To the end of the lookup"),
		},
		Terms: []screen.Term{
			{Name: "entry", Meaning: "One row's keys in an index, and the table page that holds the row. Entries are sorted by their keys. Included columns follow a ┆."},
			{Name: "heap", Meaning: "The table itself: pages of 8 kB, with rows in no order. A → is a heap visit: a row that was read from the table."},
			{Name: "heap visits", Meaning: "Rows that any kind of scan read from the table. PostgreSQL counts them only for an index-only scan, and calls them heap fetches."},
			{Name: "all-visible", Meaning: "VACUUM has marked the page as having no recent change, so an index-only scan need not visit it."},
		},
	}
}

func (v *viewer) page() screen.Page {
	if v.given != nil {
		return screen.Page{Body: v.given, Origin: v.given.origin}
	}
	return v.Page()
}

func (v *viewer) show(msg screen.ShowPictures) {
	v.given = newView(msg.Origin, msg.Pictures...)
	v.Show()
}

func (v *viewer) read() {
	s := v.Session()
	run, scan := s.Run, s.SelectedScan()
	switch {
	case scan == nil:
		v.Say("Select an index scan in the plan, and press B again.")
		return
	case s.Redacts():
		v.Say("An index's entries are real data, so they are not shown under --redact.")
		return
	}
	v.given = nil
	v.Await()
	v.Measure("Pages", func(ctx context.Context, _ request.Request, progress engine.Reporter) (screen.Result, error) {
		picture, err := pages.Read(ctx, s.Lab.Trials, run, scan, progress)
		if err != nil {
			return screen.Result{}, err
		}
		return screen.Result{Body: newView(origin.Origin{}, picture)}, nil
	})
}
