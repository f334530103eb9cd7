// Package partitions is the screen with the heat map above the table of partitions. They share one selection.
package partitions

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

const toggleMap key.Key = "m"

// New makes the screen.
func New(host screen.Host) screen.Spec {
	page := screen.OfRun(host, func(run *engine.Run) screen.Body {
		s := &view{Host: host, analysis: run.Analysis, leaves: slices.Clone(run.Partitions.Leaves), sortBy: len(report.LeafColumns()) - 1}
		s.columns = measuredColumns(run.Analysis)
		if len(run.Partitions.Hot) > 0 {
			s.reveal(run.Partitions.Hot[0])
		}
		return s
	})
	return screen.Spec{
		Title: "Partitions", OfRun: true, Page: page,
		Keys: []key.Binding{
			key.Left.Does("The previous partition on the heat map"), key.Right.Does("The next partition on the heat map"),
			key.SortNext.Does("Sort by the next column"), key.SortPrevious.Does("Sort by the previous column"),
			toggleMap.Does("Show the heat map, the table, or both"), key.Enter.Does("Show this partition in the plan"),
		},
		Terms: []screen.Term{
			screen.Loops, screen.Rows, screen.HeapFetches, {Name: "heap blocks", Meaning: "Pages of the table that a bitmap scan visited."},
			screen.HitRead, {Name: "% buf, share", Meaning: "The partition's share of the plan's buffers. If the plan has no buffers, its share of the time or cost."}, screen.Heat,
		},
		Receive: screen.On(func(msg screen.ShowLeaf) {
			host.Show()
			page().Body.(*view).reveal(msg.Leaf)
		}),
	}
}

type view struct {
	screen.Host
	analysis *analysis.Analysis
	leaves   []*partition.Leaf // as sorted
	widget.List
	sortBy  int   // a column of report.LeafColumns, or byName
	columns []int // those that are shown
	showing int
	heat    widget.HeatMap

	width, tableTop int
	widths          []int
}

const byName = -1

const (
	showBoth = iota
	showMap
	showTable
)

func (s *view) reveal(leaf *partition.Leaf) {
	if leaf != nil {
		s.Selected = slices.Index(s.leaves, leaf)
	}
}

func (s *view) Act(k key.Key) bool {
	if len(s.leaves) == 0 {
		return false
	}
	leaf := s.leaves[s.Selected]
	search := &s.Session().Search
	switch {
	case s.showing == showMap && (k == key.Up || k == key.Down):
		s.reveal(s.heat.Vertical(leaf, k.Direction()))
	case k == key.Left, k == key.Right:
		siblings := report.InOrder(leaf.Table)
		s.reveal(siblings[widget.Clamp(slices.Index(siblings, leaf)+k.Direction(), len(siblings))])
	case k == key.SortNext, k == key.SortPrevious:
		choices := append([]int{byName}, s.columns...)
		s.sort(choices[(slices.Index(choices, s.sortBy)+k.Direction()+len(choices))%len(choices)])
	case k == toggleMap:
		s.showing = (s.showing + 1) % 3
	case k == key.Enter:
		s.Send(screen.ShowPlan{Node: leaf.MainScan()})
	case k == key.Search:
		search.Ask("A partition's name or label.", func() { s.Act(key.Next) })
	case k == key.Next, k == key.Previous:
		s.Selected, _ = search.Seek(len(s.leaves), s.Selected, k.Direction(), func(i int) bool {
			other := s.leaves[i]
			return search.Matches(other.Label, other.Relation) && (search.Pattern != "" || other.Hot)
		})
	default:
		return s.Move(k, len(s.leaves))
	}
	return true
}

// sort orders the partitions by a column, largest first. With byName, the order is that of the heat map.
func (s *view) sort(column int) {
	s.sortBy, s.Selected = column, 0
	keys := make(map[*partition.Leaf]float64, len(s.leaves))
	for _, table := range s.analysis.Partitions.Tables {
		for _, leaf := range report.InOrder(table) {
			keys[leaf] = -float64(len(keys))
			if column != byName {
				keys[leaf] = report.LeafCells(s.analysis, leaf, units.Short)[column].Number.Value
			}
		}
	}
	slices.SortStableFunc(s.leaves, func(a, b *partition.Leaf) int { return cmp.Compare(keys[b], keys[a]) })
}

func (s *view) Click(x, y int) {
	switch {
	case len(s.leaves) == 0:
	case y < s.tableTop:
		s.reveal(s.heat.LeafAt(x, y))
	case y == s.tableTop:
		s.sort(s.columnAt(x))
	case s.Pick(y-s.tableTop-1, len(s.leaves)):
		s.Act(key.Enter)
	}
}

func (s *view) Hints() key.Hints {
	if len(s.leaves) == 0 {
		return s.Session().ChangeHints()
	}
	return append(key.Hints{key.Enter.For("node"), key.SortNext.For("sort"), key.LeftRight("map"), toggleMap.For("view")}, s.Session().ChangeHints()...)
}
