package app

import (
	"slices"

	"example.com/hotleaf/queries/crash"
	"example.com/hotleaf/queries/origin"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

const (
	tabRow, viewRow = 1, 2
	// Below this size nothing useful fits.
	minWidth, minHeight = 40, 12
	// leastBelowTop is how many lines the body and the footer keep, however long the summary and an error are.
	leastBelowTop = 6
)

// View draws the frame.
func (a *App) View() (frame string) {
	defer func() {
		if fault := recover(); fault != nil {
			frame = draw.Frame(draw.Wrap(draw.Hot, crash.Report(fault).Error(), a.width), a.width)
		}
	}()
	if a.pasting != nil {
		return draw.Frame([]draw.Line{draw.Text(draw.Dim, " Reading the paste")}, a.width) // a frame for each word would take seconds
	}
	if a.width < minWidth || a.height < minHeight {
		return draw.Frame(draw.First(draw.Wrap(draw.Plain, "The window is too small for hotleaf. Enlarge it, or press q.", a.width), a.height), a.width)
	}
	return draw.Frame(a.frame(), a.width)
}

func (a *App) frame() []draw.Line {
	page, panel := a.current.spec.Page(), a.panel()
	lines := append([]draw.Line{a.titleLine(page)}, a.tabLines()...)
	body := func(width, height int) []draw.Line { return a.waitingView(page, width, height) }
	if page.Body != nil {
		lines = append(lines, a.aboveBody(page, panel)...)
		body = page.Body.View
	}
	a.bodyTop = min(len(lines), a.height-leastBelowTop)
	lines = lines[:a.bodyTop]
	height := a.height - a.bodyTop - 1
	if panel != nil {
		lines = append(lines, panel.Beside(a.width, height, body)...)
	} else {
		lines = append(lines, body(a.width, height)...)
	}
	lines = append(draw.Fill(lines, a.height-1), a.footer(page, panel))
	if a.overlay != nil {
		a.overlay.Draw(lines, a.width)
	}
	return lines
}

// aboveBody returns the run's summary and the status. If the status is about a later request than the run's,
// it comes first, and a rule says what the summary and the plan below it belong to.
func (a *App) aboveBody(page screen.Page, panel screen.Panel) []draw.Line {
	if !a.current.spec.OfRun || panel != nil && panel.Crowded(a.width, a.height) {
		return a.status(page)
	}
	summary := a.summaryLines()
	title := a.earlierPlanTitle(page)
	if title == "" {
		return append(summary, a.status(page)...)
	}
	return slices.Concat(a.status(page), []draw.Line{draw.Rule(title, a.width)}, summary)
}

// origin returns where the page was measured, or else where the next query will go.
func (a *App) origin(page screen.Page) origin.Origin {
	s := a.session
	switch {
	case page.Origin.Name != "":
		return page.Origin
	case s.Lab != nil:
		return s.Lab.Origin(s.Request.Data)
	case s.Run != nil:
		return s.Run.Origin
	default:
		return origin.Origin{}
	}
}

func (a *App) titleLine(page screen.Page) draw.Line {
	var right draw.Line
	if a.current.spec.OfRun && a.session.Run != nil {
		right = draw.Text(draw.Strong, a.session.Run.Title+" ")
	}
	// Where the query runs matters as much as its name. The program's name gives way first, and then the server's version.
	origin := a.origin(page)
	where := draw.Text(draw.Plain, " "+origin.String()+"  ")
	left := draw.Text(draw.Hot, " hotleaf ").Join(where)
	if left.Width()+right.Width() > a.width {
		left = where
	}
	if left.Width()+right.Width() > a.width {
		// A long host or path loses its middle, since the name of the database or file comes last.
		name := draw.Text(draw.Plain, origin.Short())
		room := a.width - min(right.Width(), a.width/3) - 3
		left = draw.Space(1).Join(widget.FitName(name, min(name.Width(), room)), draw.Space(2))
	}
	return draw.Spread(left, right.Clip(max(a.width/3, a.width-left.Width())), a.width)
}
