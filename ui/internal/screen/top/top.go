// Package top is the screen of what is wrong on the server now, and of the costliest statements in pg_stat_statements.
package top

import (
	"context"
	"errors"
	"time"

	"example.com/hotleaf/queries/activity"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/statements"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

const windowKey key.Key = "W"

type top struct {
	screen.Measured
	options statements.Options
}

// New makes the screen.
func New(host screen.Host, options statements.Options) screen.Spec {
	t := &top{screen.Measured{Host: host, Depends: screen.Dataset}, options}
	return screen.Spec{
		Title: "Top", Page: t.Page, Run: t.run, RunsOnVisit: true, Follows: t.Follows,
		Commands: []screen.Command{{Key: key.Statements, Help: "What is wrong now, and the costliest statements", Needs: screen.Database, Do: t.run}},
		Local:    []screen.Command{{Key: windowKey, Help: "Count only what runs in the next few seconds", Do: t.pickWindow}},
		Keys:     []key.Binding{key.SortNext.Does("Sort by the next column"), key.SortPrevious.Does("Sort by the previous column"), screen.CopyCancel},
		Receive:  screen.On(func(msg screen.OfferStatement) { t.offer(statement{name: msg.Name, sql: msg.SQL}) }),
		Terms: []screen.Term{
			screen.Rows, screen.HitRead, {Name: "share", Meaning: "This statement's time, as a part of the total time of all client statements."}, screen.TotalMean,
			{Name: "slower", Meaning: "How much the buffers (or time) of one call have grown since you last opened this list. 2x means twice as much."},
			{Name: "xmin age", Meaning: "How many transactions have started since the snapshot in this row was taken. VACUUM cannot remove the dead rows that those transactions left."},
		},
	}
}

func (t *top) run() {
	on, options := t.Session().Lab, t.options
	options.Home = t.Session().Archive.Home()
	t.Show()
	t.Measure("Top", func(ctx context.Context, r request.Request, progress engine.Reporter) (screen.Result, error) {
		l := &list{top: t}
		l.counted, l.countedErr = statements.ReadTop(ctx, on.Engine, r, options, progress)
		if _, connected := on.Engine.Origin(r.Data); !connected {
			return screen.Result{}, l.countedErr
		}
		l.now, l.nowErr = activity.Now(ctx, on.Engine, r, progress)
		// Either half is worth having without the other.
		if l.counted == nil && l.now == nil {
			return screen.Result{}, l.countedErr
		}
		l.sort(options.Sort)
		return screen.Result{Body: l}, ctx.Err()
	})
}

func (t *top) pickWindow() {
	const always = "all"
	choices := []lab.Choice{{Name: always, Description: "Since the statistics were reset"}, {Name: "5s"}, {Name: "30s"}, {Name: "5m"}}
	t.Open(widget.NewPicker("Window", choices, "", func(answer string) error {
		window, err := time.ParseDuration(answer)
		if answer != always && (err != nil || window <= 0) {
			return errors.New("write a number and a unit, such as 10s or 2m")
		}
		t.options.Window = window
		t.run()
		return nil
	}).OrType("Or type another, such as 10s."))
}
