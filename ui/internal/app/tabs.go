package app

import (
	"slices"
	"strconv"

	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

const nextView, previousView key.Key = "tab", "shift+tab"

// A tab holds the screens of one subject, which are its views. It keeps its digit while other tabs are hidden.
type tab struct {
	screen.Tab
	digit key.Key
	views []*slot
}

// place puts a screen under its tab. The tabs stand in the order in which they are first named.
func (a *App) place(s *slot) {
	at := slices.IndexFunc(a.tabs, func(t *tab) bool { return t.Tab == s.spec.Tab })
	if at < 0 {
		at = len(a.tabs)
		a.tabs = append(a.tabs, &tab{Tab: s.spec.Tab, digit: key.Key(strconv.Itoa(at + 1))})
	}
	s.tab = a.tabs[at]
	s.tab.views = append(s.tab.views, s)
}

// startCommand returns the command that starts the screen's work, or the zero one.
func (s *slot) startCommand() screen.Command {
	if s.spec.Page == nil || len(s.spec.Commands) == 0 {
		return screen.Command{}
	}
	return s.spec.Commands[0]
}

// usable returns the views of a tab that can work here and now. The one in front always counts.
func (a *App) usable(t *tab) []*slot {
	return slices.DeleteFunc(slices.Clone(t.views), func(s *slot) bool {
		works := a.session.Meets(t.Needs) && a.session.Meets(s.spec.Needs) && a.session.Meets(s.startCommand().Needs)
		return !works && s != a.current
	})
}

// stepView goes to the next view or the one before, and from the end of a tab on to its neighbour.
func (a *App) stepView(by int) {
	var views []*slot
	for _, t := range a.tabs {
		views = append(views, a.usable(t)...)
	}
	at := max(0, slices.Index(views, a.current))
	a.switchTo(views[(at+by+len(views))%len(views)])
}

// A button is a label in the row of tabs or of views, with the screen that a click on it shows.
type button struct {
	line draw.Line
	to   *slot
}

// tabButtons returns the tabs that can work. If their titles do not fit, only the current tab has one.
func (a *App) tabButtons() []button {
	var titled, bare []button
	for _, t := range a.tabs {
		views := a.usable(t)
		if len(views) == 0 {
			continue
		}
		short := draw.Text(draw.Accent, " "+string(t.digit)+" ")
		long := short.Join(draw.Text(draw.Plain, t.Title+" "))
		if t == a.current.tab {
			long = widget.CurrentTab(" " + string(t.digit) + " " + t.Title + " ")
			short = long
		}
		titled, bare = append(titled, button{long, views[0]}), append(bare, button{short, views[0]})
	}
	if row(titled).Width() > a.width {
		return bare
	}
	return titled
}

// viewButtons returns the views of the current tab, or none if there is nothing to choose between.
// In a narrow window the first ones give way, so that the current one is seen.
func (a *App) viewButtons() (buttons []button) {
	views := []*slot{a.current}
	if a.current.tab != nil {
		views = a.usable(a.current.tab)
		if len(views) == 1 {
			return nil
		}
	}
	for _, s := range views {
		label := " " + s.spec.Title + " "
		if s != a.current {
			buttons = append(buttons, button{draw.Text(draw.Dim, label), s})
			continue
		}
		buttons = append(buttons, button{widget.CurrentView(label), s})
		for len(buttons) > 1 && row(buttons).Width() > a.width {
			buttons = buttons[1:]
		}
	}
	return buttons
}

func row(buttons []button) (line draw.Line) {
	for _, b := range buttons {
		line = line.Join(b.line)
	}
	return line
}

// tabLines draws the tabs, and below them the views of the current one.
func (a *App) tabLines() []draw.Line {
	lines := []draw.Line{row(a.tabButtons()).Clip(a.width)}
	if views := row(a.viewButtons()); views != nil {
		hint := widget.HintLine(a.width-views.Width()-2, nextView.For("next view"))
		lines = append(lines, views.Join(draw.Space(2), hint).Cut(0, a.width))
	}
	return lines
}

// clickButton shows the screen whose label is at column x.
func (a *App) clickButton(buttons []button, x int) {
	for _, b := range buttons {
		x -= b.line.Width()
		if x < 0 {
			if panel := a.panel(); panel != nil {
				panel.Act(nextView) // a click takes the focus from a lesson, as the Tab key does
			}
			a.notice = ""
			a.switchTo(b.to)
			return
		}
	}
}
