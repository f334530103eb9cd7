package ui

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/ui/internal/draw"
)

// partitionsScreen is the heat map over the table of leaves. They share one selection.
type partitionsScreen struct {
	analysis *analysis.Analysis
	leaves   []*partition.Leaf // as sorted
	list
	sortBy  int // a column of report.LeafColumns, or byName
	showing int
	heat    heatMap

	tableTop int
	widths   []int
}

const byName = -1

const (
	showBoth = iota
	showMap
	showTable
)

func newPartitionsScreen(m *model) screen {
	s := &partitionsScreen{analysis: m.run.Analysis, leaves: slices.Clone(m.run.Partitions.Leaves)}
	s.sortBy = len(report.LeafColumns()) - 1
	if hot := m.run.Partitions.Hot; len(hot) > 0 {
		s.reveal(hot[0])
	}
	return s
}

func (m *model) showLeaf(leaf *partition.Leaf) {
	if s, ok := m.jumpTo(partitionsScreenID).(*partitionsScreen); ok {
		s.reveal(leaf)
	}
}

func (s *partitionsScreen) reveal(leaf *partition.Leaf) {
	if leaf != nil {
		s.selected = slices.Index(s.leaves, leaf)
	}
}

func (s *partitionsScreen) act(m *model, a action) bool {
	if len(s.leaves) == 0 {
		return false
	}
	leaf := s.leaves[s.selected]
	direction := map[action]int{goLeft: -1, goUp: -1, sortPrevious: -1, previousMatch: -1}[a] | 1
	switch {
	case s.showing == showMap && (a == goUp || a == goDown):
		s.reveal(s.heat.vertical(leaf, direction))
	case s.move(a, len(s.leaves)):
	case a == goLeft || a == goRight:
		siblings := leaf.Table.Leaves
		s.reveal(siblings[max(0, min(len(siblings)-1, slices.Index(siblings, leaf)+direction))])
	case a == sortNext || a == sortPrevious:
		choices := len(report.LeafColumns()) + 1
		s.sort((s.sortBy+1+direction+choices)%choices - 1)
	case a == toggleMap:
		s.showing = (s.showing + 1) % 3
	case a == choose:
		m.showNode(leaf.MainScan())
	case a == search:
		m.askPattern("A leaf's name or label.", func() { s.act(m, nextMatch) })
	case a == nextMatch || a == previousMatch:
		if at, found := m.seek(len(s.leaves), s.selected, direction, func(i int) bool {
			other := s.leaves[i]
			return m.pattern == "" && other.Hot || m.pattern != "" && m.matches(other.Label, other.Relation)
		}); found {
			s.selected = at
		}
	default:
		return false
	}
	return true
}

// sort orders the leaves by a column, largest first. By name means as the plan has them: by bounds.
func (s *partitionsScreen) sort(column int) {
	s.sortBy, s.selected = column, 0
	keys := make(map[*partition.Leaf]float64, len(s.leaves))
	for _, leaf := range s.leaves {
		if keys[leaf] = -float64(leaf.Scans[0].ID); column != byName {
			keys[leaf] = report.LeafCells(s.analysis, leaf, units.Short)[column].Number.Value
		}
	}
	slices.SortStableFunc(s.leaves, func(a, b *partition.Leaf) int { return cmp.Compare(keys[b], keys[a]) })
}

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

func (s *partitionsScreen) click(m *model, x, y int) {
	switch {
	case len(s.leaves) == 0:
	case y < s.tableTop:
		s.reveal(s.heat.leafAt(x, y))
	case y == s.tableTop:
		column, edge := len(s.widths)-1, m.width-1
		for ; column > byName && x < edge-s.widths[column]-1; column-- {
			edge -= s.widths[column] + 1
		}
		s.sort(column)
	case s.list.click(y-s.tableTop-1, len(s.leaves)):
		s.act(m, choose)
	}
}

func (s *partitionsScreen) hints(m *model) []string {
	if len(s.leaves) == 0 {
		return m.changeHints()
	}
	return append([]string{"enter", "node", ">", "sort", "←→", "map", "m", "view"}, m.changeHints()...)
}
