package app

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
)

// A Group is the commands under one heading of the help.
type Group struct {
	Title    string
	Commands []screen.Command
	inMenu   bool
}

const (
	menuKey = key.Key(": ctrl+p")
	quitKey = key.Key("q ctrl+c")
)

// generalCommands gathers the commands that work on every screen.
func (a *App) generalCommands() []Group {
	var groups []Group
	more := []screen.Command{{Key: key.Explain, Help: "Explain the numbers on this screen", Hint: "explain", Do: a.openGlossary}}
	for _, s := range a.slots {
		if s.spec.Heading != "" {
			groups = append(groups, Group{s.spec.Heading, s.spec.Commands, true})
		} else {
			more = append(more, s.spec.Commands...)
		}
	}
	return append(groups, Group{"More commands", more, true}, a.tabCommands(), groupOf("Move", key.Moves), Group{Title: "Everywhere", Commands: []screen.Command{
		{Key: nextView, Help: "Go to the next view, or the next tab", Do: func() { a.stepView(1) }},
		{Key: previousView, Help: "Go to the previous view", Do: func() { a.stepView(-1) }},
		{Key: menuKey, Help: "Open the menu of all commands", Do: a.openMenu},
		{Key: key.Back, Help: "Stop the current work, clear a message, or go back", Do: a.goBack},
		{Key: key.Help, Help: "Show the common keys; press again for all keys", Do: a.openHelp},
		{Key: "ctrl+z", Help: "Suspend; type fg in the shell to return", Do: a.suspend},
		{Key: quitKey, Help: "Quit", Do: func() { a.send(tea.Cmd(tea.Quit)) }},
	}})
}

// tabCommands has a digit for each tab, and the shortcuts to single views.
func (a *App) tabCommands() Group {
	var digits, shortcuts []screen.Command
	for _, t := range a.tabs {
		digits = append(digits, screen.Command{Key: t.digit, Help: t.Title + ": " + t.About, Needs: t.Needs, Do: func() { a.switchTo(a.usable(t)[0]) }})
		for _, s := range t.views {
			if shortcut := s.spec.Shortcut; shortcut.Key != "" {
				shortcuts = append(shortcuts, screen.Command{Key: shortcut.Key, Help: s.spec.Title + ": " + shortcut.Help, Needs: t.Needs, Do: func() { a.switchTo(s) }})
			}
		}
	}
	return Group{"Tabs and views", slices.Concat(digits, shortcuts), true}
}

// groupOf lists, for the help, keys that a screen's body handles and the screen's own commands.
func groupOf(title string, bindings []key.Binding, local ...screen.Command) Group {
	g := Group{Title: title}
	for _, b := range bindings {
		g.Commands = append(g.Commands, screen.Command{Key: b.Key, Help: b.Help})
	}
	g.Commands = append(g.Commands, local...)
	return g
}

func (s *slot) ownKeys() Group { return groupOf(s.spec.Title, s.spec.Keys, s.spec.Local...) }

// Manual returns every key: those that work everywhere, and then each screen's own.
func (a *App) Manual() []Group {
	groups := slices.Clone(a.general)
	for _, s := range a.slots {
		groups = append(groups, s.ownKeys())
	}
	return groups
}

// command returns the first command whose key is wanted, or the zero one. The screen's own come first.
func (a *App) command(wanted func(key.Key) bool) screen.Command {
	for _, g := range append([]Group{{Commands: a.current.spec.Local}}, a.general...) {
		for _, c := range g.Commands {
			if wanted(c.Key) {
				return c
			}
		}
	}
	return screen.Command{}
}

// offered returns the commands of a group that can be used here and now.
func (a *App) offered(g Group) []screen.Command {
	return lists.Filter(g.Commands, func(c screen.Command) bool { return a.session.Meets(c.Needs) })
}
