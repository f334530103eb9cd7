// Package diff is the screen that sets the run against the one before.
package diff

import (
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// New makes the screen.
func New(host screen.Host) screen.Spec {
	return screen.Spec{
		Title: "Diff", Shortcut: screen.DiffKey.Does("Compare this run with the previous run, node by node"), OfRun: true,
		Terms: []screen.Term{screen.Loops, screen.BeforeAfter},
		Page:  screen.OfRun(host, func(run *engine.Run) screen.Body { return newSheet(host, host.Session().Before, run) }),
		Receive: screen.On(func(msg screen.ShowDiff) {
			host.Session().Compare(msg.Before, msg.After)
			host.Show()
		}),
	}
}

func newSheet(host screen.Host, before, after *engine.Run) *widget.Sheet {
	if before == nil {
		const advice = "A diff needs two plans of one query. Change something and run again, or press H and mark any two runs."
		return screen.NewSheet(host, doc.Document{{Lines: []string{advice}}}, host.Session().ChangeHints()...)
	}
	d := engine.Diff(before, after)
	document, moves := d.Document(), d.Moves()
	// The title line and the summary already name this run. It is named again only to give its date.
	sides := d.Sides()
	if after.At.IsZero() {
		sides = sides[:1]
	}
	document[0].Lines = append(sides, d.Causes()...)
	sheet := screen.NewSheet(host, document, key.Enter.For("node"), key.History.For("other runs"))
	if differed := document[0].Table; differed != nil {
		sheet.Select(len(differed.Rows)) // the first row that has a node
	}
	sheet.Open = func(block, row int) {
		switch {
		case block == 0: // a value that differed has no node
		case block == 1:
			host.Send(screen.ShowPlan{Node: d.Access[row].Node})
		case moves[row].Step.After.Node != nil:
			host.Send(screen.ShowPlan{Node: moves[row].Step.After.Node})
		default:
			host.Session().Compare(after, before)
			host.Send(screen.ShowPlan{Node: moves[row].Step.Before.Node})
		}
	}
	return sheet
}
