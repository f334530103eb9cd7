package app

import (
	"slices"

	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/screen"
)

// A summary is a run's answer, put into words once rather than for each frame.
type summary struct {
	run             *engine.Run
	totals, verdict string
}

// summaryLines puts the answer first, on a screen that shows the run: the totals, any regression, the verdict, and what moved.
func (a *App) summaryLines() []draw.Line {
	run := a.session.Run
	if !a.current.spec.OfRun {
		return nil
	}
	if a.summary.run != run {
		a.summary = summary{run, report.Totals(run.Plan), report.Verdict(run.Analysis)}
	}
	tone, mark := verdictLook(run)
	lines, moved := []draw.Line{draw.Text(draw.Plain, " "+a.summary.totals)}, a.session.Moved
	// The diff names the causes itself.
	regressed := run.Since.Worse() && a.session.Before == run.Since.Earlier
	if regressed && a.current.spec.Shortcut.Key != screen.DiffKey {
		lines = append(lines, draw.Marked(draw.Hot, "▲", run.Since.Headline(), a.width, 3)...)
		moved = "Press " + screen.DiffKey.Shown() + " for the diff · " + moved
	}
	lines = append(lines, draw.Marked(tone, mark, a.summary.verdict, a.width, 2)...)
	if moved != "" {
		lines = append(lines, draw.Marked(draw.Accent, "±", moved, a.width, 1)...)
	}
	notes := slices.Concat(run.Notices, run.Plan.Warnings)
	if len(notes) > 1 {
		notes[0] = "(" + units.Count(len(notes)) + " notes; all are on the SQL tab) " + notes[0]
	}
	if len(notes) > 0 {
		lines = append(lines, draw.Marked(draw.Warn, "!", notes[0], a.width, 2)...)
	}
	return lines
}

func verdictLook(run *engine.Run) (tone draw.Tone, mark string) {
	switch {
	case len(run.Findings) > 0 && run.Findings[0].Hot:
		return draw.Hot, "▲"
	case len(run.Findings) > 0:
		return draw.Warn, "●"
	case len(run.Partitions.Leaves) > 1 && run.Plan.Analyzed:
		return draw.Good, "✓"
	default:
		return draw.Plain, ""
	}
}
