// Package nodes is the screen with a plan's own work in a sortable table: by node, by table or by index.
package nodes

import (
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// New makes the screen.
func New(host screen.Host) screen.Spec {
	page, receive := screen.OfWholeRun(host, func(run *engine.Run) screen.Body { return newView(host, run.Analysis) })
	return screen.Spec{
		Title: "Nodes", Shortcut: key.Key("9").Does("A sortable list of all nodes, with totals by table and by index"), OfRun: true,
		Keys: []key.Binding{
			key.Left.Does("The previous grouping"), key.Right.Does("The next grouping: by node, by table or by index"),
			key.SortNext.Does("Sort by the next column"), key.SortPrevious.Does("Sort by the previous column"),
			key.Enter.Does("Show the row's costliest node in the plan"),
		},
		Terms: []screen.Term{
			{Name: "self time", Meaning: "The time spent in this row alone, without the nodes below it."},
			{Name: "share", Meaning: "The value in the column to the left, as a percentage of the plan's total. The total time includes planning."},
			{Name: "scans", Meaning: "How many nodes read the table or the index. The partitions of a table count as that table."},
			screen.Loops, screen.Rows, {Name: "removed", Meaning: "Rows that a filter or a recheck discarded, over all loops."},
			screen.Expected, screen.Estimate, screen.HeapFetches, screen.TempBlocks, screen.IOTime, screen.SelfCost,
		},
		Page: page, Receive: receive,
	}
}

var groupings = [...]struct {
	name, none string
	rollUp     func(*analysis.Analysis) report.Rollup
}{
	{"by node", "", report.ByNode},
	{"by table", "This plan reads no table.", report.ByTable},
	{"by index", "This plan reads no index.", report.ByIndex},
}

type table struct {
	*widget.SortedTable
	members [][]*plan.Node
	shown   *plan.Node // the session's selection, when the table last followed or set it
}

type view struct {
	screen.Host
	tables   [len(groupings)]*table
	grouping int
}

func newView(host screen.Host, a *analysis.Analysis) *view {
	s := &view{Host: host}
	for i, grouping := range groupings {
		r := grouping.rollUp(a)
		share := slices.IndexFunc(r.Table.Columns, func(c doc.Column) bool { return c.Title == "share" })
		s.tables[i] = &table{SortedTable: widget.NewSortedTable(r.Table, max(0, share-1)), members: r.Members}
	}
	return s
}

// table returns the one in front, on the row of the node that is selected elsewhere.
func (s *view) table() *table {
	t := s.tables[s.grouping]
	if selected := s.Session().Selected; selected != t.shown && len(t.members) > 0 {
		t.shown = selected
		t.SelectRow(slices.IndexFunc(t.members, func(members []*plan.Node) bool { return slices.Contains(members, selected) }))
	}
	return t
}

func (s *view) shareSelection(t *table) {
	t.shown = t.members[t.Row()][0]
	s.Session().Selected = t.shown
}

func groupingLabel(i int) string { return " " + groupings[i].name + " " }

func (s *view) View(width, height int) []draw.Line {
	var switches draw.Line
	for i := range groupings {
		if i == s.grouping {
			switches = switches.Join(widget.CurrentTab(groupingLabel(i)))
		} else {
			switches = switches.Add(draw.Dim, groupingLabel(i))
		}
	}
	t := s.table()
	if len(t.members) == 0 {
		return append([]draw.Line{switches}, draw.Paragraph(draw.Plain, groupings[s.grouping].none, width)...)
	}
	position := draw.Text(draw.Dim, units.Count(t.Selected+1)+" of "+units.Count(len(t.members))+" ")
	return append([]draw.Line{draw.Spread(switches, position, width)}, t.View(width, height-1)...)
}

func (s *view) Act(k key.Key) bool {
	t, search := s.table(), &s.Session().Search
	switch {
	case k == key.Left, k == key.Right:
		s.grouping = (s.grouping + k.Direction() + len(groupings)) % len(groupings)
	case len(t.members) == 0:
		return false
	case k == key.Enter:
		s.Send(screen.ShowPlan{Node: t.members[t.Row()][0]})
	case k == key.Search:
		search.Ask("Any text in a row.", func() { s.Act(key.Next) })
	case t.Act(k, search):
		s.shareSelection(t)
	default:
		return false
	}
	return true
}

func (s *view) Click(x, y int) {
	t := s.table()
	switch {
	case y == 0:
		for i := range groupings {
			x -= len(groupingLabel(i))
			if x < 0 {
				s.grouping = i
				return
			}
		}
	case len(t.members) == 0:
	case t.Click(x, y-1):
		s.Act(key.Enter)
	default:
		s.shareSelection(t)
	}
}

func (*view) Hints() key.Hints {
	return key.Hints{key.LeftRight("group"), key.SortNext.For("sort"), key.Enter.For("node"), key.Search.For("search")}
}
