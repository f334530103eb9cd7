// Package replay is the screen that pages a subscription to its end.
package replay

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

type replayer struct {
	screen.Measured
	paging study.Paging
	bars   *atomic.Pointer[[]float64] // how far each worker has come
}

// New makes the screen.
func New(host screen.Host, paging study.Paging) screen.Spec {
	p := &replayer{Measured: screen.Measured{Host: host, Depends: screen.AllInputs &^ screen.Generic}, paging: paging}
	return screen.Spec{
		Title: "Replay", Page: p.page, Run: p.run, Follows: p.Follows,
		Commands: []screen.Command{{Key: "R", Help: "Replay every page, and count lost and redundant rows", Needs: screen.CursorQuery, Do: p.Visit(p.run)}},
		Local:    []screen.Command{{Key: key.Workers, Help: "Change the number of workers", Do: p.askWorkers}},
		Terms: []screen.Term{
			screen.Lost,
			{Name: "redundant", Meaning: "Rows that were sent again, although the client already had them."},
			{Name: "overlap", Meaning: "Rows beyond a worker's time range, which it discards. They are not a fault of the query."},
		},
	}
}

func (p *replayer) run() {
	on, paging, bars := p.Session().Lab, p.paging, new(atomic.Pointer[[]float64])
	bars.Store(new([]float64))
	p.paging.Resume, p.bars = false, bars
	p.Await()
	p.Measure("Replay", func(ctx context.Context, r request.Request, progress engine.Reporter) (screen.Result, error) {
		result, err := on.Study.Replay(ctx, r, paging, progress, func(fractions []float64) { bars.Store(&fractions) })
		if err != nil {
			return screen.Result{}, err
		}
		document := result.Document()
		for _, block := range document {
			addKeys(block.Lines)
			addKeys(block.Warnings)
		}
		hints := key.Hints{key.Workers.For("workers"), key.Query.For("variant"), key.Cursors.For("cursors"), key.Topics.For("subscription")}
		return screen.Result{Body: screen.NewSheet(p, document, hints...)}, nil
	})
}

func addKeys(lines []string) {
	for i, line := range lines {
		lines[i] = key.ForFlags(line)
	}
}

func (p *replayer) page() screen.Page {
	page := p.Page()
	page.Waiting = func(width int) (lines []draw.Line) {
		for i, fraction := range *p.bars.Load() {
			name := draw.Text(draw.Dim, fmt.Sprintf("worker %-3d", i+1))
			lines = append(lines, name.Join(draw.Meter(fraction, width-32)).Add(draw.Plain, " "+units.Percent(fraction)))
		}
		return lines
	}
	return page
}

func (p *replayer) askWorkers() {
	note := "Use 1 to get the lost and redundant rows of a single real client. Current value: " + strconv.Itoa(p.paging.Workers)
	p.Open(widget.NewPrompt("Workers", note, "", func(text string) error {
		count, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || count < 1 || count > study.MaxWorkers {
			return fmt.Errorf("give a number from 1 to %d", study.MaxWorkers)
		}
		p.paging.Workers = count
		p.run()
		return nil
	}))
}
