package ui

import (
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/ui/internal/draw"
)

func (s *partitionsScreen) view(_ *model, width, height int) []draw.Line {
	if len(s.leaves) == 0 {
		return draw.Indent(draw.Wrap(draw.Plain, "This plan reads no partitioned table.", width-2), 1)
	}
	var lines []draw.Line
	if room := map[int]int{showBoth: height / 2, showMap: height}[s.showing]; room > 1 {
		lines = s.heat.view(s.analysis, s.leaves[s.selected], width, room)
	}
	if s.tableTop = len(lines); s.showing == showMap {
		return lines
	}
	return append(lines, s.table(width, height-len(lines))...)
}

func (s *partitionsScreen) table(width, height int) []draw.Line {
	columns, write := report.LeafColumns(), units.Count[float64]
	extraGap := 1
	if width < 110 {
		columns[2].Title, columns[3].Title, write, extraGap = "fetches", "heap blk", units.Short, 0
	}
	titles := make([]string, len(columns))
	if s.widths == nil {
		s.widths = make([]int, len(columns))
	}
	for c, column := range columns {
		if titles[c] = column.Title; c == s.sortBy {
			titles[c] = "▾" + titles[c]
		}
		s.widths[c] = max(s.widths[c], len(column.Title)+1)
	}
	from, to := s.window(len(s.leaves), height-1)
	cells, labelWidth := make([][]report.Cell, to-from), 0
	for i, leaf := range s.leaves[from:to] {
		cells[i], labelWidth = report.LeafCells(s.analysis, leaf, write), max(labelWidth, draw.Width(leaf.Label))
		for c, cell := range cells[i] {
			s.widths[c] = max(s.widths[c], draw.Width(cell.Text)+extraGap)
		}
	}
	var header draw.Line
	for c, title := range titles {
		header = header.Join(draw.Text(draw.Dim, title).FitRight(s.widths[c] + 1))
	}
	name := "   leaf"
	if s.sortBy == byName {
		name = "  ▾leaf"
	}
	lines := []draw.Line{draw.Spread(draw.Text(draw.Dim, name+" "+position(from, to, len(s.leaves))), header.Add(draw.Plain, " "), width)}
	for i, leaf := range s.leaves[from:to] {
		tone, mark := draw.Plain, "  "
		if leaf.Hot {
			tone, mark = draw.Hot, "▲ "
		} else if leaf.Loops.Known && !leaf.Executed() {
			tone = draw.Dim
		}
		var figures draw.Line
		for c, cell := range cells[i] {
			figures = append(figures, cellLine(cell, tone).FitRight(s.widths[c]+1)...)
		}
		label := draw.Text(tone, mark+leaf.Label)
		if room := width - figures.Width() - labelWidth - 6; room >= 5 && len(s.analysis.Partitions.Tables) > 1 {
			label = label.Fit(labelWidth+4).Add(draw.Dim, tail(leaf.Table.Name, room))
		}
		lines = append(lines, draw.Spread(label, figures.Add(draw.Plain, " "), width-1).Row(from+i == s.selected, width))
	}
	return lines
}

// tail keeps the end of a name, which is where related tables differ.
func tail(name string, width int) string {
	if runes := []rune(name); len(runes) > width {
		return "…" + string(runes[len(runes)-width+1:])
	}
	return name
}
