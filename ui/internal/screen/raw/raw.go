// Package raw is the screen that shows the plan as PostgreSQL prints it.
package raw

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/explain"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// New makes the screen.
func New(host screen.Host) screen.Spec {
	page, receive := screen.OfWholeRun(host, func(run *engine.Run) screen.Body {
		s := &view{Host: host}
		s.lines, s.nodes = explain.Lines(run.Plan, run.Plan.Root)
		for _, line := range s.lines {
			s.longest = max(s.longest, len(line))
		}
		return s
	})
	return screen.Spec{
		Title: "Raw", Shortcut: key.Key("0").Does("The plan as PostgreSQL prints it"), OfRun: true, Copies: screen.CopyPlan,
		Keys: []key.Binding{key.Left.Does("Scroll left"), key.Right.Does("Scroll right"), key.Enter.Does("Show this line's node in the plan")},
		Page: page, Receive: receive,
	}
}

type view struct {
	screen.Host
	widget.List
	lines []string
	nodes []*plan.Node // of each line
	shown *plan.Node   // the session's selection, when this screen last followed or set it
	left  int
	width int

	longest int // the length of the longest line, in bytes
}

// followSelection brings the node that another screen has selected into view, however deep it lies.
func (s *view) followSelection(width, height int) {
	selected := s.Session().Selected
	if selected == s.shown {
		return
	}
	s.shown, s.left = selected, 0
	s.Jump(max(0, slices.Index(s.nodes, selected)), height)
	line := s.lines[s.Selected]
	if indent := len(line) - len(strings.TrimLeft(line, " ")); indent > width/4 {
		s.left = indent - width/8
	}
}

func (s *view) shareSelection() {
	if n := s.nodes[s.Selected]; n != nil {
		s.shown, s.Session().Selected = n, n
	}
}

func (s *view) View(width, height int) []draw.Line {
	if s.longest < width || height <= 10 {
		return s.window(width, height)
	}
	// A node's actual figures come last on its line, so they are the first to be cut off.
	const usualLine = 200
	footHeight := 2 + usualLine/width
	lines := append(draw.Fill(s.window(width, height-footHeight), height-footHeight), draw.Rule("", width))
	return append(lines, draw.Marked(draw.Dim, "", strings.TrimSpace(s.line(s.Selected).String()), width, footHeight-1)...)
}

func (s *view) window(width, height int) []draw.Line {
	s.followSelection(width, height)
	from, to := s.Window(len(s.lines), height)
	lines, widest := make([]draw.Line, to-from), 0
	for i := range lines {
		lines[i] = s.line(from + i)
		widest = max(widest, lines[i].Width())
	}
	s.width, s.left = width, max(0, min(s.left, widest-width+1))
	for i, line := range lines {
		lines[i] = line.Cut(s.left, s.left+width).Row(from+i == s.Selected, width)
	}
	return lines
}

// line sets a node's name apart from its figures and its details.
func (s *view) line(i int) draw.Line {
	text := strings.ReplaceAll(s.lines[i], "\t", "    ")
	startsNode := i == 0 || s.nodes[i-1] == nil || strings.HasPrefix(strings.TrimSpace(text), "->  ")
	if s.nodes[i] != nil && startsNode {
		name, _, _ := strings.Cut(text, "  (cost=")
		name, _, _ = strings.Cut(name, " (actual ")
		return draw.Text(draw.Strong, name).Add(draw.Plain, text[len(name):])
	}
	label, _, found := strings.Cut(text, ": ")
	if !found {
		label = ""
	}
	return draw.Text(draw.Dim, label).Add(draw.Plain, text[len(label):])
}

func (s *view) Act(k key.Key) bool {
	defer s.shareSelection()
	search := &s.Session().Search
	switch {
	case k == key.Left, k == key.Right:
		s.left = max(0, s.left+k.Direction()*s.width/3)
	case k == key.Enter:
		s.Send(screen.ShowPlan{Node: s.nodes[s.Selected]})
	case k == key.Search:
		search.Ask("Any text in a line.", func() { s.Act(key.Next) })
	case search.Pattern != "" && (k == key.Next || k == key.Previous):
		s.Selected, _ = search.Seek(len(s.lines), s.Selected, k.Direction(), func(i int) bool { return search.Matches(s.lines[i]) })
	default:
		return s.Move(k, len(s.lines))
	}
	return true
}

func (s *view) Click(_, y int) {
	if s.Pick(y, len(s.lines)) {
		s.Act(key.Enter)
	}
	s.shareSelection()
}

func (*view) Hints() key.Hints {
	return key.Hints{key.Copy.For("copy"), key.LeftRight("scroll"), key.Enter.For("node"), key.Search.For("search")}
}
