package widget

import (
	"slices"
	"strconv"
	"strings"
)

// A Search is the pattern that the screen in front searches for, until Esc.
type Search struct {
	Pattern string
	Open    func(Overlay)
	Say     func(notice string)
}

// Ask prompts for a pattern, and then goes on.
func (s *Search) Ask(note string, then func()) {
	s.Open(NewPrompt("Search", note, "", func(text string) error {
		s.Pattern = strings.ToLower(strings.TrimSpace(text))
		if s.Pattern != "" {
			then()
		}
		return nil
	}))
}

// Matches reports whether any of the texts holds the pattern.
func (s *Search) Matches(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), s.Pattern) })
}

// Seek finds the next of count items that is wanted, wrapping around at the end. If there is none it says so, and stays.
func (s *Search) Seek(count, from, direction int, wanted func(int) bool) (at int, found bool) {
	for i := 1; i <= count; i++ {
		at = ((from+direction*i)%count + count) % count
		if wanted(at) {
			return at, true
		}
	}
	if s.Pattern == "" {
		s.Say("No partition is hot.")
	} else {
		s.Say("Nothing matches " + strconv.Quote(s.Pattern) + ".")
	}
	s.Pattern = ""
	return from, false
}
