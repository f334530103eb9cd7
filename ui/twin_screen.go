package ui

import (
	"context"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/outline"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui/internal/draw"
)

// twinScreen sets a query's custom and generic plans side by side.
type twinScreen struct {
	pager
	runs     [2]*lab.Run
	outlines [2]*outline.Outline
}

func (m *model) openTwins() {
	r := m.request
	m.await(twinScreenID)
	m.start("Custom and generic", func(ctx context.Context, progress lab.Reporter) (func(), error) {
		s := &twinScreen{}
		for i := range s.runs {
			r.Generic = i == 1
			run, err := m.lab.Run(ctx, r, progress)
			if err != nil {
				return nil, err
			}
			s.runs[i], s.outlines[i] = run, outline.New(run.Analysis)
		}
		return func() { m.keep(twinScreenID, s, s.runs[0].Where) }, nil
	})
}

func (s *twinScreen) rows() int { return max(len(s.outlines[0].Rows), len(s.outlines[1].Rows)) }

func (s *twinScreen) view(_ *model, width, height int) []draw.Line {
	const headHeight = 4
	half := width / 2
	from, to := s.window(s.rows(), height-headHeight)
	var halves [2][]draw.Line
	for side, title := range [...]string{"Custom: planned for these values", "Generic: planned for any"} {
		p, o := s.runs[side].Plan, s.outlines[side]
		measure := p.Measure()
		if p.HasBuffers {
			measure = plan.ByBuffers
		}
		head := append([]draw.Line{draw.Rule(title, half-1)}, draw.Indent(draw.Wrap(draw.Plain, report.Totals(p), half-3), 1)...)
		halves[side] = append(draw.Fill(head, headHeight-1), draw.Text(draw.Dim, measure.String()+" ").FitRight(half-1))
		for i := from; i < min(to, len(o.Rows)); i++ {
			figures, _ := o.Figures(i)
			name, target := o.Name(i)
			tone := draw.Plain.Or(draw.Hot, o.IsHot(i))
			line := draw.Text(draw.Dim, " "+oneCellGuides.Replace(o.Guides(i, 0))).Add(tone, o.Marker(i)+" "+name).Add(draw.Accent, " "+target)
			amount := " " + units.Short(figures.Of(measure)) + " "
			if measure == plan.ByTime {
				amount = " " + units.MS(figures.MS) + " "
			}
			halves[side] = append(halves[side], draw.Spread(line, draw.Text(tone, amount), half-1))
		}
	}
	return draw.Beside(halves[0], halves[1], half-1, height)
}

func (s *twinScreen) act(m *model, a action) bool {
	switch a {
	case choose:
		m.openDiff(s.runs[0], s.runs[1])
	case goLeft:
		m.openRun(s.runs[0])
	case goRight:
		m.openRun(s.runs[1])
	default:
		return s.move(a, s.rows())
	}
	return true
}

func (*twinScreen) click(*model, int, int) {}

func (*twinScreen) hints(*model) []string {
	return []string{"enter", "diff", "←", "custom", "→", "generic", "↑↓", "scroll"}
}
