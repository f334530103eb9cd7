package ui

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui/internal/draw"
)

func (m *model) replay() {
	r, paging := m.request, m.paging
	m.paging.Resume = false
	m.await(replayScreenID)
	bars := new(atomic.Pointer[[]float64])
	m.start("Replay", func(ctx context.Context, progress lab.Reporter) (func(), error) {
		result, err := m.lab.Replay(ctx, r, paging, progress, func(fractions []float64) { bars.Store(&fractions) })
		if err != nil {
			return nil, err
		}
		document := result.Document()
		for _, block := range document {
			for i, line := range block.Lines {
				block.Lines[i] = withKeys(line)
			}
		}
		keys := []string{"W", "workers", "v", "variant", "c", "cursors", "s", "subscription"}
		return func() { m.keep(replayScreenID, &sheet{document: document, keys: keys}, result.Where) }, nil
	})
	m.task.bars = bars
}

// workerBars draws a bar for each worker of the running task, if it has workers.
func (t *task) workerBars(width int) []draw.Line {
	if t.bars == nil || t.bars.Load() == nil {
		return nil
	}
	var lines []draw.Line
	for i, fraction := range *t.bars.Load() {
		lines = append(lines, draw.Text(draw.Dim, fmt.Sprintf("worker %-3d", i+1)).Join(draw.Meter(fraction, width-32)).Add(draw.Plain, " "+units.Percent(fraction)))
	}
	return lines
}

func (m *model) askWorkers() {
	m.overlay = newPrompt("Workers", "With 1, lost and redundant rows are one client's figures. Now: "+strconv.Itoa(m.paging.Workers), "", func(text string) error {
		count, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || count < 1 || count > lab.MaxWorkers {
			return fmt.Errorf("give a number from 1 to %d", lab.MaxWorkers)
		}
		m.paging.Workers = count
		m.replay()
		return nil
	})
}
