package sweep

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// view is a heat map of partitions against cursor position, under a curve of the total.
type view struct {
	screen.Host
	sweep   *study.Sweep
	leaves  []study.SweptLeaf
	measure plan.Measure
	side    int
	columns widget.List // the positions
	rows    widget.List

	labelWidth, cellWidth, panelWidth int
}

func newView(host screen.Host, sweep *study.Sweep) *view {
	s := &view{Host: host, sweep: sweep, leaves: sweep.Leaves(), measure: plan.ByBuffers}
	s.rows.Selected = max(0, slices.IndexFunc(s.leaves, func(leaf study.SweptLeaf) bool { return leaf.Hot }))
	return s
}

func (s *view) stop() study.Stop { return s.sweep.Stops[s.side][s.columns.Selected] }

func (s *view) View(width, height int) []draw.Line {
	sides, positions := len(s.sweep.Sides), len(s.sweep.Times)
	s.labelWidth = 10
	for _, leaf := range s.leaves {
		s.labelWidth = min(width/4, max(s.labelWidth, draw.Width(leaf.Label)+3))
	}
	s.panelWidth = (width - s.labelWidth) / sides
	s.cellWidth = max(1, min(8, (s.panelWidth-2)/positions))
	from, to := s.columns.Window(positions, (s.panelWidth-2)/s.cellWidth)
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
		if side == s.side && at == s.columns.Selected {
			return "▾", draw.Accent
		}
		return "─", draw.Dim
	}), s.axis(from, to))
	foot := s.brief(width)
	top, bottom := s.rows.Window(len(s.leaves), height-len(lines)-len(foot))
	for i, leaf := range s.leaves[top:bottom] {
		label := draw.Text(draw.Plain.Or(draw.Hot, leaf.Hot), leaf.Label).Row(top+i == s.rows.Selected, s.labelWidth-1)
		lines = append(lines, across(label, func(side, at int) (string, draw.Tone) {
			return leaf.Heat[side][at].Symbol(), widget.HeatTone(leaf.Heat[side][at])
		}))
	}
	return append(draw.Fill(lines, height-len(foot)), foot...)
}

var columnTops = [...]string{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}

// curve draws the totals as columns, on one scale for both sides.
func (s *view) curve(height int, across func(draw.Line, func(side, at int) (string, draw.Tone)) draw.Line) []draw.Line {
	most := max(s.sweep.Most(s.measure), 0.001)
	lines := make([]draw.Line, height)
	for row := range lines {
		var label draw.Line
		if row == 0 {
			label = draw.Text(draw.Dim, " "+widget.Amount(s.measure, most))
		}
		lines[row] = across(label, func(side, at int) (string, draw.Tone) {
			amount := s.sweep.Stops[side][at].Amount(s.measure)
			if !amount.Known {
				return "?", draw.Hot
			}
			eighths := max(1, int(amount.Value/most*float64(8*height)+0.5)) - 8*(height-1-row)
			selected := side == s.side && at == s.columns.Selected
			return columnTops[max(0, min(8, eighths))], draw.Warn.Or(draw.Accent, selected)
		})
	}
	return lines
}

func (s *view) brief(width int) []draw.Line {
	at, stop := s.columns.Selected, s.stop()
	title := fmt.Sprintf("Cursors at %s UTC (%d of %d)", s.sweep.Times[at].Format(time.DateTime), at+1, len(s.sweep.Times))
	lines := []draw.Line{draw.Rule(title, width)}
	if stop.Err != nil {
		return append(lines, draw.Text(draw.Hot, " "+stop.Err.Error()), nil)
	}
	leafLine := draw.Text(draw.Dim, " No partition is hot here.")
	if stop.Hot() != "" {
		leafLine = draw.Text(draw.Hot, " ▲ Hot here: "+stop.Hot()+".")
	}
	for _, leaf := range stop.Run.Partitions.Leaves {
		if len(s.leaves) > 0 && leaf.Label == s.leaves[s.rows.Selected].Label {
			leafLine = leafLine.Add(draw.Plain, " "+leaf.Label+": "+units.Plural(leaf.Loops.Value, "scan")+", "+units.Plural(leaf.Work.Buffers.Shared(), "buffer")+".")
			break
		}
	}
	return append(lines, draw.Text(draw.Plain, " "+report.Totals(stop.Run.Plan)), leafLine)
}

func (s *view) Act(k key.Key) bool {
	switch {
	case k == key.Left, k == key.Right:
		s.columns.Selected = widget.Clamp(s.columns.Selected+k.Direction(), len(s.sweep.Times))
	case k == key.Space:
		s.side = (s.side + 1) % len(s.sweep.Sides)
	case k == key.Measure:
		s.measure = widget.OtherMeasure(s.measure)
	case k == key.Copy:
		flag := "--cursor token:" + cursor.Token(s.sweep.Times[s.columns.Selected])
		screen.Copy(s, "flag "+flag, flag)
	case k == key.Enter && s.stop().Run != nil:
		s.Send(screen.ShowPlan{Run: s.Session().Masked(s.stop().Run)})
	default:
		return s.rows.Move(k, len(s.leaves))
	}
	return true
}

func (s *view) Click(x, _ int) {
	x -= s.labelWidth
	if x < 0 {
		return
	}
	side := min(x/s.panelWidth, len(s.sweep.Sides)-1)
	again := s.columns.Pick(x%s.panelWidth/s.cellWidth, len(s.sweep.Times)) && side == s.side
	s.side = side
	if again {
		s.Act(key.Enter)
	}
}

func (s *view) Hints() key.Hints {
	hints := key.Hints{key.LeftRight("position"), key.Enter.For("plan")}
	if len(s.sweep.Sides) > 1 {
		hints = append(hints, key.Space.For("side"))
	}
	return append(hints, key.Measure.For("time/buffers"), key.Copy.For("token"))
}
