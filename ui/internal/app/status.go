package app

import (
	"strings"
	"time"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
)

// status is the line above the body: progress, an error or a notice. It is blank otherwise,
// so that the body does not jump when work starts.
func (a *App) status(page screen.Page) []draw.Line {
	switch {
	case a.current.Busy():
		return a.progressLine(a.current.task, draw.Plain, "")
	case a.notice != "":
		return draw.Marked(draw.Warn, "", a.notice, a.width, 3)
	case a.current.failure != nil:
		return draw.Marked(draw.Hot, "✗", key.ForFlags(a.current.failure.Error()), a.width, 5)
	case page.Stale != 0:
		return draw.Marked(draw.Warn, "!", "Changed since this result was measured: "+page.Stale.String()+". Press r to run it again.", a.width, 2)
	case len(a.tasks) > 0:
		return a.progressLine(a.tasks[0], draw.Dim, a.tasks[0].name+": ")
	case page.Tip != "":
		return draw.Marked(draw.Accent, "→", page.Tip, a.width, 2)
	default:
		return []draw.Line{nil}
	}
}

func (a *App) progressLine(t *task, tone draw.Tone, prefix string) []draw.Line {
	progress := a.progressOf(t)
	line := draw.Text(draw.Accent, " "+t.spinner()+" ").Add(tone, prefix+progress.Step+"  ")
	return []draw.Line{draw.Spread(line, t.meter(progress, min(24, a.width/5)).Add(draw.Plain, " "), a.width)}
}

func (a *App) progressOf(t *task) engine.Progress {
	progress := t.progress.Load()
	switch {
	case progress != nil:
		return *progress
	case t != a.tasks[0]: // the lab measures one thing at a time
		return engine.Progress{Step: "Waiting for " + a.tasks[0].name + " to finish measuring", Fraction: -1}
	default:
		return engine.Progress{Step: "Starting", Fraction: -1}
	}
}

func (t *task) spinner() string {
	frames := [...]string{"▁", "▃", "▅", "▇", "▅", "▃"}
	return frames[int(time.Since(t.started)/tickInterval)%len(frames)]
}

func (t *task) meter(progress engine.Progress, width int) draw.Line {
	var line draw.Line
	gap, elapsed := "", time.Since(t.started)
	if progress.Fraction >= 0 {
		line, gap = draw.Meter(progress.Fraction, width).Add(draw.Plain, " "+units.Percent(progress.Fraction)), " · "
	}
	if progress.Left >= time.Second {
		return line.Add(draw.Dim, gap+progress.Left.Round(time.Second).String()+" left")
	}
	if elapsed >= time.Second {
		return line.Add(draw.Dim, gap+elapsed.Round(time.Second).String())
	}
	return line
}

// waitingView fills the body until the current screen has something to show.
func (a *App) waitingView(page screen.Page, room, height int) []draw.Line {
	width, t := min(room-4, 72), a.current.task
	var lines []draw.Line
	switch {
	case t != nil:
		progress := a.progressOf(t)
		lines = append(draw.Wrap(draw.Strong, t.spinner()+" "+progress.Step, width), nil, t.meter(progress, width-22), nil)
		if page.Waiting != nil {
			lines = append(lines, page.Waiting(width)...)
		} else if !a.session.HasResult && a.session.Meets(screen.Private) {
			lines = append(lines, draw.Wrap(draw.Dim, "hotleaf runs its own PostgreSQL server, and touches no other. The data is loaded once and kept, so later starts are quick.", width)...)
		}
	case a.current.failure != nil:
		lines = draw.Wrap(draw.Hot, "✗ "+key.ForFlags(a.current.failure.Error()), width)
		lines = append(append(lines, nil), draw.Wrap(draw.Warn, a.notice, width)...)
	default:
		lines = draw.Wrap(draw.Plain, strings.TrimSpace(a.notice+"\n\n"+a.nextStep()), width)
	}
	return draw.Centre(lines, width, room, height)
}

func (a *App) nextStep() string {
	panel := a.panel()
	switch {
	case panel != nil:
		return panel.Intro()
	case a.session.Request.Query.Name == "" && a.current.spec.Run == nil:
		return "Nothing has been run. " + a.session.WaysToAQuery()
	case a.awaitsEnter():
		return a.current.startCommand().Help + ".\n\nPress enter to start."
	default:
		return "Press r to run."
	}
}
