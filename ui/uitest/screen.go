package uitest

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

var namedKeys = map[string]string{
	"enter": "\r", "esc": "\x1b", "tab": "\t", "shift+tab": "\x1b[Z", "space": " ", "backspace": "\x7f",
	"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D",
	"home": "\x1b[H", "end": "\x1b[F", "pgup": "\x1b[5~", "pgdown": "\x1b[6~",
}

// Press sends keys: characters, or names such as "enter", "down" and "ctrl+c".
// Wait for the effect of "esc" before the next key, or the two read as one with Alt.
func (s *Terminal) Press(keys ...string) {
	s.t.Helper()
	for _, key := range keys {
		switch letter, control := strings.CutPrefix(key, "ctrl+"); {
		case namedKeys[key] != "":
			s.Type(namedKeys[key])
		case control && len(letter) == 1:
			s.Type(string(rune(letter[0] & 0x1f)))
		case len([]rune(key)) == 1:
			s.Type(key)
		default:
			s.t.Fatalf("there is no key %q", key)
		}
	}
}

// Type sends text as it is.
func (s *Terminal) Type(text string) {
	s.t.Helper()
	_, err := s.pty.WriteString(text)
	s.check(err)
}

// Choose opens a picker or prompt with a key, types the answer and presses Enter.
func (s *Terminal) Choose(key, answer string) {
	s.t.Helper()
	s.Press(key)
	s.WaitFor("esc cancel")
	s.Type(answer)
	s.Press("enter")
}

// Screen returns the text of the last whole frame.
func (s *Terminal) Screen() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.screen.String()
}

// Raw returns every byte that hotleaf has written.
func (s *Terminal) Raw() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.raw.String()
}

// WaitFor waits until all the texts are on the screen at once, and returns that screen.
func (s *Terminal) WaitFor(texts ...string) string {
	s.t.Helper()
	return s.WaitUntil(fmt.Sprintf("%q", texts), func(screen string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
}

// WaitGone waits until the text is not on the screen.
func (s *Terminal) WaitGone(text string) {
	s.t.Helper()
	s.WaitUntil(fmt.Sprintf("%q to go", text), func(screen string) bool { return !strings.Contains(screen, text) })
}

// WaitUntil waits for a screen that is wanted, and returns it.
func (s *Terminal) WaitUntil(what string, wanted func(screen string) bool) string {
	s.t.Helper()
	deadline := time.After(timeLimit)
	for ended := false; ; {
		screen := s.Screen()
		if wanted(screen) {
			return screen
		}
		if ended {
			s.t.Fatalf("hotleaf exited during the wait for %s:\n%s", what, screen)
		}
		select {
		case <-s.changed:
		case <-s.ended:
			ended = true
		case <-deadline:
			s.t.Fatalf("waited %s for %s:\n%s", timeLimit, what, screen)
		}
	}
}
