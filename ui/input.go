package ui

import (
	tea "github.com/charmbracelet/bubbletea"
)

// keys handles a key message, in which keys that were typed quickly arrive together.
func (m *model) keys(msg tea.KeyMsg) {
	if msg.Type != tea.KeyRunes || msg.Paste || len(msg.Runes) == 1 && !msg.Alt {
		m.key(msg)
		return
	}
	if msg.Alt && m.overlay == nil {
		m.key(tea.KeyMsg{Type: tea.KeyEsc}) // Esc and a letter in one read look like Alt
	}
	for _, r := range msg.Runes {
		m.key(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
}

func (m *model) key(msg tea.KeyMsg) {
	key := msg.String()
	switch {
	case key == "ctrl+c":
		m.act(quit)
	case m.overlay != nil:
		m.overlay.key(m, msg)
	case msg.Paste:
		// Pasted text must not be taken for a run of commands.
	case m.lesson != nil && m.lesson.act(m, actionFor(key, m.current)):
	case len(key) == 1 && key[0] >= '1' && int(key[0]-'1') < len(tabs):
		if m.switchTo(tabs[key[0]-'1']); m.lesson != nil {
			m.lesson.focused = false
		}
	default:
		m.act(actionFor(key, m.current))
	}
}

func (m *model) act(a action) {
	m.notice = ""
	if s := m.screen(); s != nil && s.act(m, a) {
		return
	}
	switch a {
	case quit:
		m.pending = append(m.pending, tea.Quit)
	case back:
		m.goBack()
	case nextScreen:
		m.cycleScreen(1)
	case previousScreen:
		m.cycleScreen(-1)
	case openHelp:
		m.overlay = newHelp(m.current, m.lesson != nil)
	case openRuns:
		m.openRuns()
	case saveRun:
		m.saveRun()
	case openLessons:
		m.openLessons()
	case explainFigures:
		m.overlay = newGlossary(m.current)
	case openMenu:
		m.overlay = newMenu(m)
	case search:
		m.notice = "There is nothing to search here. Press 1 to search the plan."
	case nextMatch, previousMatch:
		m.notice = "Press 1 or 2 to step through the hot leaves."
	default:
		m.change(a)
	}
}

func (m *model) goBack() {
	switch {
	case m.task != nil:
		m.stop()
	case m.failure != nil && m.showedResult:
		m.failure = nil
	case m.pattern != "":
		m.pattern = ""
	case len(m.trail) > 0:
		m.current, m.trail = m.trail[len(m.trail)-1], m.trail[:len(m.trail)-1]
	}
}

// wheelRows is how far one notch of the wheel moves.
const wheelRows = 3

func wheelAction(event tea.MouseMsg) action {
	return map[tea.MouseButton]action{tea.MouseButtonWheelUp: goUp, tea.MouseButtonWheelDown: goDown}[event.Button]
}

func isClick(event tea.MouseMsg) bool {
	return event.Button == tea.MouseButtonLeft && event.Action == tea.MouseActionPress
}

func (m *model) mouse(event tea.MouseMsg) {
	s := m.screen()
	switch {
	case m.overlay != nil:
		m.overlay.mouse(m, event)
	case isClick(event) && event.Y == tabRow:
		m.clickTab(event.X)
	case s == nil:
	case isClick(event) && event.Y >= m.bodyTop:
		s.click(m, event.X, event.Y-m.bodyTop)
	case wheelAction(event) != noAction:
		a := wheelAction(event)
		if p, ok := s.(*planScreen); ok && p.overDetails(event.X, event.Y-m.bodyTop) {
			a = map[action]action{goUp: detailsUp, goDown: detailsDown}[a]
		}
		for range wheelRows {
			s.act(m, a)
		}
	}
}
