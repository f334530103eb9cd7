package ui

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/ui/internal/draw"
)

// flameScreen draws the tree from the top down, each node as wide as its share.
type flameScreen struct {
	analysis       *analysis.Analysis
	measure        plan.Measure
	whole          *flame
	zoom, selected *flame
	ranks          []report.Rank
	rows           [][]placedFlame // as last drawn
}

func newFlameScreen(m *model) screen {
	s := &flameScreen{analysis: m.run.Analysis, ranks: report.Ranking(m.run.Analysis, 5)}
	s.rebuild(m.run.Plan.Measure(), m.run.Focus())
	return s
}

func (s *flameScreen) rebuild(measure plan.Measure, focus *plan.Node) {
	whole, boxes := buildFlames(s.analysis.Plan, measure)
	s.measure, s.whole, s.zoom, s.selected = measure, whole, whole, whole
	if focus != nil {
		s.selected = &boxes[focus.ID]
	}
}

func (s *flameScreen) act(m *model, a action) bool {
	f := s.selected
	switch {
	case a == goUp && f.parent != nil:
		s.selected = f.parent
	case a == goDown && len(f.children) > 0:
		s.selected = f.children[0]
	case (a == goLeft || a == goRight) && f.parent != nil:
		by, _ := step(map[action]action{goLeft: goUp, goRight: goDown}[a], 0, 0)
		s.selected = f.parent.children[max(0, min(len(f.parent.children)-1, f.place+by))]
	case a == goTop:
		s.selected = s.whole
	case a == zoomIn && s.zoom == f:
		s.zoom = s.whole
	case a == zoomIn:
		s.zoom = f
	case a == switchMeasure:
		s.switchMeasure(m)
	case a == choose && f.node != nil:
		m.showNode(f.node)
	default:
		return false
	}
	for !s.zoom.covers(s.selected) {
		s.zoom = s.zoom.parent
	}
	return true
}

func (s *flameScreen) switchMeasure(m *model) {
	p := s.analysis.Plan
	if !p.Timed || !p.HasBuffers {
		m.notice = "Switching needs a plan with both times and buffers."
		return
	}
	s.rebuild(otherMeasure(s.measure), s.selected.node)
}

func otherMeasure(measure plan.Measure) plan.Measure {
	if measure == plan.ByTime {
		return plan.ByBuffers
	}
	return plan.ByTime
}

func (s *flameScreen) name(f *flame) string {
	if f.node == nil {
		return f.name
	}
	return report.NodeName(s.analysis, f.node)
}

func (s *flameScreen) view(_ *model, width, height int) []draw.Line {
	room := max(1, height-3)
	skip := max(0, s.selected.depth-s.zoom.depth-room+2)
	var rows [][]placedFlame
	s.zoom.spread(1, float64(width-2), skip+room, &rows, 0)
	s.rows = rows[min(skip, len(rows)):]
	title := "By " + s.measure.String()
	if s.zoom != s.whole {
		title += ", zoomed in"
	}
	lines, visible := []draw.Line{draw.Rule(title, width)}, false
	for _, row := range s.rows {
		var line draw.Line
		for _, box := range row {
			visible = visible || box.flame == s.selected && box.narrow == 0
			line = line.Fit(box.x).Join(s.box(box))
		}
		lines = append(lines, line)
	}
	f, whole := s.selected, max(s.whole.total, 1e-9)
	figures := fmt.Sprintf(" %s with what it pulls, %s of the whole. Its own part is %s.",
		amountText(s.measure, f.total), units.Percent(f.total/whole), amountText(s.measure, f.self))
	if !visible {
		figures += " Too narrow to draw: z zooms in."
	}
	if len(lines)+len(s.ranks)+4 <= height {
		lines = slices.Concat(lines, []draw.Line{nil}, rankLines(s.analysis.Plan.Measure(), s.ranks, width))
	}
	return append(draw.Fill(lines, height-2), draw.Rule(s.name(f), width), draw.Text(draw.Plain, figures))
}

func (s *flameScreen) box(box placedFlame) draw.Line {
	tone := heatTone(report.HeatOf(box.self, 2*s.whole.total, true, false))
	edge, name := "▏", s.name(box.flame)
	if tone <= draw.Heat1 {
		tone = draw.Heat0 + draw.Tone(box.depth%2) // stripes part one level from the next
	}
	if box.narrow > 1 {
		name = units.Count(box.narrow) + " more"
	} else if box.node != nil {
		if leaf := s.analysis.Partitions.LeafOf(box.node); leaf != nil && box.node.IsScan() {
			if name = leaf.Label + " " + box.node.Title(); leaf.Hot {
				edge, tone = "▲", draw.Heat4
			}
		}
	}
	if box.holds(s.selected) {
		edge, tone = "●", draw.Tab
	}
	return draw.Text(tone, draw.Text(tone, edge+name).Cut(0, box.width).Fit(box.width).String())
}

func (s *flameScreen) click(m *model, x, y int) {
	if y < 1 || y > len(s.rows) {
		return
	}
	for _, box := range s.rows[y-1] {
		if x >= box.x && x < box.x+box.width {
			if box.flame == s.selected {
				s.act(m, zoomIn)
			}
			s.selected = box.flame
		}
	}
}

func (*flameScreen) hints(*model) []string {
	return []string{"b", "time/buffers", "z", "zoom", "enter", "node", "↑↓←→", "move"}
}
