package ui

import (
	"slices"

	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/ui/internal/draw"
)

// summary puts the answer first: the totals, the verdict, and what moved.
func (m *model) summary() []draw.Line {
	if m.summaryOf != m.run {
		m.summaryOf, m.totals, m.verdict = m.run, report.Totals(m.run.Plan), report.Verdict(m.run.Analysis)
	}
	tone, mark := draw.Plain, "  "
	switch {
	case len(m.run.Partitions.Hot) > 0:
		tone, mark = draw.Hot, "▲ "
	case len(m.run.Findings) > 0:
		tone, mark = draw.Warn, "● "
	case len(m.run.Partitions.Leaves) > 1 && m.run.Plan.Analyzed:
		tone, mark = draw.Good, "✓ "
	}
	lines := []draw.Line{draw.Text(draw.Plain, " "+m.totals)}
	lines = append(lines, m.marked(tone, mark, m.verdict, 2)...)
	if m.moved != "" {
		lines = append(lines, m.marked(draw.Accent, "± ", m.moved, 1)...)
	}
	if notes := slices.Concat(m.run.Notices, m.run.Plan.Warnings); len(notes) > 0 {
		text := notes[0]
		if len(notes) > 1 {
			text = "(" + units.Count(len(notes)) + " notes; all are on the SQL screen) " + text
		}
		lines = append(lines, m.marked(draw.Warn, "! ", text, 2)...)
	}
	return lines
}

// marked wraps text behind a symbol, in at most the given number of lines.
func (m *model) marked(tone draw.Tone, mark, text string, most int) []draw.Line {
	if mark == "  " {
		return draw.Indent(draw.First(draw.Wrap(tone, text, m.width-3), most), 1)
	}
	lines := draw.First(draw.Wrap(tone, text, m.width-5), most)
	for i := range lines {
		lines[i] = draw.Text(tone, " "+mark).Join(lines[i])
		mark = "  "
	}
	return lines
}
