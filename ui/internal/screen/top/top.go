// Package top is the screen of the costliest statements in pg_stat_statements.
package top

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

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
		Commands: []screen.Command{{Key: key.Statements, Help: "The costliest statements in pg_stat_statements", Needs: screen.Database, Do: t.run}},
		Local:    []screen.Command{{Key: windowKey, Help: "Count only what runs in the next seconds", Do: t.pickWindow}},
		Keys:     []key.Binding{key.SortNext.Does("Sort by the next column"), key.SortPrevious.Does("Sort by the column before")},
		Receive:  screen.On(func(msg screen.OfferStatement) { t.offer(statement{name: msg.Name, sql: msg.SQL}) }),
		Terms: []screen.Term{
			screen.Rows, screen.HitRead, {Name: "share", Meaning: "The statement's part of the time of all that clients sent."}, screen.TotalMean,
		},
	}
}

func (t *top) run() {
	on, options := t.Session().Lab, t.options
	t.Show()
	t.Measure("Top", func(ctx context.Context, r request.Request, progress engine.Reporter) (screen.Result, error) {
		result, err := statements.ReadTop(ctx, on.Engine, r, options, progress)
		if result == nil {
			return screen.Result{}, err
		}
		l := &list{top: t, counted: result}
		l.sort(options.Sort)
		return screen.Result{Body: l}, err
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

// A list is one reading, which can be sorted without another.
type list struct {
	*widget.Sheet
	top     *top
	counted *statements.Top
}

func (l *list) sort(order string) {
	t := l.top
	whole, shown := l.counted.Sorted(order), l.counted.Sorted(order) // a masked statement could not be explained
	t.Session().Mask(shown)
	l.Sheet = screen.NewSheet(t, shown.Document(), key.Enter.For("plan"), key.SortNext.For("sort"), windowKey.For("window"), key.Rerun.For("refresh"))
	l.Open = func(block, row int) {
		if block == 0 {
			t.offer(statement{name: fmt.Sprint("statement ", row+1), sql: whole.Statements[row].SQL})
		} else {
			t.offer(statement{name: fmt.Sprint("nested statement ", row+1), sql: whole.Nested[row].SQL, nested: true})
		}
	}
}

func (l *list) Act(k key.Key) bool {
	if k != key.SortNext && k != key.SortPrevious {
		return l.Sheet.Act(k)
	}
	orders := statements.Orders()
	at := max(0, slices.Index(orders, l.top.options.Sort))
	l.top.options.Sort = orders[(at+k.Direction()+len(orders))%len(orders)]
	l.sort(l.top.options.Sort)
	return true
}
