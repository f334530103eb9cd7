package ui

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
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
