// Package runs has the screens that list runs: the history, and the plans of a file by query.
package runs

import (
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
)

const saveKey, deleteKey key.Key = "w", "X"

// A list is a screen whose body is made anew each time that it opens.
type list struct {
	screen.Host
	body screen.Body
}

func (l *list) page() screen.Page { return screen.Page{Body: l.body} }

func (l *list) show(body screen.Body) {
	l.body, l.Session().HasResult = body, true
	l.Show()
}

// showPlans asks for some of a file's plans, by their numbers from 0.
type showPlans struct {
	heading string
	numbers []int
}

// New makes the screen that lists runs.
func New(host screen.Host) screen.Spec {
	l := &list{Host: host}
	return screen.Spec{
		Title: "Runs", Page: l.page, Run: func() { l.showHistory(0) }, RunsOnVisit: true,
		Commands: []screen.Command{
			{Key: key.History, Help: "Open or compare earlier runs, or the plans of a file", Do: l.open},
			{Key: saveKey, Help: "Save this run to a file that opens with no database", Do: func() { l.askWhereToSave(host.Session().Run) }},
		},
		Keys: []key.Binding{screen.Mark, deleteKey.Does("Delete a run from the history"), saveKey.Does("Save a run from the history to a file")},
		Receive: screen.On(func(msg showPlans) {
			file := host.Session().Log
			document := doc.Document{{Heading: msg.heading, Table: file.List(msg.numbers)}}
			sheet := screen.NewRunSheet(l, document, func(_, row int) *engine.Run { return file.Run(msg.numbers[row]) })
			sheet.Order = func(row int) int { return msg.numbers[row] }
			l.show(sheet)
		}),
	}
}

func (l *list) open() {
	if l.Session().Lab == nil && l.Session().Log.Len() > 1 {
		l.Send(screen.Open{Title: screen.QueriesTitle})
	} else {
		l.showHistory(0)
	}
}

// NewQueries makes the screen that lists a file's plans by query.
func NewQueries(host screen.Host) screen.Spec {
	l := &list{Host: host}
	return screen.Spec{
		Title: screen.QueriesTitle, Page: l.page, Run: l.showQueries, RunsOnVisit: true, Needs: screen.ManyPlans,
		Keys: []key.Binding{screen.Mark}, Terms: []screen.Term{screen.TotalMean},
	}
}

func (l *list) showQueries() {
	s := l.Session()
	file, groups := s.Log, s.Log.Groups()
	slowest := func(_, row int) *engine.Run { return file.Run(groups[row].Places[0]) }
	if s.Run == nil {
		s.Show(slowest(0, 0))
	}
	heading := units.Plural(file.Len(), "plan") + " of " + units.Plural(len(groups), "query", "queries") + ", by total time"
	document := doc.Document{{Heading: heading, Table: file.GroupTable(groups)}}
	for _, warning := range file.Run(0).Plan.Warnings {
		document[0].Warnings = append(document[0].Warnings, "on plan 1, "+warning)
	}
	sheet := screen.NewRunSheet(l, document, slowest)
	sheet.Open = func(block, row int) {
		if len(groups[row].Places) > 1 {
			l.Send(showPlans{groups[row].Query, groups[row].Places})
		} else {
			l.Send(screen.ShowPlan{Run: slowest(block, row)})
		}
	}
	l.show(sheet)
}
