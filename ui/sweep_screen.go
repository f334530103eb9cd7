package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/cursor"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui/internal/draw"
)

// sweepScreen is a heat map of leaves against cursor position, under a curve of the total.
type sweepScreen struct {
	sweep   *lab.Sweep
	leaves  []lab.SweptLeaf
	measure plan.Measure
	side    int
	columns list // the positions
	rows    list

	labelWidth, cellWidth, panelWidth int
}

// sweep explains the sides along the timeline. With none it takes the current query, beside the
// run before if that differs only in its query or indexes.
func (m *model) sweep(sides []lab.Side) {
	r, count := m.request, m.slices
	m.again[sweepScreenID] = func() { m.sweep(nil) }
	if sides == nil {
		sides = []lab.Side{{Query: r.Query, Indexes: r.Indexes}}
		for _, before := range []*lab.Run{m.run, m.before} {
			if len(sides) > 1 || before == nil || before.Request == nil || !before.Request.Query.TakesCursors() || before.Request.Dataset != r.Dataset {
				continue
			}
			if other := (lab.Side{Query: before.Request.Query, Indexes: before.Request.Indexes}); other.String() != sides[0].String() {
				sides = slices.Insert(sides, 0, other)
			}
		}
	}
	m.await(sweepScreenID)
	m.start("Sweep", func(ctx context.Context, progress lab.Reporter) (func(), error) {
		sweep, err := m.lab.Sweep(ctx, r, sides, count, progress)
		if sweep == nil || len(sweep.Times) == 0 {
			return nil, err
		}
		s := &sweepScreen{sweep: sweep, leaves: sweep.Leaves(), measure: plan.ByBuffers}
		s.rows.selected = max(0, slices.IndexFunc(s.leaves, func(leaf lab.SweptLeaf) bool { return leaf.Hot }))
		return func() {
			m.keep(sweepScreenID, s, sweep.Where)
			m.notice = strings.Join(sweep.Notices, " ")
		}, err
	})
}

func (s *sweepScreen) stop() lab.Stop { return s.sweep.Stops[s.side][s.columns.selected] }

func (s *sweepScreen) view(_ *model, width, height int) []draw.Line {
	sides, positions := len(s.sweep.Sides), len(s.sweep.Times)
	s.labelWidth = 10
	for _, leaf := range s.leaves {
		s.labelWidth = min(width/4, max(s.labelWidth, draw.Width(leaf.Label)+3))
	}
	s.panelWidth = (width - s.labelWidth) / sides
	s.cellWidth = max(1, min(8, (s.panelWidth-2)/positions))
	from, to := s.columns.window(positions, (s.panelWidth-2)/s.cellWidth)
	// across draws one row: its label, and a cell for each position of each side.
	across := func(label draw.Line, cell func(side, at int) (string, draw.Tone)) draw.Line {
		line := label.Fit(s.labelWidth)
		for side := range sides {
			for at := from; at < to; at++ {
				symbol, tone := cell(side, at)
				line = line.Add(tone, strings.Repeat(symbol, max(1, s.cellWidth-1))).Join(draw.Space(min(1, s.cellWidth-1)))
			}
			line = line.Fit(s.labelWidth + (side+1)*s.panelWidth)
		}
		return line
	}
	titles := draw.Text(draw.Dim, " "+s.measure.String()).Fit(s.labelWidth)
	for side, name := range s.sweep.Sides {
		titles = titles.Join(draw.Text(draw.Dim.Or(draw.Strong, side == s.side), name.String()).Fit(s.panelWidth))
	}
	lines := append([]draw.Line{titles}, s.curve(max(2, min(8, height/5)), across)...)
	lines = append(lines, across(nil, func(side, at int) (string, draw.Tone) {
		if side == s.side && at == s.columns.selected {
			return "▾", draw.Accent
		}
		return "─", draw.Dim
	}))
	foot := s.brief(width)
	top, bottom := s.rows.window(len(s.leaves), height-len(lines)-len(foot))
	for i, leaf := range s.leaves[top:bottom] {
		label := draw.Text(draw.Plain.Or(draw.Hot, leaf.Hot), leaf.Label).Row(top+i == s.rows.selected, s.labelWidth-1)
		lines = append(lines, across(label, func(side, at int) (string, draw.Tone) {
			return leaf.Heat[side][at].Symbol(), heatTone(leaf.Heat[side][at])
		}))
	}
	return append(draw.Fill(lines, height-len(foot)), foot...)
}

var columnTops = [...]string{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}

// curve draws the totals as columns, on one scale for both sides.
func (s *sweepScreen) curve(height int, across func(draw.Line, func(side, at int) (string, draw.Tone)) draw.Line) []draw.Line {
	most := max(s.sweep.Most(s.measure), 0.001)
	lines := make([]draw.Line, height)
	for row := range lines {
		var label draw.Line
		if row == 0 {
			label = draw.Text(draw.Dim, " "+amountText(s.measure, most))
		}
		lines[row] = across(label, func(side, at int) (string, draw.Tone) {
			amount := s.sweep.Stops[side][at].Amount(s.measure)
			if !amount.Known {
				return "?", draw.Hot
			}
			eighths := max(1, int(amount.Value/most*float64(8*height)+0.5)) - 8*(height-1-row)
			selected := side == s.side && at == s.columns.selected
			return columnTops[max(0, min(8, eighths))], draw.Warn.Or(draw.Accent, selected)
		})
	}
	return lines
}

func (s *sweepScreen) brief(width int) []draw.Line {
	at, stop := s.columns.selected, s.stop()
	title := fmt.Sprintf("Cursors at %s UTC (%d of %d)", s.sweep.Times[at].Format(time.DateTime), at+1, len(s.sweep.Times))
	lines := []draw.Line{draw.Rule(title, width)}
	if stop.Err != nil {
		return append(lines, draw.Text(draw.Hot, " "+stop.Err.Error()), nil)
	}
	leafLine := draw.Text(draw.Dim, " No leaf is hot here.")
	if hot := stop.Hot(); hot != "" {
		leafLine = draw.Text(draw.Hot, " ▲ "+hot+" hot here.")
	}
	for _, leaf := range stop.Run.Partitions.Leaves {
		if len(s.leaves) > 0 && leaf.Label == s.leaves[s.rows.selected].Label {
			leafLine = leafLine.Add(draw.Plain, " "+leaf.Label+": "+units.Plural(leaf.Loops.Value, "scan")+", "+units.Plural(leaf.Work.Buffers.Shared(), "buffer")+".")
			break
		}
	}
	return append(lines, draw.Text(draw.Plain, " "+report.Totals(stop.Run.Plan)), leafLine)
}

func (s *sweepScreen) act(m *model, a action) bool {
	switch {
	case a == goLeft || a == goRight:
		s.columns.move(map[action]action{goLeft: goUp, goRight: goDown}[a], len(s.sweep.Times))
	case a == switchSide:
		s.side = (s.side + 1) % len(s.sweep.Sides)
	case a == switchMeasure:
		s.measure = otherMeasure(s.measure)
	case a == showToken:
		m.notice = "--cursor token:" + cursor.Token(s.sweep.Times[s.columns.selected])
	case a == choose && s.stop().Run != nil:
		m.openRun(s.stop().Run)
	default:
		return s.rows.move(a, len(s.leaves))
	}
	return true
}

func (s *sweepScreen) click(m *model, x, _ int) {
	if x -= s.labelWidth; x >= 0 {
		side := min(x/s.panelWidth, len(s.sweep.Sides)-1)
		again := s.columns.click(x%s.panelWidth/s.cellWidth, len(s.sweep.Times)) && side == s.side
		if s.side = side; again {
			s.act(m, choose)
		}
	}
}

func (s *sweepScreen) hints(*model) []string {
	hints := []string{"←→", "scrub", "enter", "plan"}
	if len(s.sweep.Sides) > 1 {
		hints = append(hints, "space", "side")
	}
	return append(hints, "b", "time/buffers", "y", "token")
}
