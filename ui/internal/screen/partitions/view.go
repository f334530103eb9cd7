package partitions

import (
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/widget"
)

// Beyond this width the eye cannot follow a row from its name to its figures.
const widestTable = 140

func (s *view) View(width, height int) []draw.Line {
	if len(s.leaves) == 0 {
		return draw.Paragraph(draw.Plain, "This plan reads no partitioned table.", width)
	}
	var lines []draw.Line
	room := [...]int{showBoth: height / 2, showMap: height, showTable: 0}[s.showing]
	if room > 1 {
		lines = s.heat.View(s.analysis, s.leaves[s.Selected], width, room)
	}
	if width != s.width {
		s.widths = nil // they only grow while the window stays as it is
	}
	s.width, s.tableTop = width, len(lines)
	if s.showing == showMap {
		return lines
	}
	return append(lines, s.table(width, height-len(lines))...)
}

// measuredColumns returns those of report.LeafColumns that would not be all dashes.
func measuredColumns(a *analysis.Analysis) (columns []int) {
	var all partition.Leaf
	for _, leaf := range a.Partitions.Leaves {
		all.Table, all.Loops, all.Rows = leaf.Table, leaf.Loops, leaf.Rows
		all.HeapFetches.Known = all.HeapFetches.Known || leaf.HeapFetches.Known
		all.HeapBlocks.Known = all.HeapBlocks.Known || leaf.HeapBlocks.Known
	}
	if all.Table == nil {
		return nil
	}
	for c, cell := range report.LeafCells(a, &all, units.Short) {
		if cell.Text != doc.Unmeasured {
			columns = append(columns, c)
		}
	}
	return columns
}

func (s *view) columnAt(x int) int {
	edge := min(s.width, widestTable) - 1
	for _, c := range slices.Backward(s.columns) {
		edge -= s.widths[c] + 1
		if x >= edge {
			return c
		}
	}
	return byName
}

func (s *view) table(width, height int) []draw.Line {
	width = min(width, widestTable)
	columns, write := report.LeafColumns(), units.Count[float64]
	extraGap := 1
	if width < 110 {
		columns[2].Title, columns[3].Title, write, extraGap = "fetches", "heap blk", units.Short, 0
	}
	if s.leaves[0].Table.Measure == plan.ByBuffers {
		columns[len(columns)-1].Title = "% buf" // after the time, "share" would read as a share of that
	}
	titles := make([]string, len(columns))
	if s.widths == nil {
		s.widths = make([]int, len(columns))
	}
	for c, column := range columns {
		titles[c] = column.Title
		if c == s.sortBy {
			titles[c] = "▾" + titles[c]
		}
		s.widths[c] = max(s.widths[c], len(column.Title)+1)
	}
	from, to := s.Window(len(s.leaves), height-1)
	cells, labelWidth := make([][]doc.Cell, to-from), 0
	for i, leaf := range s.leaves[from:to] {
		cells[i], labelWidth = report.LeafCells(s.analysis, leaf, write), max(labelWidth, draw.Width(leaf.Label))
		for c, cell := range cells[i] {
			s.widths[c] = max(s.widths[c], draw.Width(cell.Text)+extraGap)
		}
	}
	var header draw.Line
	for _, c := range s.columns {
		header = header.Join(draw.Text(draw.Dim, titles[c]).FitRight(s.widths[c] + 1))
	}
	name := "   name"
	if s.sortBy == byName {
		name = "  ▾name"
	}
	lines := []draw.Line{draw.Spread(draw.Text(draw.Dim, name+" "+widget.Position(from, to, len(s.leaves))), header.Add(draw.Plain, " "), width)}
	for i, leaf := range s.leaves[from:to] {
		tone, mark := draw.Plain, "  "
		if leaf.Hot {
			tone, mark = draw.Hot, "▲ "
		} else if leaf.Loops.Known && !leaf.Executed() {
			tone = draw.Dim
		}
		figures := make(draw.Line, 0, 2*len(columns)+1) // a figure and its padding each
		for _, c := range s.columns {
			figures = append(figures, widget.Cell(cells[i][c], tone).FitRight(s.widths[c]+1)...)
		}
		label := draw.Text(tone, mark+widget.Tail(leaf.Label, max(6, width-figures.Width()-4)))
		room := width - figures.Width() - labelWidth - 6
		if room >= 5 && len(s.analysis.Partitions.Tables) > 1 {
			label = label.Fit(labelWidth+4).Add(draw.Dim, widget.Tail(leaf.Table.Name, room))
		}
		lines = append(lines, draw.Spread(label, figures.Add(draw.Plain, " "), width-1).Row(from+i == s.Selected, width))
	}
	return lines
}
