package ui

import (
	"slices"
	"strconv"
	"strings"
)

func (m *model) askPattern(note string, then func()) {
	m.overlay = newPrompt("Search", note, "", func(text string) error {
		if m.pattern = strings.ToLower(strings.TrimSpace(text)); m.pattern != "" {
			then()
		}
		return nil
	})
}

func (m *model) matches(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), m.pattern) })
}

// seek finds the next of count items that is wanted, going round, and says so if there is none.
func (m *model) seek(count, from, direction int, wanted func(int) bool) (int, bool) {
	for i := 1; i <= count; i++ {
		if at := ((from+direction*i)%count + count) % count; wanted(at) {
			return at, true
		}
	}
	if m.pattern == "" {
		m.notice = "No leaf is hot."
	} else {
		m.notice, m.pattern = "Nothing matches "+strconv.Quote(m.pattern)+".", ""
	}
	return 0, false
}
