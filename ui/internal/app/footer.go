package app

import (
	"slices"

	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// mostHints is how many of a screen's keys the footer shows, however wide the window is. The help has the rest.
const mostHints = 7

func (a *App) footer(page screen.Page, panel screen.Panel) draw.Line {
	var hints key.Hints
	t := a.stoppable()
	switch {
	case t != nil && t == a.current.task:
		hints = key.Hints{key.Back.For("stop")}
	case t != nil:
		hints = key.Hints{key.Back.For("stop " + t.name)}
	case a.canDismiss():
		hints = key.Hints{key.Back.For("dismiss")}
	case a.session.Search.Pattern != "":
		hints = key.Hints{key.Back.For("end search")}
	case len(a.backStack) > 0:
		hints = key.Hints{key.Back.For("back")}
	}
	if page.Body != nil {
		own := page.Body.Hints()
		hints = slices.Concat(hints, own[:min(len(own), mostHints)], a.commandHints())
	} else if a.awaitsEnter() {
		hints = append(hints, key.Enter.For("start"))
	} else if !a.current.Busy() {
		hints = append(hints, a.session.ChangeHints()...)
	}
	if panel != nil {
		hints = panel.Hints(hints)
	}
	always := widget.HintLine(a.width, menuKey.For("menu"), key.Help.For("help"), quitKey.For("quit"))
	return widget.HintLine(a.width-always.Width(), hints...).Join(always)
}

func (a *App) commandHints() key.Hints {
	var hints key.Hints
	for _, g := range a.general {
		for _, c := range g.Commands {
			if c.Hint != "" && a.session.Meets(c.Needs) {
				hints = append(hints, c.Key.For(c.Hint))
			}
		}
	}
	return hints
}
