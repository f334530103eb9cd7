// Package sql is the screen that shows what was run: the query, its parameters, its settings and any notes.
package sql

import (
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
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
	return screen.Spec{
		Title: "Query", OfRun: true, Copies: screen.CopyQuery,
		Keys: []key.Binding{
			key.Left.Does("Mark the previous node in the SQL text"), key.Right.Does("Mark the next node"),
			key.Enter.Does("Show the marked node in the plan"),
		},
		Page: screen.OfRun(host, func(run *engine.Run) screen.Body { return &view{Host: host, run: run} }),
	}
}

type view struct {
	screen.Host
	widget.Pager
	run   *engine.Run
	query screen.SQLPane
	named []*plan.Node // those that the text names, once they are needed
	width int
	rest  []draw.Line // below the query
}

// source returns the query with the selected node marked, and its rows. It scrolls to a mark that has moved out of view.
func (s *view) source(height int) (*widget.Source, int) {
	source, moved := s.query.Source(s.Session(), s.Session().Selected)
	rows := source.Rows(s.width)
	first, last := source.Marked()
	if moved && (first < s.Top || last >= s.Top+height) {
		s.Top = source.Around(height)
	}
	return source, rows
}

func (s *view) View(width, height int) []draw.Line {
	if width != s.width {
		s.width, s.rest = width, rest(s.run, width)
	}
	if s.run.SQL == "" {
		from, to := s.Window(len(s.rest), height)
		return s.rest[from:to]
	}
	selected := s.Session().Selected
	foot := []draw.Line{draw.Rule(report.NodeName(s.run.Analysis, selected), width)}
	foot = append(foot, draw.Marked(draw.Plain, "", report.Describe(s.run.Analysis, selected), width, 1)...)
	height -= len(foot)
	source, rows := s.source(height)
	var lines []draw.Line
	from, to := s.Window(rows+len(s.rest), height)
	for i := from; i < to; i++ {
		if i < rows {
			lines = append(lines, source.Row(i))
		} else {
			lines = append(lines, s.rest[i-rows])
		}
	}
	return append(draw.Fill(lines, height), foot...)
}

func (s *view) namedNodes() []*plan.Node {
	if s.named == nil {
		s.named = s.Session().Places().Named()
	}
	return s.named
}

func (s *view) Act(k key.Key) bool {
	session := s.Session()
	switch {
	case k == key.Enter:
		s.Send(screen.ShowPlan{Node: session.Selected})
	case (k == key.Left || k == key.Right) && len(s.namedNodes()) > 0:
		places := session.Places()
		marks := places.Of(session.Selected)
		at := slices.IndexFunc(s.named, func(n *plan.Node) bool { return slices.Equal(places.Of(n), marks) })
		session.Selected = s.named[(max(at+k.Direction(), -1)+len(s.named))%len(s.named)]
	default:
		return s.Pager.Act(k)
	}
	return true
}

// Click marks the node with the smallest part that holds the place. On the marked one, it opens the plan.
func (s *view) Click(x, y int) {
	session := s.Session()
	source, _ := s.query.Source(session, session.Selected)
	offset := source.OffsetAt(x, s.Top+y)
	var found *plan.Node
	smallest := len(s.run.SQL) + 1
	for _, n := range s.namedNodes() {
		for _, place := range session.Places().Of(n) {
			if place[0] <= offset && offset < place[1] && place[1]-place[0] < smallest {
				found, smallest = n, place[1]-place[0]
			}
		}
	}
	if found == session.Selected {
		s.Act(key.Enter)
	} else if found != nil {
		session.Selected = found
	}
}

// rest draws the parameters, the settings and the notes.
func rest(run *engine.Run, width int) (lines []draw.Line) {
	if run.SQL == "" {
		lines = draw.Paragraph(draw.Dim, "This plan came without its query. Paste the query to see which part of the SQL belongs to each node.", width)
	}
	for _, section := range []struct {
		title  string
		values map[string]string
	}{{"Parameters", run.Params}, {"Settings for this run", run.Settings}} {
		if len(section.values) > 0 {
			lines = append(lines, nil, draw.Rule(section.title, width))
		}
		for _, name := range slices.Sorted(maps.Keys(section.values)) {
			line := draw.Text(draw.Accent, " "+name+"  ")
			lines = append(lines, line.Fit(max(20, line.Width())).Join(valueLine(section.values[name])))
		}
	}
	notes := slices.Concat(run.Notices, run.Plan.Warnings)
	if len(notes) > 0 {
		lines = append(lines, nil, draw.Rule("Notes", width))
		lines = append(lines, draw.Paragraph(draw.Warn, strings.Join(notes, "\n"), width)...)
	}
	return lines
}

func valueLine(value string) draw.Line {
	commas := strings.Count(value, ",")
	if commas > 7 && strings.HasPrefix(value, "{") {
		return draw.Text(draw.Dim, units.Count(commas+1)+" values  ").Add(draw.Plain, value)
	}
	return draw.Text(draw.Plain, value)
}

func (s *view) Hints() key.Hints {
	hints := key.Hints{key.UpDown("scroll")}
	if s.run.SQL != "" {
		hints = key.Hints{key.LeftRight("nodes"), key.Enter.For("node"), key.UpDown("scroll")}
	}
	return append(hints, s.Session().ChangeHints()...)
}
