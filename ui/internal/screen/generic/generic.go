// Package generic is the screen that sets a query's custom and generic plans side by side.
package generic

import (
	"context"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/outline"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// New makes the screen.
func New(host screen.Host) screen.Spec {
	m := &screen.Measured{Host: host, Depends: screen.AllInputs &^ screen.Generic}
	run := func() { measure(m) }
	return screen.Spec{
		Title: "Generic", Page: m.Page, Run: run, Follows: m.Follows,
		Commands: []screen.Command{{Key: "P", Help: "The custom and generic plans, side by side", Needs: screen.Database, Do: m.Visit(run)}},
		Keys:     []key.Binding{key.Enter.Does("Show the diff of the two plans"), key.Left.Does("Open the custom plan"), key.Right.Does("Open the generic plan")},
		Terms:    []screen.Term{screen.SelfTime, screen.SelfCost},
	}
}

func measure(m *screen.Measured) {
	on := m.Session().Lab
	if len(m.Session().Request.Query.Params()) == 0 {
		m.Say("Only a query with parameters has a generic plan.")
		return
	}
	m.Await()
	m.Measure("Custom and generic", func(ctx context.Context, r request.Request, progress engine.Reporter) (screen.Result, error) {
		s := &view{Host: m}
		for i := range s.runs {
			r.Generic = i == 1
			run, err := on.Engine.Run(ctx, r, progress)
			if err != nil {
				return screen.Result{}, err
			}
			run = m.Session().Masked(run)
			s.runs[i], s.outlines[i] = run, outline.New(run.Analysis)
		}
		return screen.Result{Body: s}, nil
	})
}

type view struct {
	screen.Host
	widget.Pager
	runs     [2]*engine.Run // custom, and generic
	outlines [2]*outline.Outline
}

func (s *view) View(width, height int) []draw.Line {
	const headHeight, leastForConditions = 4, 16
	half := width / 2
	from, to := s.Window(max(len(s.outlines[0].Rows), len(s.outlines[1].Rows)), height-headHeight)
	var halves [2][]draw.Line
	for side, title := range [...]string{"Custom: planned for these values", "Generic: planned for any values"} {
		p, o := s.runs[side].Plan, s.outlines[side]
		measure := p.Measure()
		if p.HasBuffers {
			measure = plan.ByBuffers
		}
		head := append([]draw.Line{draw.Rule(title, half-1)}, draw.Paragraph(draw.Plain, report.Totals(p), half)...)
		halves[side] = append(draw.Fill(head, headHeight-1), draw.Text(draw.Dim, measure.String()+" ").FitRight(half-1))
		for i := from; i < min(to, len(o.Rows)); i++ {
			figures, _ := o.Figures(i)
			name, target := o.Name(i)
			tone := draw.Plain.Or(draw.Hot, o.IsHot(i))
			line := draw.Text(draw.Dim, " "+widget.NarrowGuides.Replace(o.Guides(i, 0))).Add(tone, o.Marker(i)+" "+name).Add(draw.Accent, " "+target)
			amount := " " + widget.Amount(measure, figures.Of(measure)) + " "
			if half-line.Width()-len(amount) > leastForConditions {
				line = line.Add(draw.Dim, s.conditions(side, i))
			}
			halves[side] = append(halves[side], draw.Spread(line, draw.Text(tone, amount), half-1))
		}
	}
	return draw.Beside(halves[0], halves[1], half-1, width, height)
}

// conditions gives a row's index and conditions, which is often all that the two plans differ in.
func (s *view) conditions(side, i int) (text string) {
	o := s.outlines[side]
	if o.Rows[i].IsGroup() {
		return ""
	}
	for _, clause := range report.Clauses(s.runs[side].Analysis, o.Rows[i].Node, !o.IsOpen(i)) {
		if !clause.Alert {
			text += "  " + clause.String()
		}
	}
	return text
}

func (s *view) Act(k key.Key) bool {
	switch k {
	case key.Enter:
		s.Send(screen.ShowDiff{Before: s.runs[0], After: s.runs[1]})
	case key.Left:
		s.Send(screen.ShowPlan{Run: s.runs[0]})
	case key.Right:
		s.Send(screen.ShowPlan{Run: s.runs[1]})
	default:
		return s.Pager.Act(k)
	}
	return true
}

func (*view) Hints() key.Hints {
	return key.Hints{key.Enter.For("diff"), key.Left.For("custom"), key.Right.For("generic"), key.UpDown("scroll")}
}
