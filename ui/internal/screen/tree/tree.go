// Package tree is the first view of the Plan tab: the tree of nodes, with the detail pane.
package tree

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/outline"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

const unfoldAll, details, moreOrLess, inclusive key.Key = "z", "d", "m", "a"

// New makes the screen.
func New(host screen.Host) screen.Spec {
	s, v := host.Session(), &view{Host: host}
	page := screen.OfRun(host, v.load)
	return screen.Spec{
		Title: "Tree", OfRun: true,
		Keys: []key.Binding{
			key.Left.Does("Fold, or go to the parent"), key.Right.Does("Unfold, or go to the first child"),
			key.Space.Does("Fold or unfold"), unfoldAll.Does("Unfold everything, or fold back"),
			key.Enter.Does("Show this partition in the Partitions tab"), details.Does("Show or hide every field of the node"),
			moreOrLess.Does("Detail: full, short or automatic"), inclusive.Does("Switch between total and self figures"),
			key.ScrollDown.Does("Scroll the details down"), key.ScrollUp.Does("Scroll the details up"),
		},
		Terms: []screen.Term{
			screen.SelfTime, {Name: "total time", Meaning: "The time of the node and all the nodes below it. Press a to show it. The buffers then include those nodes too."},
			screen.Loops, screen.Rows, screen.Expected, screen.Estimate, screen.HeapFetches, screen.TempBlocks, screen.IOTime, screen.SelfCost,
			{Name: "●  ▲  +3", Meaning: "● marks a finding. ▲ marks a hot partition, which costs far more than the others. +3 means that three nodes are hidden in this row, and its figures include them."},
		},
		Page: func() screen.Page {
			p := page()
			p.Tip = tip(s)
			return p
		},
		Receive: screen.On(func(msg screen.ShowPlan) {
			s.Show(cmp.Or(msg.Run, s.Run))
			host.Show()
			if msg.Node != nil && page().Body != nil {
				v.reveal(v.whole.NodeFor(msg.Node))
			}
		}),
	}
}

func tip(s *screen.Session) string {
	switch {
	case s.Run == nil:
		return ""
	case s.Run.Request != nil && s.Run.Request.NoAnalyze && s.Detail.NoAnalyze:
		return "Queries are planned, not run. To run them, press o and turn off no-analyze."
	case s.Run.Request != nil && s.Run.Request.NoAnalyze:
		return "This query was planned, not run. To run it, press o and turn off no-analyze."
	case s.Run.Plan.Inside.Note != "":
		return s.Run.Plan.Inside.Note
	case s.Moved == "" && len(s.Run.Partitions.Hot) > 0:
		return s.Run.Tip
	default:
		return ""
	}
}

type view struct {
	screen.Host
	widget.List
	analysis      *analysis.Analysis // of the whole tree, which includes nested statements
	whole         analysis.Tree
	outline       *outline.Outline
	unfolded      bool
	details       detailPane
	query         screen.SQLPane
	remarks       remarks
	inclusive     bool
	figureColumns []report.FigureColumn
	alone         bool // the pane is so low that it shows nothing but the tree
	layout        layout
	ranks         []report.Rank
	heat          widget.HeatMap
}

// load opens a run on its focus. If a change has left no partition hot, it stays on the partition
// that was selected, so that the user sees what became of it.
func (s *view) load(run *engine.Run) screen.Body {
	whole := run.Tree()
	focus := whole.NodeFor(run.Focus())
	if s.analysis != nil && s.Session().Before != nil && len(run.Partitions.Hot) == 0 {
		was := s.analysis.Partitions.LeafOf(s.node())
		for _, leaf := range whole.Partitions.Leaves {
			if was != nil && leaf.Relation == was.Relation {
				focus = leaf.MainScan()
			}
		}
	}
	*s = view{
		Host: s.Host, analysis: whole.Analysis, whole: whole, outline: outline.New(whole.Analysis), details: detailPane{toggled: s.details.toggled}, inclusive: s.inclusive,
		remarks: remarks{s.remarks.detailLevel, map[remarkKey][]draw.Line{}, map[remarkKey]draw.Line{}, map[*plan.Node]bool{}},
	}
	s.figureColumns = report.FigureColumns(s.outline)
	if selected := s.Session().Selected; selected != run.Focus() {
		focus = whole.NodeFor(selected) // another screen has moved it already
	}
	s.reveal(focus)
	return s
}

func (s *view) node() *plan.Node { return s.outline.Rows[s.Selected].Node }

// outerNode is the selection as other screens know it. Within a nested statement, it is the node that called that.
func (s *view) outerNode() *plan.Node { return s.whole.Outer(s.node()) }

func (s *view) reveal(n *plan.Node) {
	rows := len(s.outline.Rows)
	s.Selected = s.outline.Reveal(n)
	if len(s.outline.Rows) != rows {
		s.forgetLayout()
	}
	s.shareSelection()
}

func (s *view) forgetLayout() { s.layout = layout{} }

// followSelection moves to the node that another screen has selected.
func (s *view) followSelection() {
	if selected := s.Session().Selected; selected != s.outerNode() {
		s.reveal(s.whole.NodeFor(selected))
	}
}

func (s *view) shareSelection() { s.Session().Selected = s.outerNode() }

func (s *view) Act(k key.Key) bool {
	s.followSelection()
	defer s.shareSelection()
	row, open := s.outline.Rows[s.Selected], s.outline.IsOpen(s.Selected)
	leaf := s.Session().Run.Partitions.LeafOf(s.outerNode())
	arrowFolds := k == key.Left && open || k == key.Right && !open
	switch {
	case arrowFolds, k == key.Space, k == key.Enter && leaf == nil:
		if row.Foldable() {
			s.outline.SetOpen(s.Selected, !open)
			s.forgetLayout()
		}
	case k == key.Left:
		s.Selected = max(0, row.Parent)
	case k == key.Right:
		s.Selected++
	case k == key.Enter:
		s.Send(screen.ShowLeaf{Leaf: leaf})
	case k == unfoldAll:
		s.unfolded = !s.unfolded
		if s.unfolded {
			s.outline.UnfoldAll()
		} else {
			s.outline.Refold()
		}
		s.forgetLayout()
		s.reveal(row.Node)
	case k == moreOrLess:
		s.remarks.detailLevel = (s.remarks.detailLevel + 1) % (oneLine + 1)
		s.forgetLayout()
	case k == inclusive:
		s.inclusive = !s.inclusive
		s.forgetLayout()
	case k == details:
		s.details.toggled = !s.details.toggled
	case k == key.ScrollDown, k == key.ScrollUp:
		s.details.Top += k.Direction()
	case k == key.Search:
		s.Session().Search.Ask("A node type, table, label, index or any text in a field.", func() { s.seek(1) })
	case k == key.Next, k == key.Previous:
		s.seek(k.Direction())
	default:
		return s.Move(k, len(s.outline.Rows))
	}
	return true
}

// seek moves to the next node that matches the search or, without one, scans a hot partition.
func (s *view) seek(direction int) {
	nodes, search := s.analysis.Plan.Nodes, &s.Session().Search
	at, found := search.Seek(len(nodes), s.node().ID, direction, func(i int) bool {
		n := nodes[i]
		if search.Pattern == "" {
			leaf := s.analysis.Partitions.LeafOf(n)
			isHot := leaf != nil && leaf.Hot
			return isHot && n.IsScan() && !n.NeverExecuted()
		}
		return search.Matches(n.Title(), s.analysis.Target(n), n.Relation, n.Index, n.Alias, n.SubplanName) ||
			slices.ContainsFunc(n.Fields, func(f plan.Field) bool { return search.Matches(f.String()) })
	})
	if found {
		s.reveal(nodes[at])
	}
}

func (s *view) Click(x, y int) {
	defer s.shareSelection()
	l := &s.layout
	onARow := x < l.width && y >= 1 && y <= len(l.rowOfLine)
	if !onARow || s.OverSecondPane(x, y) {
		return
	}
	if s.Pick(l.rowOfLine[y-1]-l.firstRow, len(s.outline.Rows)) {
		s.Act(key.Space)
	}
}

func (s *view) OverSecondPane(x, y int) bool { return x >= s.details.x && y >= s.details.y }

func (s *view) Hints() key.Hints {
	hints := append(s.Session().ChangeHints(), details.For("details"))
	if s.Session().MayHaveFix() && s.Session().Lab != nil && s.Session().Run.Request != nil {
		hints = append(hints, key.Try.For("try fixes"))
	}
	hints = append(hints, key.LeftRight("fold"))
	if s.Session().Search.Pattern != "" {
		hints = slices.Insert(hints, 0, key.Next.For("next match"))
	} else if len(s.analysis.Partitions.Hot) > 0 {
		hints = append(hints, key.Next.For("next hot"))
	}
	return append(hints, key.Search.For("search"))
}
