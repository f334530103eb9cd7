package ui

import (
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/ui/internal/draw"
)

// detailPane shows every field of a node, and what each figure means.
type detailPane struct {
	pager
	toggled bool // away from what the window's size calls for
	x, y    int  // its corner in the last frame

	node  *plan.Node
	width int
	lines []draw.Line
}

func (d *detailPane) act(a action) bool {
	switch a {
	case toggleDetails:
		d.toggled = !d.toggled
	case detailsDown:
		d.top++
	case detailsUp:
		d.top--
	default:
		return false
	}
	return true
}

func (d *detailPane) view(a *analysis.Analysis, n *plan.Node, width, height int) []draw.Line {
	if height < 2 {
		return nil
	}
	if n != d.node || width != d.width {
		d.node, d.width, d.top = n, width, 0
		d.lines = detailLines(report.Details(a, n), width)
	}
	if len(d.lines) <= height {
		return d.lines
	}
	from, to := d.window(len(d.lines), height-1)
	return append(d.lines[from:to:to], draw.Text(draw.Dim, position(from, to, len(d.lines))+" ·").Join(hintLine([]string{"J K", "scroll"}, width)))
}

func detailLines(details []report.Detail, width int) []draw.Line {
	nameWidth := min(25, width/3)
	valueWidth := width - nameWidth - 3
	var lines []draw.Line
	for _, detail := range details {
		if detail.Value == "" {
			lines = append(lines, draw.Text(draw.Strong, " "+detail.Name))
			continue
		}
		value := draw.Wrap(draw.Plain, detail.Value, valueWidth)
		if last := len(value) - 1; detail.Meaning != "" {
			if used := max(11, value[last].Width()); used+2+len(detail.Meaning) <= valueWidth {
				value[last] = value[last].Fit(used+2).Add(draw.Dim, detail.Meaning)
			} else {
				value = append(value, draw.Wrap(draw.Dim, detail.Meaning, valueWidth)...)
			}
		}
		name := draw.Text(draw.Accent, strings.Repeat(" ", min(detail.Depth, 8)+2)+detail.Name)
		if name.Width() > nameWidth+1 {
			lines, name = append(lines, name), nil
		}
		for _, line := range value {
			lines, name = append(lines, name.Fit(nameWidth+2).Join(line)), nil
		}
	}
	return lines
}
