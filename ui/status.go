package ui

import (
	"strings"
	"time"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui/internal/draw"
)

// status is the line below the summary: progress, an error or a notice. It is blank otherwise,
// so that the body does not jump when work starts.
func (m *model) status() []draw.Line {
	switch {
	case m.task != nil:
		progress := m.task.latest()
		line := draw.Text(draw.Accent, " "+m.task.spinner()+" ").Add(draw.Plain, progress.Step+"  ")
		return []draw.Line{draw.Spread(line, m.task.meter(progress, min(24, m.width/5)).Add(draw.Plain, " "), m.width)}
	case m.failure != nil && m.notice == "":
		return m.marked(draw.Hot, "✗ ", withKeys(m.failure.Error()), 5)
	case m.notice != "":
		return m.marked(draw.Warn, "  ", m.notice, 3)
	case m.staleness() != "":
		return m.marked(draw.Warn, "! ", m.staleness(), 2)
	case m.current == planScreenID && m.run != nil && m.run.Request != nil && m.request.NoAnalyze:
		return m.marked(draw.Accent, "→ ", "Queries are planned, not run. Press o and choose no-analyze to run them.", 1)
	case m.moved == "" && m.current == planScreenID && m.run != nil && m.run.Tip != "" && len(m.run.Partitions.Hot) > 0:
		return m.marked(draw.Accent, "→ ", m.run.Tip, 1)
	default:
		return []draw.Line{nil}
	}
}

func (t *task) spinner() string {
	frames := [...]string{"▁", "▃", "▅", "▇", "▅", "▃"}
	return frames[int(time.Since(t.started)/tickInterval)%len(frames)]
}

func (t *task) meter(progress lab.Progress, width int) draw.Line {
	var line draw.Line
	gap := ""
	if progress.Fraction >= 0 {
		line, gap = draw.Meter(progress.Fraction, width).Add(draw.Plain, " "+units.Percent(progress.Fraction)), " · "
	}
	if progress.Left >= time.Second {
		return line.Add(draw.Dim, gap+progress.Left.Round(time.Second).String()+" left")
	}
	if elapsed := time.Since(t.started); elapsed >= time.Second {
		return line.Add(draw.Dim, gap+elapsed.Round(time.Second).String())
	}
	return line
}

// waitingView fills the body until the current screen has something to show.
func (m *model) waitingView(room, height int) []draw.Line {
	width := min(room-4, 72)
	var lines []draw.Line
	switch {
	case m.task != nil:
		progress := m.task.latest()
		lines = draw.Wrap(draw.Strong, m.task.spinner()+" "+progress.Step, width)
		lines = append(lines, nil, m.task.meter(progress, width-22), nil)
		if lines = append(lines, m.task.workerBars(width)...); !m.showedResult && m.task.bars == nil && m.lab.Sandbox() != nil {
			lines = append(lines, draw.Wrap(draw.Dim, "hotleaf runs a PostgreSQL of its own and touches no other. "+
				"Data is seeded once and kept, so later starts are quick.", width)...)
		}
	case m.failure != nil:
		lines = draw.Wrap(draw.Hot, "✗ "+withKeys(m.failure.Error()), width)
		lines = append(append(lines, nil), draw.Wrap(draw.Warn, m.notice, width)...)
	default:
		lines = draw.Wrap(draw.Plain, strings.TrimSpace(m.notice+" "+m.nextStep()), width)
	}
	return append(make([]draw.Line, max(0, min(height/3, height-len(lines)))), draw.Indent(lines, (room-width)/2)...)
}

func (m *model) nextStep() string {
	if m.lesson != nil {
		return m.lesson.session.Lesson.Title + ". Make a prediction, and the plan that settles it appears here."
	}
	if m.request.Query.Name == "" && m.again[m.current] == nil {
		return "Nothing has been run. " + m.waysToAQuery()
	}
	return "Press r to run."
}

func (m *model) waysToAQuery() string {
	switch {
	case m.lab == nil:
		return "Press H for the history."
	case m.noGateway:
		return "Press e to write a query, or T for the costliest statements."
	default:
		return "Press e to write a query, or v for a variant."
	}
}
