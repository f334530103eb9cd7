package app

import (
	"slices"

	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// openMenu lists every screen and command with its key, to be found by typing.
func (a *App) openMenu() {
	var choices []lab.Choice
	for _, g := range a.general {
		for _, c := range a.offered(g) {
			if g.inMenu {
				choices = append(choices, lab.Choice{Name: string(c.Key), Description: c.Help})
			}
		}
	}
	a.overlay = widget.NewPicker("Menu", choices, "", func(name string) error {
		a.act(key.Key(name))
		return nil
	})
}

// commonKeys are on the first page of the help, where their needs are met.
var commonKeys = []key.Binding{
	nextView.Does("next view"), key.Enter.Does("open"), key.Back.Does("stop, or go back"),
	key.Edit.Does("write a query"), key.Rerun.Does("run again"), key.Try.Does("search for a fix"),
	key.Search.Does("search"), key.Copy.Does("copy"), key.Report.Does("write a report"), key.Explain.Does("explain figures"),
	menuKey.Does("menu"), quitKey.Does("quit"),
}

// openHelp lists the screen's own keys and the common ones. Its second page has all the others.
func (a *App) openHelp() {
	own := []Group{a.current.ownKeys()}
	for _, s := range a.slots {
		if s.hasOpenPanel() {
			own = append(own, s.ownKeys())
		}
	}
	all := &widget.Page{Title: "All keys", Text: func(width int) []draw.Line {
		return append(a.keyLines(a.general, width), draw.Text(draw.Dim, "The mouse wheel scrolls. A click selects, and a second click opens."))
	}}
	a.overlay = &widget.Page{Title: "Keys", Next: all, Text: func(width int) []draw.Line {
		return slices.Concat(a.keyLines(own, width), []draw.Line{draw.Text(draw.Strong, "Common keys")}, a.commonKeyLines(width))
	}}
}

func (a *App) keyLines(groups []Group, width int) (lines []draw.Line) {
	for _, g := range groups {
		var entries []draw.Line
		for _, c := range a.offered(g) {
			entries = append(entries, entry("  "+c.Key.Shown(), c.Help, width)...)
		}
		if entries != nil {
			lines = slices.Concat(lines, []draw.Line{draw.Text(draw.Strong, g.Title)}, entries, []draw.Line{nil})
		}
	}
	return lines
}

// commonKeyLines sets the common keys in columns, so that the first page fits the smallest window.
func (a *App) commonKeyLines(width int) (lines []draw.Line) {
	const keyWidth, cellWidth = 6, 25
	hints := key.Hints{{Shown: "1-" + string(a.tabs[len(a.tabs)-1].digit), Meaning: "choose a tab"}}
	for _, b := range commonKeys {
		if a.session.Meets(a.command(func(k key.Key) bool { return k == b.Key }).Needs) {
			hints = append(hints, b.Key.For(b.Help))
		}
	}
	for cells := range slices.Chunk(hints, max(1, width/cellWidth)) {
		line := draw.Space(1)
		for _, h := range cells {
			line = line.Join(draw.Text(draw.Accent, " "+h.Shown).Fit(keyWidth+1).Add(draw.Plain, h.Meaning).Fit(cellWidth))
		}
		lines = append(lines, line)
	}
	return lines
}

var commonTerms = []screen.Term{
	{Name: "buffers", Meaning: "How many times a page of 8 kB was used in all loops, whether it was cached (hit) or not (read). Unlike the run time, this count hardly changes between runs."},
	{Name: "all cached", Meaning: "No buffer had to be read from outside PostgreSQL's cache."},
	{Name: "planning", Meaning: "Time spent choosing the plan, before it ran. It is not included in the execution time."},
	{Name: "hot", Meaning: "A partition that does at least 4x the median work of the others, and whose size does not explain this. It must also have at least 5% of the plan's work, and at least 100 buffers."},
	{Name: "~  ≤  –", Meaning: "~ means approximate. ≤ means at most this value, because PostgreSQL rounded it to zero. – means not measured."},
}

// openGlossary explains the selected node, then the screen's own figures, and then those of every screen.
func (a *App) openGlossary() {
	terms := slices.Concat(a.current.spec.Terms, commonTerms)
	if n := a.session.Selected; a.current.spec.OfRun && n != nil && report.About(n) != "" {
		terms = slices.Insert(terms, 0, screen.Term{Name: n.Type, Meaning: report.About(n)})
	}
	a.overlay = &widget.Page{Title: "What the figures mean", Text: func(width int) []draw.Line {
		var lines []draw.Line
		for _, t := range terms {
			if a.session.Meets(t.Needs) {
				lines = append(lines, entry(t.Name, t.Meaning, width)...)
			}
		}
		return append(lines, nil, draw.Text(draw.Dim, "On the plan, d shows every field of a node with its meaning."))
	}}
}

// entry puts a name beside its wrapped text.
func entry(name, text string, width int) []draw.Line {
	const nameWidth = 22
	lines := draw.Wrap(draw.Plain, text, width-nameWidth)
	for i := range lines {
		lines[i], name = draw.Text(draw.Accent, name).Fit(nameWidth).Join(lines[i]), ""
	}
	return lines
}
