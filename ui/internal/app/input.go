package app

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// keys handles a key message, in which keys that were typed quickly arrive together.
func (a *App) keys(msg tea.KeyMsg) {
	if a.addsToPaste(msg) {
		return
	}
	isOneKey := msg.Type != tea.KeyRunes || len(msg.Runes) == 1 && !msg.Alt
	if isOneKey || msg.Paste {
		a.press(msg)
		return
	}
	if msg.Alt && a.overlay == nil {
		a.press(tea.KeyMsg{Type: tea.KeyEsc}) // Esc and a letter in one read look like Alt
	}
	for _, r := range msg.Runes {
		a.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
}

func (a *App) press(msg tea.KeyMsg) {
	switch {
	case msg.Type == tea.KeyCtrlC:
		a.send(tea.Cmd(tea.Quit))
	case msg.Type == tea.KeyCtrlZ:
		a.suspend()
	case msg.Paste && !widget.TakesText(a.overlay):
		a.overlay = nil
		a.send(screen.Pasted{Text: string(msg.Runes)})
	case a.overlay != nil:
		a.toOverlay(func(o widget.Overlay) bool { return o.Key(msg) })
	default:
		a.act(a.keyFor(msg.String()))
	}
}

// toOverlay gives the overlay some input, and closes it if it is done. It may have opened another overlay, which stays open.
func (a *App) toOverlay(input func(widget.Overlay) (done bool)) {
	overlay := a.overlay
	done := input(overlay)
	if done && a.overlay == overlay {
		a.overlay = nil
	}
}

// keyFor returns what a press means on the current screen, or "".
func (a *App) keyFor(press string) key.Key {
	return cmp.Or(key.Find(press, a.bodyKeys()), a.command(func(k key.Key) bool { return k.Matches(press) }).Key)
}

// act offers a key to the panel, then to the screen, and then to the commands.
func (a *App) act(k key.Key) {
	a.notice = ""
	panel := a.panel()
	if panel != nil && panel.Act(k) {
		return
	}
	if a.offerToBody(k) {
		return
	}
	command := a.command(func(other key.Key) bool { return other == k })
	switch {
	case k == key.Enter && a.awaitsEnter():
		a.current.startCommand().Do()
	case k == key.Search:
		a.notice = "There is nothing to search here. Press 1 to search the plan."
	case k == key.Next || k == key.Previous:
		a.notice = "There is no match or hot partition to go to here. Press 1 for the plan."
	case !a.session.Meets(command.Needs):
		a.notice = a.session.Obstacle(command.Needs)
	case command.Do != nil:
		command.Do()
	}
}

// offerToBody passes on only the keys that the screen lists. So the help is complete, and the user can leave a screen that panics.
func (a *App) offerToBody(k key.Key) (taken bool) {
	listed := slices.ContainsFunc(a.bodyKeys(), func(b key.Binding) bool { return b.Key == k })
	if !listed {
		return false
	}
	body := a.current.spec.Page().Body
	return body != nil && body.Act(k)
}

// awaitsEnter reports whether the screen is empty until the user starts its work.
func (a *App) awaitsEnter() bool {
	s, start := a.current, a.current.startCommand()
	canStart := start.Do != nil && a.session.Meets(start.Needs)
	return canStart && !s.Busy() && s.spec.Page().Body == nil
}

func (a *App) bodyKeys() []key.Binding { return slices.Concat(a.current.spec.Keys, key.Moves) }

func (a *App) goBack() {
	t := a.stoppable()
	switch {
	case t != nil:
		t.owner.Stop()
		a.notice = "Stopped."
		if t.owner.worker != a.current.worker {
			a.notice = t.name + " was stopped."
		}
		if t.owner.worker == a.home.worker {
			a.session.Adopt() // back to the request whose plan is on screen
		}
	case a.canDismiss():
		a.current.failure = nil
	case a.session.Search.Pattern != "":
		a.session.Search.Pattern = ""
	case len(a.backStack) > 0:
		a.bringToFront(a.backStack[len(a.backStack)-1])
		a.backStack = a.backStack[:len(a.backStack)-1]
	}
}

// wheelRows is how far one notch of the wheel moves.
const wheelRows = 3

func (a *App) mouse(event tea.MouseMsg) {
	body, wheel := a.current.spec.Page().Body, widget.Wheel(event)
	x, y := event.X, event.Y-a.bodyTop
	switch {
	case a.overlay != nil:
		a.toOverlay(func(o widget.Overlay) bool { return o.Mouse(event) })
	case widget.IsClick(event) && event.Y == tabRow:
		a.clickButton(a.tabButtons(), x)
	case widget.IsClick(event) && event.Y == viewRow && a.viewButtons() != nil:
		a.clickButton(a.viewButtons(), x)
	case body == nil:
	case widget.IsClick(event) && y >= 0:
		body.Click(x, y)
	case wheel != "":
		if split, ok := body.(screen.Split); ok && split.OverSecondPane(x, y) {
			wheel = map[key.Key]key.Key{key.Up: key.ScrollUp, key.Down: key.ScrollDown}[wheel]
		}
		for range wheelRows {
			body.Act(wheel)
		}
	}
}
