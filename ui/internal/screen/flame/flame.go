// Package flame is the screen that draws the tree from the top down, each node as wide as its share.
package flame

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

const zoom key.Key = "z space"

// New makes the screen.
func New(host screen.Host) screen.Spec {
	return screen.Spec{
		Title: "Flame", Shortcut: key.Key("7").Does("The tree as a flame graph, by time or buffers"), OfRun: true,
		Keys: []key.Binding{
			key.Measure.Does("By time, or by buffers"), zoom.Does("Zoom in on this box, or out again"), key.Enter.Does("Show this node in the plan"),
		},
		Terms: []screen.Term{{Name: "width", Meaning: "The time or buffers of a node and all the nodes below it. A CTE is drawn below the scan that ran it."}},
		Page: screen.OfRun(host, func(run *engine.Run) screen.Body {
			s := &view{Host: host, analysis: run.Analysis, ranks: report.Ranking(run.Analysis, 5)}
			s.rebuild(run.Plan.Measure(), run.Focus())
			return s
		}),
	}
}

type view struct {
	screen.Host
	analysis       *analysis.Analysis
	measure        plan.Measure
	whole          *flame
	zoom, selected *flame
	ranks          []report.Rank
	rows           [][]box // as last drawn
}

func (s *view) rebuild(measure plan.Measure, focus *plan.Node) {
	whole, flames := buildFlames(s.analysis.Plan, measure)
	s.measure, s.whole, s.zoom, s.selected = measure, whole, whole, whole
	if focus != nil {
		s.selected = &flames[focus.ID]
	}
}

func (s *view) Act(k key.Key) bool {
	f := s.selected
	switch {
	case k == key.Up && f.parent != nil:
		s.selected = f.parent
	case k == key.Down && len(f.children) > 0:
		s.selected = f.children[0]
	case (k == key.Left || k == key.Right) && f.parent != nil:
		s.selected = f.parent.children[widget.Clamp(f.rank+k.Direction(), len(f.parent.children))]
	case k == key.Top:
		s.selected = s.whole
	case k == zoom && s.zoom == f:
		s.zoom = s.whole
	case k == zoom:
		s.zoom = f
	case k == key.Measure:
		s.switchMeasure()
	case k == key.Enter && f.node != nil:
		s.Send(screen.ShowPlan{Node: f.node})
	default:
		return false
	}
	for !s.zoom.covers(s.selected) {
		s.zoom = s.zoom.parent
	}
	return true
}

func (s *view) switchMeasure() {
	p := s.analysis.Plan
	if !p.Timed || !p.HasBuffers {
		s.Say("To switch between time and buffers, the plan must have both.")
		return
	}
	s.rebuild(widget.OtherMeasure(s.measure), s.selected.node)
}

func (s *view) name(f *flame) string {
	if f.node == nil {
		return f.name
	}
	return report.NodeName(s.analysis, f.node)
}

func (s *view) View(width, height int) []draw.Line {
	room := max(1, height-3)
	skip := max(0, s.selected.depth-s.zoom.depth-room+2)
	var rows [][]box
	s.zoom.spread(1, float64(width-2), skip+room, &rows, 0)
	s.rows = rows[min(skip, len(rows)):]
	title := "By " + s.measure.String()
	if s.zoom != s.whole {
		title += ", zoomed in"
	}
	lines, visible := []draw.Line{draw.Rule(title, width)}, false
	for _, row := range s.rows {
		var line draw.Line
		for _, b := range row {
			visible = visible || b.flame == s.selected && b.narrow == 0
			line = line.Fit(b.x).Join(s.drawBox(b))
		}
		lines = append(lines, line)
	}
	f, whole := s.selected, max(s.whole.total, 1e-9)
	figures := fmt.Sprintf(" %s including the nodes below it (%s of the plan). The node alone has %s.",
		widget.Amount(s.measure, f.total), units.Percent(f.total/whole), widget.Amount(s.measure, f.self))
	if !visible {
		figures += " Too narrow to draw: z zooms in."
	}
	if len(lines)+len(s.ranks)+4 <= height {
		lines = slices.Concat(lines, []draw.Line{nil}, widget.Ranks(s.analysis.Plan.Measure(), s.ranks, width))
	}
	return append(draw.Fill(lines, height-2), draw.Rule(s.name(f), width), draw.Text(draw.Plain, figures))
}

func (s *view) drawBox(b box) draw.Line {
	tone := widget.HeatTone(report.HeatOf(b.self, 2*s.whole.total, true, false))
	edge, name := "▏", s.name(b.flame)
	if tone <= draw.Heat1 {
		tone = draw.Heat0 + draw.Tone(b.depth%2) // stripes part one level from the next
	}
	if b.narrow > 1 {
		name = units.Count(b.narrow) + " more"
	} else if b.node != nil {
		leaf := s.analysis.Partitions.LeafOf(b.node)
		if leaf != nil && b.node.IsScan() {
			name = leaf.Label + " " + b.node.Title()
			if leaf.Hot {
				edge, tone = "▲", draw.Heat4
			}
		}
	}
	if b.holds(s.selected) {
		edge, tone = "●", draw.Tab
	}
	return draw.Text(tone, draw.Text(tone, edge+name).Cut(0, b.width).Fit(b.width).String())
}

func (s *view) Click(x, y int) {
	if y < 1 || y > len(s.rows) {
		return
	}
	for _, b := range s.rows[y-1] {
		if x >= b.x && x < b.x+b.width {
			if b.flame == s.selected {
				s.Act(zoom)
			}
			s.selected = b.flame
		}
	}
}

func (*view) Hints() key.Hints {
	return key.Hints{key.Measure.For("time/buffers"), zoom.For("zoom"), key.Enter.For("node"), {Shown: "↑↓←→", Meaning: "move"}}
}
