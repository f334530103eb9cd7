package app

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/screen"
)

// A summary keeps the words about a run, so that they are not made again for each frame.
type summary struct {
	run                    *engine.Run
	query, totals, verdict string
}

// summaryLines gives the run's totals, any regression, the verdict, the change from the run before, and the first note.
func (a *App) summaryLines() []draw.Line {
	run := a.session.Run
	if a.summary.run != run {
		a.summary = summary{run: run, totals: report.Totals(run.Plan), verdict: report.Verdict(run.Analysis)}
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

// earlierPlanTitle says what the plan on screen belongs to, if a later request was refused or has not been run. Otherwise it returns "".
func (a *App) earlierPlanTitle(page screen.Page) string {
	run, failed := a.session.Run, a.current.failure != nil
	// A plan from a file or the history has no request to compare with.
	openedEarlier := run.Request == nil && a.session.Request.Query.Name != ""
	switch {
	case a.current.Busy():
		return ""
	case page.Stale.Has(screen.Query), failed && openedEarlier:
		if a.summary.query == "" {
			a.summary.query = queryName(run)
		}
		return "Earlier plan, for: " + a.summary.query
	case failed && page.Stale != 0:
		return "Earlier plan, before you changed the " + page.Stale.String()
	default:
		return ""
	}
}

// queryName prefers the SQL to the title, as all queries from the editor have the same title.
func queryName(run *engine.Run) string {
	if run.SQL == "" || run.IsBuiltin() {
		return cmp.Or(run.Title, run.Where)
	}
	return sqltext.OneLine(run.SQL)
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
