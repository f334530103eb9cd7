package screen

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/origin"
)

// OfRun returns the Page of a screen that shows the current run. Its body is built when
// it is first drawn, and dropped when another run is shown.
func OfRun(host Host, build func(*engine.Run) Body) func() Page {
	var body Body
	s := host.Session()
	s.onShow = append(s.onShow, func() { body = nil })
	return func() Page {
		if s.Run == nil {
			return Page{}
		}
		if body == nil {
			body = build(s.Run)
		}
		page := Page{Body: body, Origin: s.Run.Origin}
		if page.Origin.String() != s.Run.Where { // the caller of ui.Run has named it
			page.Origin = origin.Origin{Name: s.Run.Where}
		}
		if s.Run.Request != nil {
			page.Stale = Changed(*s.Run.Request, s.Request)
		}
		return page
	}
}

// largePlan is the number of nodes from which work on every one of them would show as a delay.
const largePlan = 500

// A prepared message carries a body from the background to the screen that asked for it.
type prepared struct {
	host Host
	run  *engine.Run
	body Body
}

// OfWholeRun is OfRun for a body that is made from every node, and returns the screen's Receive too.
// For a large plan, build runs in the background when the user comes to the screen, so it must touch no screen.
func OfWholeRun(host Host, build func(*engine.Run) Body) (page func() Page, receive func(Msg)) {
	s := host.Session()
	var asked bool
	var body Body
	s.onShow = append(s.onShow, func() { asked, body = false, nil })
	waiting := NewSheet(host, doc.Document{{Lines: []string{"Laying out the nodes…"}}})
	frame := OfRun(host, func(*engine.Run) Body { return waiting })
	page = func() Page {
		p := frame()
		if p.Body != nil && !asked {
			asked, body = true, build(s.Run)
		}
		p.Body = cmp.Or(body, p.Body)
		return p
	}
	return page, func(msg Msg) {
		switch msg := msg.(type) {
		case Visited:
			run := s.Run
			isLarge := run != nil && len(run.Plan.Nodes) > largePlan
			if msg.Host == host && isLarge && !asked {
				asked = true
				host.Send(tea.Cmd(func() tea.Msg { return prepared{host, run, build(run)} }))
			}
		case prepared:
			if msg.host == host && msg.run == s.Run {
				body = msg.body
			}
		}
	}
}
