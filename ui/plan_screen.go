package ui

import (
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/outline"
	"example.com/hotleaf/plan/report"
)

// planScreen is the tree with the detail pane.
type planScreen struct {
	analysis *analysis.Analysis
	outline  *outline.Outline
	list
	unfolded bool
	details  detailPane
	columns  treeColumns
	ranks    []report.Rank
	heat     heatMap
}

func newPlanScreen(m *model) screen { return planScreenAt(m.run.Analysis, m.run.Focus()) }

func planScreenAt(a *analysis.Analysis, n *plan.Node) *planScreen {
	s := &planScreen{analysis: a, outline: outline.New(a)}
	s.reveal(n)
	return s
}

// followInto opens another run on its hot leaf, or else on the leaf that was selected in this
// one, so that the user sees what became of it.
func (s *planScreen) followInto(next *analysis.Analysis) *planScreen {
	focus := next.Focus()
	if was := s.analysis.Partitions.LeafOf(s.node()); was != nil && len(next.Partitions.Hot) == 0 {
		for _, leaf := range next.Partitions.Leaves {
			if leaf.Relation == was.Relation {
				focus = leaf.MainScan()
			}
		}
	}
	followed := planScreenAt(next, focus)
	followed.details.toggled = s.details.toggled
	return followed
}

func (s *planScreen) node() *plan.Node { return s.outline.Rows[s.selected].Node }

func (s *planScreen) reveal(n *plan.Node) { s.selected = s.outline.Reveal(n) }

// showNode opens the plan on a node.
func (m *model) showNode(n *plan.Node) {
	if s, ok := m.jumpTo(planScreenID).(*planScreen); ok {
		s.reveal(n)
	}
}

func (s *planScreen) act(m *model, a action) bool {
	row, open := s.outline.Rows[s.selected], s.outline.IsOpen(s.selected)
	leaf := s.analysis.Partitions.LeafOf(row.Node)
	switch {
	case s.move(a, len(s.outline.Rows)):
	case a == goLeft && open, a == goRight && !open, a == toggleFold, a == choose && leaf == nil:
		if row.Foldable() {
			s.outline.SetOpen(s.selected, !open)
		}
	case a == goLeft:
		s.selected = max(0, row.Parent)
	case a == goRight:
		s.selected++
	case a == choose:
		m.showLeaf(leaf)
	case a == toggleAllFolds:
		if s.unfolded = !s.unfolded; s.unfolded {
			s.outline.UnfoldAll()
		} else {
			s.outline.Refold()
		}
		s.reveal(row.Node)
	case a == search:
		m.askPattern("A node type, table, label, index or any text in a field.", func() { s.seek(m, 1) })
	case a == nextMatch:
		s.seek(m, 1)
	case a == previousMatch:
		s.seek(m, -1)
	default:
		return s.details.act(a)
	}
	return true
}

// seek moves to the next node that matches the search or, without one, scans a hot leaf.
func (s *planScreen) seek(m *model, direction int) {
	nodes := s.analysis.Plan.Nodes
	at, found := m.seek(len(nodes), s.node().ID, direction, func(i int) bool {
		n := nodes[i]
		if m.pattern == "" {
			leaf := s.analysis.Partitions.LeafOf(n)
			return leaf != nil && leaf.Hot && n.IsScan() && !n.NeverExecuted()
		}
		return m.matches(n.Title(), s.analysis.Target(n), n.Relation, n.Index, n.Alias, n.SubplanName) ||
			slices.ContainsFunc(n.Fields, func(f plan.Field) bool { return m.matches(f.String()) })
	})
	if found {
		s.reveal(nodes[at])
	}
}

func (s *planScreen) click(m *model, x, y int) {
	if !s.overDetails(x, y) && s.list.click(y-1, len(s.outline.Rows)) {
		s.act(m, toggleFold)
	}
}

func (s *planScreen) overDetails(x, y int) bool { return x >= s.details.x && y >= s.details.y }

func (s *planScreen) hints(m *model) []string {
	hints := append(m.changeHints(), "d", "details", "←→", "fold")
	if m.pattern != "" {
		return append([]string{"n", "next match"}, hints...)
	}
	if len(s.analysis.Partitions.Hot) > 0 {
		hints = append(hints, "n", "next hot")
	}
	return append(hints, "/", "search", "z", "unfold all", "↑↓", "move")
}
